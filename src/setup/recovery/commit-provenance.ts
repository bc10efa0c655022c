import { runGit } from '../../repo/git.ts';

interface CommitIdentity {
  readonly hash: string;
  readonly authorTimeSeconds: number;
  /** The author date, author and subject, which a rebase, cherry-pick or amend copies to the new commit. */
  readonly key: string;
}

function readIdentities(directory: string, args: readonly string[]): CommitIdentity[] {
  const output = runGit(directory, ['log', '--ignore-missing', '--format=%H %at %ae %s', ...args, '--']);
  return output
    .split('\n')
    .filter(Boolean)
    .map((row) => {
      const [hash = '', ...fields] = row.split(' ');
      return { hash, authorTimeSeconds: Number(fields[0]), key: fields.join(' ') };
    });
}

/** Returns the `commits` of which the history of `heads` has a rebased, cherry-picked or amended copy. */
export function findCopiedCommits(directory: string, commits: readonly string[], heads: readonly string[]): string[] {
  const originals = readIdentities(directory, ['--no-walk', ...commits]);
  // A copy is committed after its original was authored, which bounds the traversal.
  const oldestTimeSeconds = Math.min(...originals.map(({ authorTimeSeconds }) => authorTimeSeconds));
  const keys = new Set(readIdentities(directory, [`--max-age=${oldestTimeSeconds}`, ...heads]).map(({ key }) => key));
  return originals.filter(({ key }) => keys.has(key)).map(({ hash }) => hash);
}

/** Lists the commits that store the working tree, the index and the untracked files of each stash entry. */
export function listStashCommits(directory: string): string[] {
  return runGit(directory, ['stash', 'list', '--format=%H %P'])
    .split('\n')
    .filter(Boolean)
    .flatMap((row) => {
      const [commit = '', _baseCommit, ...otherParents] = row.split(' ');
      return [commit, ...otherParents];
    });
}
