import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { openGitDirectory, WRITABLE_GIT_PATH_PATTERN } from '../plan/git-directory.ts';
import {
  type PendingEntry,
  type PendingJournal,
  parsePendingJournal,
  serializePendingJournal,
} from '../plan/journal-format.ts';
import { type Content, isSameContent } from '../plan/plan.ts';
import { collectValues, redactChange, restoreValues } from '../plan/redaction.ts';
import { computeChecksum } from '../plan/text.ts';
import { findGitRoot, runGit } from '../repo/git.ts';
import { openWorkingTree, type WorkingTree } from '../repo/working-tree.ts';
import { RUN_DIRECTORY } from './run-lock.ts';
import {
  deleteFile,
  getAdjacentStagedPath,
  getStagedPath,
  pruneGitDirectories,
  publishFile,
  removeEmptyDirectories,
  removeTemporaryFile,
  stageFile,
  TEMPORARY_SUFFIX,
  unlinkFile,
} from './staging.ts';

const PENDING_JOURNAL_PATH = `${RUN_DIRECTORY}/pending.json`;

export interface PendingWrite {
  readonly path: string;
  readonly isInGitDirectory: boolean;
  readonly before: Content | undefined;
  readonly content?: Content;
  readonly previousMode: number | undefined;
}

/** The result is `discarded` if the journal was damaged or is tracked by git. */
export type RollbackResult = 'none' | 'rolledBack' | 'discarded';

function getBackupPath(index: number): string {
  return `${RUN_DIRECTORY}/backup-${index}${TEMPORARY_SUFFIX}`;
}

/**
 * Creates a journal entry without secrets. If `before` has a secret that the new content lacks, `before` is written to
 * a backup file, because a rollback must be exact.
 */
function createEntry(root: string, write: PendingWrite, index: number): PendingEntry {
  const { path, isInGitDirectory, before, content, previousMode } = write;
  const entry = {
    path,
    isInGitDirectory,
    mode: previousMode,
    checksum: content === undefined ? content : computeChecksum(content),
  };
  if (before === undefined) return { ...entry, hasBackup: false };
  const redacted = redactChange(path, { before, after: content }).before;
  if (isSameContent(restoreValues(redacted, collectValues(path, content)), before))
    return { ...entry, before: redacted, hasBackup: false };
  stageFile(join(root, getBackupPath(index)), before, { mode: 0o600, flush: true });
  return { ...entry, hasBackup: true };
}

/** Writes the journal, which stays on disk from before the first change until after the last. */
export function beginTransaction(
  root: string,
  writes: readonly PendingWrite[],
  createdDirectories: readonly string[],
): void {
  const entries = writes.map((write, index) => createEntry(root, write, index));
  const stagedPath = getStagedPath(root, PENDING_JOURNAL_PATH);
  const flush = writes.some(({ before }) => before !== undefined);
  stageFile(stagedPath, serializePendingJournal({ entries, createdDirectories }), { mode: 0o600, flush });
  publishFile(stagedPath, join(root, PENDING_JOURNAL_PATH));
}

export function finishTransaction(root: string): void {
  unlinkFile(join(root, PENDING_JOURNAL_PATH));
}

export function deleteTemporaryFiles(root: string): void {
  for (const name of fs.readdirSync(join(root, RUN_DIRECTORY)))
    if (name.endsWith(TEMPORARY_SUFFIX)) removeTemporaryFile(join(root, RUN_DIRECTORY, name));
}

function restoreFiles(workingTree: WorkingTree, { entries, createdDirectories }: PendingJournal): void {
  const gitTree = entries.some(({ isInGitDirectory }) => isInGitDirectory)
    ? openGitDirectory(workingTree)?.workingTree
    : undefined;
  // Resolve and validate every path before modifying any file.
  const files = entries.flatMap((entry, index) => {
    const { path, isInGitDirectory, hasBackup } = entry;
    const target = isInGitDirectory ? WRITABLE_GIT_PATH_PATTERN.test(path) && gitTree : workingTree;
    const backup = hasBackup ? workingTree.readBytes(getBackupPath(index)) : undefined;
    if (!target || (hasBackup && !backup)) return [];
    return [{ ...entry, backup, current: target.readContent(path), file: join(target.root, target.resolvePath(path)) }];
  });
  const directories = createdDirectories.map(workingTree.resolvePath).filter(Boolean);
  for (const { path, file, current, mode, ...entry } of files.toReversed()) {
    deleteFile(getAdjacentStagedPath(file));
    if (entry.checksum !== (current === undefined ? current : computeChecksum(current))) continue;
    const before = entry.backup ?? (entry.before && restoreValues(entry.before, collectValues(path, current)));
    if (before === undefined) deleteFile(file);
    else {
      fs.ensureDirSync(dirname(file));
      stageFile(getStagedPath(workingTree.root, file), before, {
        ...fs.statSync(file, { throwIfNoEntry: false }),
        mode,
        flush: true,
      });
      publishFile(getStagedPath(workingTree.root, file), file);
    }
  }
  for (const { path, isInGitDirectory } of files)
    if (gitTree && isInGitDirectory) pruneGitDirectories(gitTree.root, path);
  removeEmptyDirectories(workingTree.root, directories);
}

function isJournalTracked(root: string): boolean {
  return findGitRoot(root) !== undefined && runGit(root, ['ls-files', '--', PENDING_JOURNAL_PATH]) !== '';
}

/** Reverts the changes of an unfinished transaction, except in files that were edited since. */
export function rollBackTransaction(root: string): RollbackResult {
  const workingTree = openWorkingTree(root);
  let result: RollbackResult = 'none';
  if (workingTree.exists(PENDING_JOURNAL_PATH)) {
    const journal = isJournalTracked(root)
      ? undefined
      : parsePendingJournal(`${workingTree.readBytes(PENDING_JOURNAL_PATH)}`, PENDING_JOURNAL_PATH);
    if (journal) restoreFiles(workingTree, journal);
    finishTransaction(root);
    result = journal ? 'rolledBack' : 'discarded';
  }
  deleteTemporaryFiles(root);
  return result;
}
