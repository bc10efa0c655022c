import { dirname, join, relative, sep } from 'node:path';
import { LOCAL_DIRECTORY, LOCAL_SETTINGS_PATH } from '../base/project-paths.ts';
import { findGitRoot, runGit } from '../repo/git.ts';
import { resolveRealPath, type WorkingTree } from '../repo/working-tree.ts';

/** Maps the name of each personal file that git tracks to its real path, both relative to the project root. */
export type TrackedPersonalPaths = ReadonlyMap<string, string>;

const trackedPathsCache = new WeakMap<WorkingTree, TrackedPersonalPaths>();

function queryTrackedPersonalPaths(workingTree: WorkingTree): TrackedPersonalPaths {
  // A symbolic link can point to a tracked file, and `.claude` can be a submodule, so each real path is looked up in
  // the index of the repository that contains it.
  const targets = [LOCAL_SETTINGS_PATH, LOCAL_DIRECTORY]
    .filter((name) => workingTree.isInside(name))
    .flatMap((name) => {
      const realPath = resolveRealPath(join(workingTree.root, name));
      const gitRoot = findGitRoot(dirname(realPath));
      return gitRoot ? [{ name, gitRoot, pathspec: relative(gitRoot, realPath).replaceAll(sep, '/') }] : [];
    });
  const tracked = new Map<string, string>();
  for (const gitRoot of new Set(targets.map((target) => target.gitRoot))) {
    const group = targets.filter((target) => target.gitRoot === gitRoot);
    // Paths are case-insensitive on macOS and Windows.
    const pathspecs = group.map(({ pathspec }) => `:(literal,icase)${pathspec}`);
    for (const path of runGit(gitRoot, ['ls-files', '-z', '--', ...pathspecs]).split('\0')) {
      const target = group.find(({ pathspec }) => path.toLowerCase().startsWith(pathspec.toLowerCase()));
      if (!target) continue;
      const name = target.name + path.slice(target.pathspec.length).toLowerCase();
      tracked.set(name, relative(workingTree.root, join(gitRoot, path)).replaceAll(sep, '/'));
    }
  }
  return tracked;
}

/**
 * Returns the personal files that git tracks. These may belong to another user, so a run neither applies nor writes
 * them.
 */
export function findTrackedPersonalPaths(workingTree: WorkingTree): TrackedPersonalPaths {
  const tracked = trackedPathsCache.get(workingTree) ?? queryTrackedPersonalPaths(workingTree);
  trackedPathsCache.set(workingTree, tracked);
  return tracked;
}

export function isTrackedPersonalPath(workingTree: WorkingTree, path: string): boolean {
  const tracked = findTrackedPersonalPaths(workingTree);
  // The directory itself is in the index when it is a submodule.
  return tracked.has(path) || (tracked.has(LOCAL_DIRECTORY) && path.startsWith(`${LOCAL_DIRECTORY}/`));
}
