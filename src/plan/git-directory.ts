import { accessSync, constants } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { memoize } from '../base/memoize.ts';
import { findGitRoot, runGit } from '../repo/git.ts';
import { openWorkingTree, resolveRealPath, type WorkingTree } from '../repo/working-tree.ts';
import { computeChecksum } from './text.ts';

export const EXCLUDE_FILE = 'info/exclude';
/** The only paths in the common git directory that are ever written. */
export const WRITABLE_GIT_PATH_PATTERN = /^(?:info\/exclude|(?:worktrees\/[^/]+\/)?plumbline\/undo\/\w+\/\d+\.json)$/;

/** The repository that contains a project's `.claude` directory. That may be a submodule of the project. */
export interface GitDirectory {
  /** The common git directory, which all worktrees share. */
  readonly workingTree: WorkingTree;
  /** The absolute path of the worktree's top-level directory. */
  readonly worktreeRoot: string;
  /** The real path of `.claude` from `worktreeRoot`, with a trailing slash unless it is empty. */
  readonly claudePrefix: string;
  /** The directory of this project's journals for this worktree, relative to `workingTree.root`. */
  readonly journalDirectory: string;
}

const findGitDirectories = memoize((worktreeRoot: string): string[] =>
  runGit(worktreeRoot, ['rev-parse', '--git-common-dir', '--git-dir'])
    .split('\n', 2)
    .map((path) => resolveRealPath(resolve(worktreeRoot, path))),
);

function getRelativePrefix(from: string, to: string): string {
  const path = relative(from, to).replaceAll('\\', '/');
  return path && `${path}/`;
}

function isWritable(directory: string): boolean {
  try {
    accessSync(directory, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Returns undefined outside a repository, or if the git directory is read-only, as in some containers. */
export function openGitDirectory(project: WorkingTree): GitDirectory | undefined {
  const claudeDirectory = join(project.root, project.isInside('.claude') ? project.resolvePath('.claude') : '.claude');
  const worktreeRoot = findGitRoot(claudeDirectory);
  if (!worktreeRoot) return undefined;
  const [commonDirectory = '', worktreeGitDirectory = ''] = findGitDirectories(worktreeRoot);
  if (!isWritable(commonDirectory)) return undefined;
  const projectKey = computeChecksum(getRelativePrefix(worktreeRoot, project.root));
  return {
    workingTree: openWorkingTree(commonDirectory),
    worktreeRoot,
    claudePrefix: getRelativePrefix(worktreeRoot, claudeDirectory),
    journalDirectory: `${getRelativePrefix(commonDirectory, worktreeGitDirectory)}plumbline/undo/${projectKey}`,
  };
}
