import { isRecord } from '../base/is-record.ts';

export { isRecord };

export type KeyPath = readonly (string | number)[];

/** A parsed JSON, YAML or TOML value with source positions. */
export interface ParsedDocument {
  readonly value: unknown;
  /** Returns the 1-based line of the value at `path`, or of its nearest existing ancestor. */
  getLine(path: KeyPath): number;
}

export function getValueAt(value: unknown, path: KeyPath): unknown {
  let current = value;
  for (const key of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, key)) return undefined;
    current = (current as Record<string | number, unknown>)[key];
  }
  return current;
}

/** Returns the 1-based line and column of `offset` in `text`. */
export function getPositionAt(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let start = 0;
  for (let index = text.indexOf('\n'); index >= 0 && index < offset; index = text.indexOf('\n', index + 1)) {
    line++;
    start = index + 1;
  }
  return { line, column: offset - start + 1 };
}

/** Returns the entries of the object at `path`, or an empty array for any other value. */
export function getEntriesAt(value: unknown, path: KeyPath = []): [string, unknown][] {
  const found = getValueAt(value, path);
  return isRecord(found) ? Object.entries(found) : [];
}

export function getStringAt(value: unknown, path: KeyPath): string | undefined {
  const found = getValueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

/** Returns the items of the array at `path`. Any other non-null value is returned as a single item. */
export function getListAt(value: unknown, path: KeyPath = []): unknown[] {
  const found = getValueAt(value, path);
  return Array.isArray(found) ? found : found === undefined || found === null ? [] : [found];
}

export function getStringsAt(value: unknown, path: KeyPath = []): string[] {
  return getListAt(value, path).filter((item) => typeof item === 'string');
}
