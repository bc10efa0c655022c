import { createHash } from 'node:crypto';
// fs-extra's versions of these two functions suppress EPERM, which would publish a file with the wrong mode.
import { chmodSync, chownSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import fs from 'fs-extra';
import { listAncestors } from '../base/paths.ts';
import type { Content } from '../plan/plan.ts';
import { computeChecksum } from '../plan/text.ts';
import { retryWhileBusy } from './retry.ts';
import { RUN_DIRECTORY } from './run-lock.ts';

/** Claude Code loads no file with this suffix, and the guard hook treats such a file as secret. */
export const TEMPORARY_SUFFIX = '.plumbline-tmp';
const GIT_STATE_DIRECTORY_PATTERN = /^(?:worktrees\/[^/]+\/)?plumbline(?:\/|$)/;
/** The errors of `rmdir` for a directory that is not empty, is missing or is a mount point. */
const IGNORED_RMDIR_ERROR_CODES = new Set(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'EBUSY']);

/** Returns a fixed-length temporary name for `file` in the run directory, which git and npm ignore. */
export function getStagedPath(root: string, file: string): string {
  return join(root, RUN_DIRECTORY, createHash('sha256').update(file).digest('hex').slice(0, 16) + TEMPORARY_SUFFIX);
}

/**
 * Returns a temporary name beside `file`, for when the run directory is on another file system. Earlier releases staged
 * every file under this name.
 */
export function getAdjacentStagedPath(file: string): string {
  return join(dirname(file), `.${computeChecksum(basename(file))}${TEMPORARY_SUFFIX}`);
}

export interface StageOptions extends Partial<Pick<Stats, 'mode' | 'uid' | 'gid'>> {
  /** If true, calls fsync, so that a power failure after the rename cannot leave an empty file. */
  readonly flush?: boolean;
}

/** Removes a file in the run directory, if it exists. */
export function removeTemporaryFile(file: string): void {
  retryWhileBusy(() => fs.removeSync(file));
}

/** Deletes a file outside the run directory, if it exists. Unlike `fs.removeSync`, it never deletes a directory. */
export function deleteFile(file: string): void {
  retryWhileBusy(() => fs.rmSync(file, { force: true }));
}

/** Like `deleteFile`, but throws if `file` does not exist. */
export function unlinkFile(file: string): void {
  retryWhileBusy(() => fs.unlinkSync(file));
}

/** Writes `content` to the temporary file `stagedPath`. */
export function stageFile(stagedPath: string, content: Content, { mode, uid, gid, flush }: StageOptions = {}): void {
  // The `wx` flag fails instead of writing through a symbolic link at `stagedPath`.
  const writeStagedFile = (): void => fs.outputFileSync(stagedPath, content, { flag: 'wx', mode, flush });
  try {
    writeStagedFile();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    deleteFile(stagedPath);
    writeStagedFile();
  }
  if (mode !== undefined) chmodSync(stagedPath, mode & 0o7777);
  if (process.getuid?.() === 0 && uid && gid !== undefined) chownSync(stagedPath, uid, gid);
}

/** Atomically replaces `file`. `fs.moveSync` is unsuitable, because it deletes the destination before the rename. */
export function publishFile(stagedPath: string, file: string): void {
  try {
    retryWhileBusy(() => fs.renameSync(stagedPath, file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    const adjacentPath = getAdjacentStagedPath(file);
    stageFile(adjacentPath, fs.readFileSync(stagedPath), { ...fs.statSync(stagedPath), flush: true });
    retryWhileBusy(() => fs.renameSync(adjacentPath, file));
    removeTemporaryFile(stagedPath);
  }
}

/** Lists the ancestors of the project path `path`, nearest first, excluding the root. */
export function listParentDirectories(path: string): string[] {
  return listAncestors(posix.dirname(path)).slice(0, -1);
}

export function removeEmptyDirectories(root: string, directories: Iterable<string>): void {
  for (const directory of [...new Set(directories)].sort().reverse()) {
    try {
      retryWhileBusy(() => fs.rmdirSync(join(root, directory)));
    } catch (error) {
      if (!IGNORED_RMDIR_ERROR_CODES.has(`${(error as NodeJS.ErrnoException).code}`)) throw error;
    }
  }
}

/** Deletes the empty directories above `path`, up to and including `plumbline/` in the git directory. */
export function pruneGitDirectories(gitDirectory: string, path: string): void {
  removeEmptyDirectories(
    gitDirectory,
    listParentDirectories(path).filter((directory) => GIT_STATE_DIRECTORY_PATTERN.test(directory)),
  );
}
