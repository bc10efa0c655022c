import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../base/is-record.ts';
import { getValueAt } from '../formats/document.ts';
import { isEmptyContainer } from './json-draft.ts';
import { editJson, parseForEditing } from './json-edit.ts';
import { hashLine } from './text.ts';
import { mergeLines } from './three-way.ts';

function revertList(before: unknown[], after: unknown[], current: unknown[]): unknown[] {
  // Revert arrays of objects item by item: in a hook group, the run may have changed one field and the user another.
  if (before.length === after.length && after.length === current.length && current.every(isRecord))
    return current.map((item, index) => revertValue(before[index], after[index], item));
  const toLines = (items: unknown[]): string[] => items.map((item) => JSON.stringify(item));
  const { lines } = mergeLines(toLines(after).map(hashLine), toLines(current), toLines(before), 'keep');
  return lines.map((line) => JSON.parse(line));
}

function revertObject(before: object, after: object, current: object): object {
  const fields = Object.keys({ ...current, ...before }).flatMap((key) => {
    const [oldValue, writtenValue] = [getValueAt(before, [key]), getValueAt(after, [key])];
    const value = revertValue(oldValue, writtenValue, getValueAt(current, [key]));
    const isEmptiedContainer = oldValue === undefined && writtenValue !== undefined && isEmptyContainer(value);
    return value === undefined || isEmptiedContainer ? [] : [[key, value]];
  });
  return Object.fromEntries(fields);
}

/** Reverts the change from `before` to `after` in `current`. Undefined represents a missing key. */
function revertValue(before: unknown, after: unknown, current: unknown): unknown {
  if (isDeepStrictEqual(current, after)) return before;
  if (isDeepStrictEqual(before, after)) return current;
  const areAllOfType = (hasType: (value: unknown) => boolean): boolean =>
    hasType(current) && [before, after].every((value) => value === undefined || hasType(value));
  if (areAllOfType(Array.isArray))
    return revertList((before ?? []) as unknown[], (after ?? []) as unknown[], current as unknown[]);
  return areAllOfType(isRecord) ? revertObject(before ?? {}, after ?? {}, current as object) : current;
}

/**
 * Returns `current` with the change from `before` to `after` reverted. Preserves values that the user has changed
 * since.
 */
export function revertJson(file: string, before: string, after: string, current: string): string {
  const parseVersion = (text: string): ReturnType<typeof parseForEditing> =>
    parseForEditing(text.trim() || '{}', file, true);
  const { value, blanks } = parseVersion(before);
  return editJson(current, revertValue(value, parseVersion(after).value, parseForEditing(current, file, true).value), {
    blanks,
  });
}
