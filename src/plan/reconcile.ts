import type { WorkingTree } from '../repo/working-tree.ts';
import type { DesiredFile } from './desired-file.ts';
import { type FileRecord, type LockRecords, narrowRecord } from './lock.ts';
import { mergeBlock, removeManagedBlock } from './merge-block.ts';
import { mergeEntries } from './merge-entries.ts';
import { mergeFile, mergeProgram, mergeSeedFile, removeManagedFile } from './merge-file.ts';
import { type LineRetentionPredicate, mergeIgnore } from './merge-ignore.ts';
import type { MergeResult } from './merge-result.ts';
import { createFileChange, type FileChange } from './plan.ts';
import { toGitPath, toPlannedPath } from './planned-path.ts';
import type { ConflictResolution } from './three-way.ts';

/** Returns the user's resolution for a conflict in the file at `path`, if any. */
export type ConflictResolver = (path: string) => ConflictResolution | undefined;

/** The desired content of one file and its record from the previous run. */
interface MergeInput {
  readonly path: string;
  readonly desiredFile?: DesiredFile;
  readonly last?: FileRecord;
}

export const GITIGNORE_PATH = '.gitignore';

function mergeDesiredFile(
  desired: DesiredFile,
  last: FileRecord | undefined,
  current: string | undefined,
  resolution: ConflictResolution,
  shouldRetainLine: LineRetentionPredicate,
): MergeResult {
  switch (desired.kind) {
    case 'file':
      return mergeFile(desired, narrowRecord('file', last), current, resolution);
    case 'program':
      return mergeProgram(desired, narrowRecord('program', last), current, resolution);
    case 'seed':
      return mergeSeedFile(desired, narrowRecord('seed', last), current);
    case 'block':
      return mergeBlock(desired, narrowRecord('block', last), current, resolution);
    case 'entries': {
      const merged = mergeEntries(desired.path, desired.entries, narrowRecord('entries', last), current, resolution);
      return merged.note || merged.text === current ? merged : { ...merged, note: desired.reason };
    }
    case 'lines':
      return mergeIgnore(desired.lines, narrowRecord('lines', last), current, shouldRetainLine);
  }
}

/** Removes the managed content from a file, and preserves the user's edits. */
export function removeManagedContent(
  path: string,
  last: FileRecord,
  current: string,
  shouldRetainLine: LineRetentionPredicate,
): MergeResult {
  if (last.kind === 'block') return removeManagedBlock(path, last, current);
  if (last.kind === 'entries') return mergeEntries(path, [], last, current, 'keep');
  if (last.kind === 'lines') return mergeIgnore([], last, current, shouldRetainLine);
  return removeManagedFile(path, last, current);
}

/** Returns a predicate that retains a .gitignore line if the personal file that it covers exists after `changes`. */
export function createPersonalLinePredicate(
  workingTree: WorkingTree,
  changes: readonly FileChange[],
): LineRetentionPredicate {
  const isDeleted = (file: string): boolean =>
    changes.some(({ path, action }) => action === 'delete' && toGitPath(workingTree, path) === file);
  return ({ covers }) => covers !== undefined && workingTree.exists(covers) && !isDeleted(covers);
}

/** Sorts .gitignore last, because its content depends on which other files remain. */
export function sortGitignoreLast<Item extends { path: string }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => Number(a.path === GITIGNORE_PATH) - Number(b.path === GITIGNORE_PATH));
}

/** Pairs each desired file with its record. Paths that resolve to the same file yield one input. */
function listMergeInputs(
  workingTree: WorkingTree,
  desired: readonly DesiredFile[],
  records: LockRecords,
): MergeInput[] {
  const inputs = new Map<string, MergeInput>();
  const addInput = (input: MergeInput): void => {
    const realPath = workingTree.resolvePath(input.path);
    inputs.set(realPath, { ...input, ...inputs.get(realPath) });
  };
  for (const desiredFile of desired) addInput({ path: desiredFile.path, desiredFile });
  for (const [path, last] of records) addInput({ path, last });
  return sortGitignoreLast([...inputs.values()]);
}

/**
 * Returns whether the file may be edited, and so must be UTF-8. A file that is only kept or deleted may have any
 * encoding.
 */
function isRewritable({ desiredFile, last }: MergeInput): boolean {
  return desiredFile
    ? desiredFile.kind !== 'seed'
    : last?.kind === 'block' || last?.kind === 'entries' || last?.kind === 'lines';
}

/** Returns the changes that make the working tree match `desired`, and the resulting lock records. */
export function reconcileFiles(
  workingTree: WorkingTree,
  desired: readonly DesiredFile[],
  records: LockRecords,
  resolver: ConflictResolver,
): { files: FileChange[]; records: LockRecords } {
  const files: FileChange[] = [];
  const nextRecords = new Map<string, FileRecord>();
  const coversPersonalFile = createPersonalLinePredicate(workingTree, files);
  // A line retained for one user's file stays for everyone until `remove`. Otherwise each teammate's run would revert
  // the previous run.
  const shouldRetainGitignoreLine: LineRetentionPredicate = (line) =>
    (line.retained && desired.length > 0) || coversPersonalFile(line);

  for (const input of listMergeInputs(workingTree, desired, records)) {
    const { path, desiredFile, last } = input;
    const plannedPath = toPlannedPath(workingTree, path);
    const before = isRewritable(input) ? workingTree.readText(path) : workingTree.readContent(path);
    const current = before?.toString();
    const resolution = resolver(plannedPath);
    const shouldRetainLine = path === GITIGNORE_PATH ? shouldRetainGitignoreLine : () => false;
    const merged = desiredFile
      ? mergeDesiredFile(
          desiredFile,
          current === undefined ? undefined : last,
          current,
          resolution ?? 'replace',
          shouldRetainLine,
        )
      : last && current !== undefined && removeManagedContent(path, last, current, shouldRetainLine);
    if (!merged || (current ?? merged.text) === undefined) continue;

    const isUnresolved = merged.conflict && !resolution;
    const record = isUnresolved ? last : merged.record;
    if (record) nextRecords.set(path, record);
    if (isUnresolved) files.push({ path: plannedPath, action: 'conflict', before, content: merged.text });
    else files.push(createFileChange(plannedPath, before, merged.text === current ? before : merged.text, merged.note));
  }
  return { files, records: nextRecords };
}
