/**
 * What the name of a variable, flag, header, URL parameter or key says about its value.
 * `certain` names, such as DB_PASS, hold nothing but credentials. `possible` names, such as CACHE_KEY, have other uses.
 */
export type NameClass = 'certain' | 'possible';

const PASSWORD_NAME = /(?:passw(?:or)?d|passphrase|[a-z\d]_(?:pass|pwd?)|(?:pg|db|ssh)pass)$/;
const CERTAIN_NAME =
  /(?:secret|(?:api|access|secret|private|auth|signing|encryption|master|license|account|app|service_role|subscription)_?key|secret_key_base|[a-z\d]_?token|_pat|_auth|authorization)$/;
/** Names that are ambiguous as identifiers, but denote a credential as an environment variable or a flag. */
const CERTAIN_BARE_NAME = /^(?:TOKEN|PASS|--token|--pass|[Cc]ookie)$/;
const POSSIBLE_NAME =
  /(?:^|_)(?:key|token|pass|pwd|pat|auth|credentials?|creds|cookie|login|sig|session_?id)\d*$|(?:^|_)(?:api_?key|secret|passw(?:or)?d|token)(?:_|\d)/;

/** Names of public keys, and of a credential's metadata. */
const HARMLESS_NAME =
  /(?:^|_)(?:pub|public|publishable|cache|primary|foreign|idempotency)_(?:\w*_)?(?:key|token)$|(?<!session)_(?:id|name|url|uri|endpoint|file|path|dir|hash|arn|version|type|regexp?|pattern)$/;
/** Boolean options such as `--no-password`, and non-secret uses of "token" and "pass", as in parsers or pagination. */
const AMBIGUOUS_NAME =
  /(?:^|_)(?:no|use|has|is|ask|skip|show|with|require|allow|enable|disable|random)_|(?:^|_)(?:bos|eos|pad|unk|sep|cls|mask|start|end|stop|next|page|id|first|second|single|multi|must|should|render)_(?:token|pass)$|[a-z]_auth$/;

function toSnakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-.]/g, '_')
    .toLowerCase();
}

export function classifyName(name: string): NameClass | undefined {
  const snakeName = toSnakeCase(name);
  const isCertain = PASSWORD_NAME.test(snakeName) || CERTAIN_NAME.test(snakeName) || CERTAIN_BARE_NAME.test(name);
  if (!(isCertain || POSSIBLE_NAME.test(snakeName)) || HARMLESS_NAME.test(snakeName)) return undefined;
  return isCertain && !AMBIGUOUS_NAME.test(snakeName) ? 'certain' : 'possible';
}

export function isPasswordName(name: string): boolean {
  return PASSWORD_NAME.test(`db_${toSnakeCase(name).replace(/^_+/, '')}`);
}
