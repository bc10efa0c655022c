import { createIgnoreMatcher } from '../formats/ignore-rules.ts';
import type { IgnoreLine } from './desired-file.ts';
import type { LineRecord, RecordOf } from './lock.ts';
import type { MergeResult } from './merge-result.ts';
import { joinText, splitText } from './text.ts';

/** Returns whether to keep a recorded line that is no longer generated. */
export type LineRetentionPredicate = (line: LineRecord) => boolean;

export function findMissingLines(last: RecordOf<'lines'>, current: string | undefined): LineRecord[] {
  const { lines } = splitText(current ?? '');
  return last.lines.filter((record) => findManagedIndex(lines, record) < 0);
}

/** Returns the index of `managed` in `lines`, or -1. A line with `replacesPrefix` is matched as a prefix. */
function findManagedIndex(lines: readonly string[], managed: LineRecord): number {
  if (managed.replacesPrefix === undefined) return lines.findLastIndex((line) => line.trim() === managed.line.trim());
  return lines.findLastIndex((line) => line.startsWith(managed.line));
}

/** Returns the `desired` lines that are neither present nor covered by an existing pattern. */
function listLinesToAdd(desired: readonly IgnoreLine[], lines: readonly string[]): IgnoreLine[] {
  const absent = desired.filter((entry) => findManagedIndex(lines, entry) < 0);
  const isIgnored = createIgnoreMatcher(absent.length > 0 ? [lines.join('')] : []);
  return absent.filter(({ covers }) => !covers || !isIgnored(covers));
}

export function mergeIgnore(
  desired: readonly IgnoreLine[],
  last: RecordOf<'lines'> | undefined,
  current: string | undefined,
  shouldRetainLine: LineRetentionPredicate,
): MergeResult {
  const file = splitText(current ?? '');
  const lines = [...file.lines];
  const desiredLines = new Set(desired.map(({ line }) => line));
  const records: LineRecord[] = [];
  let hasRemovedLastLine = false;
  for (const record of last?.lines ?? []) {
    const index = findManagedIndex(lines, record);
    if (index < 0) continue;
    if (desiredLines.has(record.line) || shouldRetainLine(record))
      records.push({ ...record, retained: !desiredLines.has(record.line) || undefined });
    else if (record.replacesPrefix !== undefined) {
      // The lock is untrusted input, so removing a line must never insert new text.
      if (record.line.includes(record.replacesPrefix))
        lines[index] = record.replacesPrefix + lines[index]?.slice(record.line.length);
    } else {
      hasRemovedLastLine ||= index === lines.length - 1;
      lines.splice(index, 1);
    }
  }

  let separator = last?.separator;
  const linesToAdd = listLinesToAdd(desired, lines);
  for (const { id, line, covers } of linesToAdd) {
    if (lines.at(-1)?.endsWith('\n') === false) separator = 1;
    lines.push(line + file.eol);
    records.push({ id, line, covers });
  }

  const text = joinText({ ...file, lines });
  const created = last ? last.created : current === undefined || undefined;
  if (records.length === 0) {
    if (created && !text.trim()) return { text: undefined };
    return { text: separator && hasRemovedLastLine ? text.replace(/\r?\n$/, '') : text };
  }
  const retainedLines = records.filter(({ retained }) => retained).map(({ line }) => line);
  const note =
    retainedLines.length > 0 ? `still ignores ${retainedLines.join(', ')}, which is personal` : linesToAdd[0]?.reason;
  return { text, record: { kind: 'lines', lines: records, created, separator }, note };
}
