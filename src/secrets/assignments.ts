import { classifyName, isPasswordName } from './names.ts';
import { getGroupRange, getLineAround, type SecretRange } from './range.ts';
import { connectsToLoopback, isHighEntropy, isLocation, isPlaceholder } from './values.ts';

/**
 * In a `command`, every unquoted word is a literal. In `text`, one may be an identifier or prose. `output` is text in
 * which the word after a flag counts as well, since masking a word too many costs little.
 */
export type Syntax = 'command' | 'output' | 'text';

const OPERATORS: readonly RegExp[] = [
  // `name: NAME` or `key="NAME"`, followed by a `value` field, as in Kubernetes manifests and .NET configuration
  /(?=["',\s]{1,80}[Vv]alue)(?<=(?:[Nn]ame|[Kk]ey)["']?[:=] ?["']?[\w.-]{2,80})["',\s]{1,80}[Vv]alue["']?[:=] ?/,
  // `NAME=`, `"name": `, `name: str = `, `${NAME:-`
  /(?:\\?["']\]?)?(?:: ?&?[a-zA-Z]{3,6}(?= =))?[ \t]{0,40}(?:=>|[?:]?=(?!=)|:-|:(?![:?+]))[ \t]{0,40}/,
  // `name == "`, `env.NAME || "`, `getenv("NAME", "`, `["--name", "`
  /(?: ?(?:[=!]==?|\|\||\?\?) ?|["'],\s{0,40})(?=["'][^-])/,
  // `--name `
  / {1,4}(?<=(?<![\w-])--[\w-]{2,40} {1,4})(?![-\s])/,
  // `config set name `, `configure set name `
  / (?<=\bconfig(?:ure)? set \S{2,256} )(?![-\s])/,
  // `<name>`
  />(?=[^\s<]{1,256}<\/)/,
];
/** The lookbehind permits one attempt per word, which keeps matching linear. */
const ASSIGNMENT = new RegExp(`(?<![\\w.-])([\\w.-]{2,80})(${OPERATORS.map(({ source }) => source).join('|')})`, 'g');
/** Groups 1 to 3 are quoted values, and group 4 is an unquoted one. */
const VALUE =
  /[bru@]?(?:\\?"([^"\n\\]{0,4096}(?:\\[^"\n][^"\n\\]{0,256}){0,8})|'([^'"\n]{0,4096})|`([^`"\s]{12,4096})`)|([^\s"'`,;&|\\<]{1,4096})/dy;
const UNQUOTED_GROUP = 4;
/** A longer value is not searched for further assignments, which would rescan it once for each. */
const MAX_RESCANNED_LENGTH = 128;

interface Assignment {
  readonly name: string;
  readonly operator: string;
  readonly value: string;
  readonly isQuoted: boolean;
}

/** Returns whether the syntax shows that the value is a literal, as in `DB_PASS=…`. */
function isShellLiteral({ name, operator }: Assignment, syntax: Syntax): boolean {
  const isFlag = name.startsWith('-');
  if (operator === '=' || operator === ':-') return isFlag || syntax === 'command' || /^[A-Z\d_]+$/.test(name);
  if (isFlag) return syntax !== 'text' || operator.includes(',');
  return syntax === 'command' && operator === ': ';
}

function isSecretAssignment(assignment: Assignment, syntax: Syntax): boolean {
  const { name, operator, value, isQuoted } = assignment;
  // `findLogins` handles the word after an authorization scheme.
  if (isPlaceholder(value) || isLocation(value) || /^(?:Bearer|Basic|Token)\b/i.test(value)) return false;
  const isExpression = /^[!*@]?[A-Za-z_][\w$]*(?:[([]|\??\.[A-Za-z_]+\b|::|->)/.test(value);
  if (isExpression && !isQuoted && syntax !== 'command') return false;
  // `task:name` and `"first", "second"` are rarely assignments.
  const isDoubtful = operator === ':' || (operator.includes(',') && !name.startsWith('-'));
  if (classifyName(name) === 'possible' || isDoubtful) return isHighEntropy(value) && /^[\w+/=.~-]+$/.test(value);
  // The name of the variable or header that holds the credential.
  if (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[xX]-[A-Za-z-]+$/.test(value) && classifyName(value)) return false;
  if (isShellLiteral(assignment, syntax)) return true;
  if (/\s/.test(value) || value.length < 6) return false;
  const isConstant = isQuoted && /^[A-Z\d_]+$/.test(name);
  if (isConstant && (!/^[A-Za-z_./-]+$/.test(value) || !classifyName(value))) return true;
  return isHighEntropy(value) || (/[A-Za-z]/.test(value) && (isQuoted ? /[\d!@#$%^&*]/ : /\d/).test(value));
}

/** Finds credentials by the name that they are assigned to. */
export function findAssignments(text: string, syntax: Syntax): SecretRange[] {
  const ranges: SecretRange[] = [];
  let scannedEnd = 0;
  for (const { 0: prefix, 1: name = '', 2: operator = '', index } of text.matchAll(ASSIGNMENT)) {
    if (index < scannedEnd || !classifyName(name)) continue;
    VALUE.lastIndex = index + prefix.length;
    const match = VALUE.exec(text);
    if (!match) continue;
    if (match[0].length > MAX_RESCANNED_LENGTH) scannedEnd = VALUE.lastIndex;
    const group = match.findIndex((capture, position) => position > 0 && capture !== undefined);
    const isQuoted = group !== UNQUOTED_GROUP;
    // The end of an unquoted value may belong to the surrounding syntax, as in `Bash(TOKEN=value:*)`.
    const value = isQuoted ? (match[group] ?? '') : (match[group] ?? '').replace(/(?::\*)?[)\]}]{1,8}$/, '');
    if (!isSecretAssignment({ name, operator, value, isQuoted }, syntax)) continue;
    if (isPasswordName(name) && connectsToLoopback(getLineAround(text, index))) continue;
    const { start } = getGroupRange(match, group);
    scannedEnd = start + value.length;
    ranges.push({ start, end: scannedEnd });
  }
  return ranges;
}
