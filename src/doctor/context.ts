import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { memoize } from '../base/memoize.ts';
import { containsPath, listAncestors } from '../base/paths.ts';
import {
  type DirectoryEntry,
  type GitVisibleFiles,
  openGitVisibleFiles,
  readTextFile,
} from '../repo/git-visible-files.ts';
import type { FileReader } from './file-reader.ts';

/** A project as Claude Code reads it: including ignored files, and following symlinks. Only a git failure throws. */
export interface DoctorContext extends FileReader {
  readonly root: string;
  /** The files of the project that git does not ignore. */
  readonly repo: GitVisibleFiles;
  /** Lists the entries of `directory` that git does not ignore. */
  listVisibleEntries(directory: string): readonly DirectoryEntry[];
  getStats(path: string): Stats | undefined;
  /** Returns whether git ignores `path` or one of its ancestors. */
  isIgnored(path: string): boolean;
  /** Lists the submodules that are not checked out, as after a plain clone. Their contents are unknown. */
  listUninitializedSubmodules(): readonly string[];
  /** The text of each file that has been read, by path. */
  readonly texts: ReadonlyMap<string, string>;
  /** The reason for each file that could not be read, by path. */
  readonly unreadable: ReadonlyMap<string, string>;
}

const TEXT_FILE_PATTERN = /\.(md|json|ya?ml|txt)$/;
const SUBMODULE_PATH_PATTERN = /^[ \t]*path *= *"?([^"\r\n]+)/gm;
const TOOL_DIRECTORY_PATTERN = /(^|\/)(node_modules|\.git|\.venv)\//;
/** Matches personal files and the hidden notes of other tools, which exist only in some checkouts. */
const LOCAL_FILE_PATTERN = /(\.local\.(md|json)|(^|\/)\.[^/]+\.md)$/;

/** Runs `operation`, and returns undefined if it throws, as for ENOTDIR, ELOOP or an invalid file name. */
function tryFileOperation<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

function readSubmodulePaths(root: string): string[] {
  const text = tryFileOperation(() => readTextFile(join(root, '.gitmodules'), '.gitmodules')) ?? '';
  return [...text.matchAll(SUBMODULE_PATH_PATTERN)].map(([, path = '']) => path.trim());
}

export function createDoctorContext(root: string): DoctorContext {
  const repo = openGitVisibleFiles(root);
  const texts = new Map<string, string>();
  const unreadable = new Map<string, string>();
  const getStats = memoize((path: string) =>
    tryFileOperation(() => statSync(join(root, path), { throwIfNoEntry: false })),
  );
  const resolveDirectory = memoize((directory: string) => `${realpathSync.native(join(root, directory))}${sep}`);
  const isSymlinkCycle = (directory: string): boolean =>
    listAncestors(directory)
      .slice(1)
      .some((ancestor) => resolveDirectory(ancestor).startsWith(resolveDirectory(directory)));

  const listNames = memoize((directory: string): string[] => {
    if (!getStats(directory)?.isDirectory()) return [];
    return tryFileOperation(() => (isSymlinkCycle(directory) ? [] : readdirSync(join(root, directory)).sort())) ?? [];
  });

  const readText = memoize((path: string): string | undefined => {
    try {
      if (!getStats(path) && listNames(posix.dirname(path)).includes(posix.basename(path)))
        throw new InputError('a broken symbolic link');
      const text = getStats(path) && readTextFile(join(root, path), path);
      if (text?.includes('\0')) throw new InputError('not UTF-8 text');
      if (text !== undefined) texts.set(path, text);
      return text;
    } catch (error) {
      const reason =
        error instanceof InputError ? error.reason : `not readable (${(error as NodeJS.ErrnoException).code})`;
      // Imports and hooks may name images and executables, which are not expected to be text.
      if (TEXT_FILE_PATTERN.test(path)) unreadable.set(path, reason);
      return undefined;
    }
  });

  let uninitializedSubmodules: string[] | undefined;
  return {
    root,
    repo,
    listVisibleEntries: repo.listEntries,
    getStats,
    listNames,
    readText,
    isIgnored: (path) => path !== '.' && repo.isIgnored(path, getStats(path)?.isDirectory() ?? !posix.extname(path)),
    listUninitializedSubmodules: () =>
      (uninitializedSubmodules ??= readSubmodulePaths(root).filter((path) => listNames(path).length === 0)),
    texts,
    unreadable,
  };
}

/** Returns whether `path` is inside the project and does not exist, although a fresh clone should contain it. */
export function isMissingPath(project: DoctorContext, path: string): boolean {
  const isOutsideProject = posix.isAbsolute(path) || containsPath('..', path);
  if (isOutsideProject || project.getStats(path)) return false;
  if (TOOL_DIRECTORY_PATTERN.test(path) || LOCAL_FILE_PATTERN.test(path)) return false;
  if (project.isIgnored(path.replace(/\/+$/, ''))) return false;
  return !project.listUninitializedSubmodules().some((submodule) => containsPath(submodule, path));
}
