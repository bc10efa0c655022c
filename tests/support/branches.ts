import { isPersonalPath } from '../../src/base/project-paths.ts';

/** Runs a git command, and ignores exit code 1, with which git reports a conflict. */
export function tryGit(project, ...args) {
  try {
    project.git(...args);
  } catch (error) {
    if (error.status !== 1) throw error;
  }
}

export function listUnmergedPaths(project) {
  return project.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
}

/** Returns the content of each non-personal file, by path. */
export function listSharedFiles(project) {
  const entries = Object.entries(project.snapshot());
  return Object.fromEntries(entries.filter(([path, content]) => content !== '(directory)' && !isPersonalPath(path)));
}
