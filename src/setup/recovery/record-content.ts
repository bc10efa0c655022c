import { computeFingerprint } from '../../plan/fingerprint.ts';
import type { EntryRecord, FileRecord, LineRecord, RecordOf } from '../../plan/lock.ts';
import { findBlock } from '../../plan/merge-block.ts';
import { findMissingEntries } from '../../plan/merge-entries.ts';
import { findMissingLines } from '../../plan/merge-ignore.ts';
import { BLANK_LINE_HASH, hashLine, splitText } from '../../plan/text.ts';

export type TextRecord = RecordOf<'file' | 'block'>;
export type ListRecord = RecordOf<'entries' | 'lines'>;
export type ListItem = EntryRecord | LineRecord;

export function isTextRecord(record: FileRecord | undefined): record is TextRecord {
  return record?.kind === 'file' || record?.kind === 'block';
}

export function isListRecord(record: FileRecord | undefined): record is ListRecord {
  return record?.kind === 'entries' || record?.kind === 'lines';
}

export function listItems(record: FileRecord | undefined): readonly ListItem[] {
  if (!isListRecord(record)) return [];
  return record.kind === 'entries' ? record.entries : record.lines;
}

/** Returns `record` with `items`, which must come from records of the same kind. */
export function replaceItems(record: ListRecord, items: readonly ListItem[]): ListRecord {
  return record.kind === 'entries'
    ? { ...record, entries: items as EntryRecord[] }
    : { ...record, lines: items as LineRecord[] };
}

/** Returns the first of `records` with the items of all of them. For a repeated id, the earliest item is kept. */
export function combineRecords(records: readonly [ListRecord, ...ListRecord[]]): ListRecord {
  const items = new Map<string, ListItem>();
  for (const item of records.flatMap(listItems)) if (!items.has(item.id)) items.set(item.id, item);
  const combined = replaceItems(records[0], [...items.values()]);
  const containers = records.flatMap((record) => (record.kind === 'entries' && record.containers) || []);
  return combined.kind === 'entries' ? { ...combined, containers: [...new Set(containers)] } : combined;
}

export function listMissingItems(path: string, record: ListRecord, text: string | undefined): readonly ListItem[] {
  return record.kind === 'entries' ? findMissingEntries(path, record, text) : findMissingLines(record, text);
}

/**
 * Returns the line hashes of the part of `text` that a record of `kind` describes, or undefined if the block is
 * missing.
 */
export function hashManagedLines(path: string, kind: TextRecord['kind'], text: string): string[] | undefined {
  const { lines } = splitText(text);
  if (kind === 'file') return lines.map(hashLine);
  const block = findBlock(lines, path);
  return block && lines.slice(block.begin + 1, block.end).map(hashLine);
}

/** Returns whether `text` has the recorded content, with nothing edited or deleted. */
export function matchesRecord(path: string, record: FileRecord, text: string): boolean {
  if (isListRecord(record)) return listMissingItems(path, record, text).length === 0;
  if (isTextRecord(record)) return hashManagedLines(path, record.kind, text)?.join(' ') === record.base;
  return record.hash === computeFingerprint(path, text);
}

/**
 * Returns the record that is most similar to `text`, or the first of several equally similar ones. All `records` must
 * have the same kind. A `file` record matches only if `text` has more than half of its lines; a `block` record requires
 * only the markers.
 */
export function findClosestRecord(path: string, text: string, records: readonly TextRecord[]): TextRecord | undefined {
  const hashes = records[0] && hashManagedLines(path, records[0].kind, text);
  const actual = new Set(hashes);
  const scored = records.flatMap((record) => {
    const base = record.base.split(' ').filter((hash) => hash !== BLANK_LINE_HASH);
    const sharedCount = base.filter((hash) => actual.has(hash)).length;
    const score = 2 * sharedCount - base.length;
    return hashes && (record.kind === 'block' || score > 0) ? { record, score } : [];
  });
  return scored.toSorted((a, b) => b.score - a.score)[0]?.record;
}
