import { posix } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { isPersonalPath, LOCAL_DIRECTORY } from '../base/project-paths.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

/** Returns `path` as git sees it. `.claude` may be a symbolic link to another directory of the project. */
export function toGitPath(workingTree: WorkingTree, path: string): string {
  return path.startsWith('.claude/')
    ? posix.join(workingTree.resolvePath('.claude'), path.slice('.claude/'.length))
    : path;
}

/**
 * Returns the path under which a plan lists a file: the real path, which git requires, except that a personal file
 * keeps its logical path so that `isPersonalPath` still matches.
 */
export function toPlannedPath(workingTree: WorkingTree, path: string): string {
  const realPath = workingTree.resolvePath(path);
  // Behind a symbolic link, personal files could be committed, and cleanup could delete project files.
  if (path.startsWith(`${LOCAL_DIRECTORY}/`) && realPath !== toGitPath(workingTree, path))
    throw new InputError(`leads to ${realPath}, but personal state must not be behind a link`, { file: path });
  return isPersonalPath(path) ? path : realPath;
}
