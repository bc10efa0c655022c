import type { Content } from '../../plan/plan.ts';
import { runGit, runGitIfAvailable } from '../../repo/git.ts';

/** Returns whether a commit of another local branch, which HEAD does not contain, has `content` at `path`. */
export function isCommittedOnOtherBranch(root: string, path: string, content: Content | undefined): boolean {
  const revisions = ['--ignore-missing', '--branches', '--not', 'HEAD'];
  const findCommit = (...options: string[]): string | undefined =>
    runGitIfAvailable(root, ['log', '-1', '--format=%H', ...options, ...revisions, '--', path]);
  if (content === undefined || !findCommit()) return false;
  const blob = runGit(root, ['hash-object', '--stdin', '--path', path], { input: content.toString() }).trim();
  return !!findCommit(`--find-object=${blob}`);
}
