import { visit } from 'jsonc-parser';
import type { Content, FileChange } from '../../plan/plan.ts';
import { maskSecretsInBytes } from '../../secrets/bytes.ts';
import { findSecrets, isSecretEntry, maskRanges, type SecretRange } from '../../secrets/secrets.ts';

/** The keys of objects in which any value may be a credential, regardless of its name. */
const CREDENTIAL_PARENT_KEYS = ['env', 'headers'];
/** Matches variable references, small numbers, booleans and environment names. */
const NON_SECRET_VALUE_PATTERN = /^(?:(?:\w+ )?\$\{\w+\}|\d{0,6}|true|false|on|off|production|development|test)$/;
const COMMAND_KEYS = ['command', 'allow', 'ask', 'deny'];

interface JsonString extends SecretRange {
  readonly keys: readonly string[];
  readonly value: string;
}

/** Lists each string value in `json`, with the range between its quotes. Tolerates malformed JSON. */
function listJsonStrings(json: string): JsonString[] {
  const strings: JsonString[] = [];
  visit(json, {
    onLiteralValue(value, offset, length, _line, _column, getPath) {
      if (typeof value !== 'string') return;
      const keys = getPath().filter((key) => typeof key === 'string');
      strings.push({ keys, value, start: offset + 1, end: offset + length - 1 });
    },
  });
  return strings;
}

/**
 * Finds the secrets that only the JSON structure identifies: those in shell commands, and `env` or `headers` values
 * that have a secret's name or that the user's file `before` already contained.
 */
function findJsonSecrets(json: string, before: string): SecretRange[] {
  const existingValues = new Set(listJsonStrings(before).map(({ value }) => value));
  return listJsonStrings(json).flatMap(({ keys, value, start, end }) => {
    const [parentKey = '', key = ''] = ['', ...keys].slice(-2);
    if (CREDENTIAL_PARENT_KEYS.includes(parentKey) && !NON_SECRET_VALUE_PATTERN.test(value))
      return existingValues.has(value) || isSecretEntry(key, value) ? [{ start, end }] : [];
    const ranges = COMMAND_KEYS.includes(key) ? findSecrets(json.slice(start, end), 'command') : [];
    return ranges.map((range) => ({ start: start + range.start, end: start + range.end }));
  });
}

/** Masks one version of a changed file as a whole, since a single line of a diff may not reveal a secret. */
export function maskFileText({ path, before }: FileChange, text: string): string {
  const jsonSecrets = /\.jsonc?$/.test(path) ? findJsonSecrets(text, typeof before === 'string' ? before : '') : [];
  return maskRanges(text, [...findSecrets(text, 'output'), ...jsonSecrets]);
}

/** Masks the secrets in `content`. The result is strictly equal to `content` if there are none. */
export function maskFileContent(change: FileChange, content: Content): Content {
  return typeof content === 'string' ? maskFileText(change, content) : maskSecretsInBytes(content);
}
