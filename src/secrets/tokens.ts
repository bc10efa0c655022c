import { getGroupRange, type SecretRange } from './range.ts';
import { isIdentifierLike, isPlaceholder } from './values.ts';

/** Credentials that are recognisable by their format alone. */
const TOKEN_FORMATS: readonly RegExp[] = [
  /sk-[\w-]{32,}/, // Anthropic, OpenAI
  /(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z\d]{20,}/, // Stripe
  /gh[pousr]_[A-Za-z\d]{20,}/,
  /github_pat_\w{30,}/,
  /gl(?:pat|ptt|rt|dt|cbt|oas|ft|soat)-[\w-]{20,}/, // GitLab
  /(?:xox[abeoprs]|xapp)-[\w-]{20,}/, // Slack
  /A[KS]IA[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{35}/, // Google
  /(?:GOCSPX-|ya29\.)[\w-]{24,}/,
  /(?:npm|hf|api_org|sgp|fm2|glc|gsk|r8|sbp|lin_api|ntn|dckr_pat|do[opr]_v1|shp(?:at|ca|pa|ss)|rubygems|sq[apu]|glsa|pscale_(?:tkn|pw))_[A-Za-z\d]{26}[\w-]*/,
  /(?:xai|pplx|pul|PMAK|NRAK)-[A-Za-z\d]{24}[\w-]*/,
  /(?:sb_secret_|sntry[su]_|pypi-AgE|hv[sb]\.|dp\.(?:pt|st)\.|ATATT3|AGE-SECRET-KEY-1)[\w+/=-]{24,}/,
  /dapi[a-f\d]{32}/, // Databricks
  /SG\.[\w-]{20,24}\.[\w-]{40,}/, // SendGrid
  /(?<![_-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/, // JSON Web Token
];

/** A token starts a word, which may follow an escape such as `\n`. */
const TOKEN = new RegExp(
  `(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]))(?:${TOKEN_FORMATS.map(({ source }) => source).join('|')})`,
  'dg',
);
/** Only the part of a webhook URL that authorises the caller. */
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{30,})/dg;
/** Group 1 runs to the END line. Its lines may be indented, escaped, or prefixed by a diff. */
const PRIVATE_KEY = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[\s\S]){40,16384})/dg;

function findPrivateKeyLines(text: string): SecretRange[] {
  return [...text.matchAll(PRIVATE_KEY)].flatMap((match) => {
    const body = match[1] ?? '';
    // Source code that handles keys has the BEGIN line too.
    if (!/[A-Za-z\d+/]{40}/.test(body.slice(0, 256))) return [];
    const { start } = getGroupRange(match, 1);
    return [...body.matchAll(/(?<!\\)[A-Za-z\d+/=]{16,}/g)].map(({ 0: line, index }) => ({
      start: start + index,
      end: start + index + line.length,
    }));
  });
}

export function findTokens(text: string): SecretRange[] {
  const isRandom = (token: string): boolean =>
    !isPlaceholder(token) && !isIdentifierLike(token) && new Set(token).size >= 8;
  return [
    ...[...text.matchAll(TOKEN)].filter(([token]) => isRandom(token)).map((match) => getGroupRange(match, 0)),
    ...[...text.matchAll(WEBHOOK)].filter(([, path = '']) => isRandom(path)).map((match) => getGroupRange(match, 1)),
    ...findPrivateKeyLines(text),
  ];
}
