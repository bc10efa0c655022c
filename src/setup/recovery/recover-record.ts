import { isDeepStrictEqual } from 'node:util';
import { CONFIG_PATH } from '../../base/project-paths.ts';
import { computeFingerprint, isJson } from '../../plan/fingerprint.ts';
import { openJsonDraft } from '../../plan/json-draft.ts';
import { matchLines } from '../../plan/line-match.ts';
import type { FileRecord, RecordOf } from '../../plan/lock.ts';
import { findHook } from '../../plan/merge-hook-entry.ts';
import { BLANK_LINE_HASH } from '../../plan/text.ts';
import type { LockHistory } from './lock-history.ts';
import {
  combineRecords,
  findClosestRecord,
  hashManagedLines,
  isListRecord,
  isTextRecord,
  type ListItem,
  type ListRecord,
  listItems,
  listMissingItems,
  matchesRecord,
  replaceItems,
  type TextRecord,
} from './record-content.ts';

/** The content of one file, and the records that may describe it. */
export interface RecoveryInput {
  readonly path: string;
  readonly text: string;
  /** The file's record in the current lock. */
  readonly locked: FileRecord | undefined;
  /** Other records of the same kind that may describe parts of `text`. */
  readonly alternatives: readonly FileRecord[];
  readonly history: LockHistory;
}

/** Returns whether a run on a merged branch, and not a user, removed the content that `hasContent` tests for. */
export function wasRemovedByMerge(
  { mergedChanges }: LockHistory,
  path: string,
  hasContent: (record: FileRecord | undefined) => boolean,
): boolean {
  return mergedChanges.some(({ before, after }) => hasContent(before.get(path)) && !hasContent(after.get(path)));
}

/**
 * Applies to `base` the differences in `actual` that other runs generated, so that only the user's edits remain as
 * differences.
 */
function recoverBase({ path, alternatives, history }: RecoveryInput, base: string[], actual: string[]): string[] {
  const otherBases = alternatives.filter(isTextRecord).map((record) => new Set(record.base.split(' ')));
  const baseHashes = new Set([BLANK_LINE_HASH, ...base]);
  return matchLines(base, actual).flatMap(([baseIndex, actualIndex], index, matches) => {
    const [previousBaseIndex, previousActualIndex] = matches[index - 1] ?? [-1, -1];
    const removed = base.slice(previousBaseIndex + 1, baseIndex);
    const inserted = actual
      .slice(previousActualIndex + 1, actualIndex)
      .filter((hash) => otherBases.some((other) => other.has(hash)));
    // A line that `base` has at another index was moved, which is always a user's edit.
    const isRegenerated = inserted.some((hash) => !baseHashes.has(hash));
    const isObsolete = (hash: string): boolean =>
      isRegenerated
        ? otherBases.some((other) => !other.has(hash))
        : wasRemovedByMerge(history, path, (record) => isTextRecord(record) && record.base.split(' ').includes(hash));
    const isChanged = isRegenerated || removed.some(isObsolete);
    return [
      ...removed.filter((hash) => !isChanged || (hash !== BLANK_LINE_HASH && !isObsolete(hash))),
      ...(isRegenerated ? inserted : []),
      ...base.slice(baseIndex, baseIndex + 1),
    ];
  });
}

function recoverTextRecord(input: RecoveryInput, locked: TextRecord | undefined): FileRecord | undefined {
  const { path, text, alternatives } = input;
  const record = locked ?? findClosestRecord(path, text, alternatives.filter(isTextRecord));
  const actual = record && hashManagedLines(path, record.kind, text);
  if (!record || !actual) return locked;
  const recovered = { ...record, base: recoverBase(input, record.base.split(' '), actual).join(' ') };
  // An edited file without a record is user-defined until a run generates it again.
  return locked || record.kind === 'block' || matchesRecord(path, recovered, text) ? recovered : undefined;
}

function recoverListRecord(input: RecoveryInput, records: [ListRecord, ...ListRecord[]]): FileRecord | undefined {
  const { path, text, locked, history } = input;
  const isExactHook = (item: ListItem): boolean => {
    if (!('event' in item)) return false;
    const found = findHook(openJsonDraft(path, text, undefined), item);
    return !!found && found.group.matcher === item.matcher && isDeepStrictEqual(found.handler, item.handler);
  };
  const hasId = (record: FileRecord | undefined, id: string): boolean =>
    listItems(record).some((item) => item.id === id);
  const combined = combineRecords(records);
  const missing = new Set(listMissingItems(path, combined, text));
  const isDeletedByUser = ({ id }: ListItem): boolean =>
    hasId(locked, id) && !wasRemovedByMerge(history, path, (record) => hasId(record, id));
  const items = listItems(combined)
    .filter((item) => !missing.has(item) || isDeletedByUser(item))
    .map((item) => records.flatMap(listItems).find((other) => other.id === item.id && isExactHook(other)) ?? item);
  return locked || items.length > 0 ? replaceItems(combined, items) : undefined;
}

/** Returns whether git, or a user who resolved a conflict, assembled `text` from generated versions. */
function isMergeOfGeneratedVersions({ path, text, history }: RecoveryInput): boolean {
  if (history.concurrent.length === 0 || !(isJson(path) || path === CONFIG_PATH)) return false;
  const splitLines = (content: string): string[] => content.split('\n').map((line) => line.trim().replace(/,$/, ''));
  const versions = history.readVersions(path).filter((version) => {
    const record = version.records.get(path);
    return record && matchesRecord(path, record, version.text);
  });
  const generated = new Set(versions.flatMap((version) => splitLines(version.text)));
  // Combining the answers of two branches can produce new lines, but a comment is always user-written.
  const isCombinedAnswer = (line: string): boolean =>
    path === CONFIG_PATH && history.mergedChanges.length > 0 && !line.includes('#');
  return versions.length > 0 && splitLines(text).every((line) => generated.has(line) || isCombinedAnswer(line));
}

function recoverHashRecord(input: RecoveryInput, record: RecordOf<'program' | 'seed'>): FileRecord | undefined {
  const { path, text, locked, alternatives } = input;
  if (locked && matchesRecord(path, locked, text)) return locked;
  const isGenerated =
    alternatives.some((other) => matchesRecord(path, other, text)) ||
    (record.hash !== undefined && isMergeOfGeneratedVersions(input));
  return isGenerated ? { ...record, hash: computeFingerprint(path, text) } : locked;
}

/**
 * Returns the record that the lock would have if all runs that contributed to `input.text` had been made in sequence.
 */
export function recoverRecord(input: RecoveryInput): FileRecord | undefined {
  const { locked, alternatives } = input;
  const record = locked ?? alternatives[0];
  if (!record) return undefined;
  if (isTextRecord(record)) return recoverTextRecord(input, locked && record);
  if (isListRecord(record)) return recoverListRecord(input, [record, ...alternatives.filter(isListRecord)]);
  return recoverHashRecord(input, record);
}
