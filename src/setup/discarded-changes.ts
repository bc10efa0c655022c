import { LOCK_PATH } from '../base/project-paths.ts';
import { runGitIfAvailable } from '../repo/git.ts';
import type { ProjectState } from './project-state.ts';

/**
 * Returns whether git discarded the generated content of `path`, as `git reset --hard` and `git restore` do before the
 * set-up is committed: the file is back at its version in HEAD, while the untracked lock still records the content.
 * Returns false if a stash changes `path`, because writing the file would make `git stash pop` fail.
 */
export function wasDiscardedByGit({ workingTree, repo }: ProjectState, path: string): boolean {
  const queryGit = (...args: string[]): string =>
    runGitIfAvailable(workingTree.root, ['--literal-pathspecs', ...args], { acceptedExitCode: 1 })?.trim() ?? '';
  // An ignored lock is never in HEAD, so its absence does not show that the set-up is uncommitted.
  if (!workingTree.exists(path) || repo.isIgnored(LOCK_PATH)) return false;
  const committedBlob = queryGit('rev-parse', '--quiet', '--verify', `HEAD:./${path}`);
  if (!committedBlob || queryGit('rev-parse', '--quiet', '--verify', `HEAD:./${LOCK_PATH}`)) return false;
  if (queryGit('hash-object', '--', path) !== committedBlob) return false;
  const stashes = queryGit('stash', 'list', '--format=%H').split('\n').filter(Boolean);
  return !stashes.some((stash) => queryGit('diff-tree', '-r', '--name-only', `${stash}^`, stash, '--', path));
}
