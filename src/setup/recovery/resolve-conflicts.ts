import { ignoreInputError } from '../../base/ignore-input-error.ts';
import { BLOCK_BEGIN, BLOCK_END } from '../../base/project-paths.ts';
import { type Segment, splitConflicts } from '../../plan/conflict-markers.ts';
import { isEquivalentContent } from '../../plan/fingerprint.ts';
import type { FileRecord } from '../../plan/lock.ts';
import { removeManagedContent } from '../../plan/reconcile.ts';
import { hashLine, joinText, splitText } from '../../plan/text.ts';
import {
  combineRecords,
  isListRecord,
  isTextRecord,
  type ListRecord,
  listMissingItems,
  type TextRecord,
} from './record-content.ts';

function resolveTextConflicts(segments: readonly Segment[], records: readonly TextRecord[]): string[] {
  const markers = [BLOCK_BEGIN, BLOCK_END, ''].map(hashLine);
  const generated = new Set([...markers, ...records.flatMap(({ base }) => base.split(' '))]);
  const preferred = new Set(records[0]?.base.split(' '));
  const scoreSide = (lines: readonly string[]): number =>
    lines.reduce((score, line) => score + (preferred.has(hashLine(line)) ? 1 : -1), 0);
  let isManaged = records[0]?.kind === 'file';
  return segments.flatMap(({ sides: [ours, theirs], lines }) => {
    const hasLine = (marker: string): boolean => lines.some((line) => line.trim() === marker);
    isManaged ||= hasLine(BLOCK_BEGIN);
    const isResolvable = isManaged && [...ours, ...theirs].every((line) => generated.has(hashLine(line)));
    isManaged &&= !hasLine(BLOCK_END);
    if (!isResolvable) return lines;
    return scoreSide(theirs) > scoreSide(ours) ? theirs : ours;
  });
}

/**
 * Returns the side that best matches the first record, or undefined if the sides differ in more than generated items.
 */
function chooseListSide(path: string, sides: string[], records: [ListRecord, ...ListRecord[]]): string | undefined {
  const combined = combineRecords(records);
  // One side alone may be invalid JSON.
  return ignoreInputError(() => {
    const [ours, theirs] = sides.map((text) => removeManagedContent(path, combined, text, () => false).text);
    if (!isEquivalentContent(path, ours, theirs)) return undefined;
    const countMissingItems = (text: string): number => listMissingItems(path, records[0], text).length;
    return sides.toSorted((a, b) => countMissingItems(a) - countMissingItems(b))[0];
  });
}

/**
 * Resolves the git conflicts in `text` whose sides contain only text that one of `records` generated, in favour of the
 * first record. The run then updates that side like any other outdated text. Other conflicts are left unchanged.
 */
export function resolveConflicts(path: string, text: string, records: readonly FileRecord[]): string {
  const file = splitText(text);
  const segments = splitConflicts(file.lines);
  const [first] = records;
  if (isTextRecord(first))
    return joinText({ ...file, lines: resolveTextConflicts(segments, records.filter(isTextRecord)) });
  if (!isListRecord(first)) return text;
  const sides = ([0, 1] as const).map((side) =>
    joinText({ ...file, lines: segments.flatMap((segment) => segment.sides[side]) }),
  );
  return chooseListSide(path, sides, [first, ...records.filter(isListRecord)]) ?? text;
}
