// Every pattern in this directory bounds its repetitions, so a scan takes linear time.
import { findAssignments, type Syntax } from './assignments.ts';
import { findLogins } from './logins.ts';
import { classifyName, isPasswordName } from './names.ts';
import { mergeRanges, type SecretRange } from './range.ts';
import { findTokens } from './tokens.ts';
import { connectsToLoopback, isHighEntropy, isLiteral, isLocation } from './values.ts';

export type { SecretRange };

export const MASK = '********';

/** The secret values in source code, configuration or prose: sorted, without overlaps, and each within one line. */
export function findSecrets(text: string, syntax: Syntax = 'text'): SecretRange[] {
  return mergeRanges([...findTokens(text), ...findLogins(text), ...findAssignments(text, syntax)]);
}

export function containsSecret(text: string): boolean {
  return findSecrets(text).length > 0;
}

/** Stricter than `containsSecret`: in a shell command, any literal after `--password` or `api_key=` counts. */
export function commandContainsSecret(line: string): boolean {
  return findSecrets(line, 'command').length > 0;
}

/**
 * For a name and a value that are already parsed, such as an environment variable or a header. Here a weak password
 * counts too, unless `context`, the settings around it, names only loopback hosts.
 */
export function isSecretEntry(name: string, value: string, context = ''): boolean {
  if (commandContainsSecret(value)) return true;
  const credential = value.replace(/^(?:Bearer|Basic|Token) +/i, '').replace(/^\$\{\w+:-(.*)\}$/, '$1');
  const nameClass = classifyName(name);
  if (!nameClass || !isLiteral(credential) || isLocation(credential)) return false;
  if (isPasswordName(name) && connectsToLoopback(context)) return false;
  return nameClass === 'certain' || isHighEntropy(credential) || /^(?=.*\d)(?=.*[a-z])\S{6,256}$/i.test(credential);
}

export function maskRanges(text: string, ranges: SecretRange[]): string {
  let offset = 0;
  const parts = mergeRanges(ranges).map(({ start, end }) => {
    const before = text.slice(offset, start);
    offset = end;
    return before + MASK;
  });
  return parts.join('') + text.slice(offset);
}

/** Replaces each secret value by `MASK`, and keeps the name or URL around it. */
export function maskSecrets(text: string): string {
  return maskRanges(text, findSecrets(text, 'output'));
}
