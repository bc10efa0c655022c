import { isRecord } from '../base/is-record.ts';
import { type Content, isSameContent } from './plan.ts';
import { computeChecksum, hashText, stripBom } from './text.ts';

export function isJson(path: string): boolean {
  return path.endsWith('.json');
}

function sortObjectKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

function normalizeJson(json: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(json), sortObjectKeys);
  } catch {
    // `json` has comments or is invalid, so the caller hashes it as plain text.
    return undefined;
  }
}

/** Hashes a whole file, ignoring what editors and formatters change: the BOM, line endings and JSON formatting. */
export function computeFingerprint(path: string, content: Content): string {
  if (typeof content !== 'string') return computeChecksum(content);
  return hashText((isJson(path) && normalizeJson(stripBom(content))) || content);
}

/** Returns whether `a` and `b` have the same fingerprint. Undefined represents a missing file. */
export function isEquivalentContent(path: string, a: Content | undefined, b: Content | undefined): boolean {
  return (
    isSameContent(a, b) ||
    (a !== undefined && b !== undefined && computeFingerprint(path, a) === computeFingerprint(path, b))
  );
}
