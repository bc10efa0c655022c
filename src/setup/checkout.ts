import { posix } from 'node:path';
import { InputError } from '../base/input-error.ts';
import type { GitVisibleFiles } from '../repo/git-visible-files.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

/** Returns the directory to add to a sparse checkout for `file`: `.claude` for a file below it, or else its parent. */
function getSparseDirectory(file: string): string {
  return file.startsWith('.claude/') ? '.claude' : file.replace(/\/[^/]*$/, '');
}

/**
 * Throws an `InputError` if git tracks one of `paths` but has not checked it out, because of a sparse checkout or an
 * uninitialised submodule. Such a file would be treated as deleted, or be overwritten.
 */
export function assertCheckedOut(workingTree: WorkingTree, repo: GitVisibleFiles, paths: readonly string[]): void {
  for (const path of paths.filter((candidate) => !workingTree.exists(candidate) && workingTree.isInside(candidate))) {
    for (let file = workingTree.resolvePath(path); file !== '.'; file = posix.dirname(file)) {
      const entry = repo.getIndexEntry(file);
      if (entry?.isSparse) {
        const directory = entry.mode === 'submodule' ? file : getSparseDirectory(file);
        const fix = `Run "git sparse-checkout add ${directory}", and run again.`;
        throw new InputError(`is tracked, but outside the sparse checkout. ${fix}`, { file });
      }
      if (entry?.mode === 'submodule' && !workingTree.listNames(file).includes('.git')) {
        const fix = `Run "git submodule update --init ${file}", and run again.`;
        throw new InputError(`is a submodule that is not initialised. ${fix}`, { file });
      }
    }
  }
}
