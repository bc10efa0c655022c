import { join, posix } from 'node:path';
import { ignoreInputError } from '../../base/ignore-input-error.ts';
import { LOCK_PATH } from '../../base/project-paths.ts';
import { computeFingerprint } from '../../plan/fingerprint.ts';
import type { LockRecords } from '../../plan/lock.ts';
import { parseLock } from '../../plan/lock-format.ts';
import { findGitRoot, GitError, runGit } from '../../repo/git.ts';
import type { WorkingTree } from '../../repo/working-tree.ts';
import { findCopiedCommits, listStashCommits } from './commit-provenance.ts';

/** The versions of the shared lock in git. A merge keeps the lock of one side, but the generated text of both. */
export interface LockHistory {
  /** All versions, newest first. */
  readonly all: readonly LockRecords[];
  /** The versions that the current lock neither descends from nor precedes, on any branch, stash or reflog entry. */
  readonly concurrent: readonly LockRecords[];
  /** The `concurrent` versions that were merged, rebased or cherry-picked into this checkout, or stashed in it. */
  readonly integrated: readonly LockRecords[];
  /** The records before and after each concurrent commit that HEAD, or an operation in progress, includes. */
  readonly mergedChanges: readonly { readonly before: LockRecords; readonly after: LockRecords }[];
  /** Returns the text of `path` in each commit that changed the lock, with the records of that commit. */
  readVersions(path: string): { readonly text: string; readonly records: LockRecords }[];
}

export const EMPTY_HISTORY: LockHistory = {
  all: [],
  concurrent: [],
  integrated: [],
  mergedChanges: [],
  readVersions: () => [],
};

const MAX_COMMIT_COUNT = 100;
const OPERATION_HEADS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REBASE_HEAD'];
/** Stops a partial clone from downloading history. */
const OFFLINE_ENVIRONMENT = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

/** The parents of each commit, children first. */
type CommitGraph = ReadonlyMap<string, readonly string[]>;

function listCommits(directory: string, revisions: readonly string[]): CommitGraph {
  const options = ['--ignore-missing', '--full-history', '--simplify-merges', '--parents', `-${MAX_COMMIT_COUNT}`];
  const args = ['rev-list', ...options, ...revisions, '--', posix.basename(LOCK_PATH)];
  const rows = runGit(directory, args, { env: OFFLINE_ENVIRONMENT }).split('\n').filter(Boolean);
  return new Map(rows.map((row) => row.split(' ')).map(([commit = '', ...parents]) => [commit, parents]));
}

/** Returns the text of `path` in each of `commits`, or an empty string where it is absent. */
function readBlobs(directory: string, commits: readonly string[], path: string): string[] {
  const input = commits.map((commit) => `${commit}:./${path}\n`).join('');
  const output = runGit(directory, ['cat-file', '--batch'], { input, env: OFFLINE_ENVIRONMENT });
  return output.split(/^[0-9a-f]{40,64}(?: \w+ \d+|:.* missing)\n/m).slice(1);
}

/** Returns no records for a lock that was committed with conflict markers, or by a newer release. */
function parseCommittedLock(text: string): LockRecords {
  return ignoreInputError(() => parseLock(text || undefined, LOCK_PATH)) ?? new Map();
}

/** Returns `commit` and its ancestors. */
function collectAncestors(graph: CommitGraph, commit: string): Set<string> {
  const ancestors = new Set([commit]);
  for (const ancestor of ancestors) for (const parent of graph.get(ancestor) ?? []) ancestors.add(parent);
  return ancestors;
}

/**
 * Lists the ancestors and descendants of `origin`, the commit that introduced the current lock. A lock that first
 * appears in a merge may have been assembled manually, so only the common ancestors of the merge's parents count.
 */
function listSequentialCommits(directory: string, graph: CommitGraph, origin: string | undefined): string[] {
  const commits = [...graph.keys()];
  const parents = origin === undefined ? [] : (graph.get(origin) ?? []);
  const lineages =
    origin === undefined
      ? [['HEAD'], OPERATION_HEADS].map((heads) => listCommits(directory, heads)).filter(({ size }) => size > 0)
      : (parents.length > 1 ? parents : [origin]).map((commit) => collectAncestors(graph, commit));
  return commits.filter(
    (commit) =>
      lineages.every((lineage) => lineage.has(commit)) ||
      (origin !== undefined && collectAncestors(graph, commit).has(origin)),
  );
}

function queryHistory(workingTree: WorkingTree, lockDirectory: string): LockHistory {
  const directory = join(workingTree.root, lockDirectory);
  const graph = listCommits(directory, ['--all', '--reflog', ...OPERATION_HEADS]);
  if (graph.size === 0) return EMPTY_HISTORY;
  const commits = [...graph.keys()];
  const texts = readBlobs(directory, commits, posix.basename(LOCK_PATH));
  const locks = new Map(
    commits.map((commit, index) => {
      const text = texts[index] ?? '';
      return [commit, { hash: computeFingerprint(LOCK_PATH, text), records: parseCommittedLock(text) }];
    }),
  );
  const getHash = (commit: string): string | undefined => locks.get(commit)?.hash;
  const getRecords = (commit = ''): LockRecords => locks.get(commit)?.records ?? new Map();

  // Use the oldest commit with the current lock, because a rebase or cherry-pick copies a lock onto commits whose
  // generated text it does not record.
  const currentHash = computeFingerprint(LOCK_PATH, workingTree.readText(LOCK_PATH) ?? '');
  const origins = commits.filter((commit) => getHash(commit) === currentHash);
  const origin = origins.toSorted((a, b) => collectAncestors(graph, a).size - collectAncestors(graph, b).size)[0];
  const sequentialHashes = new Set([currentHash, ...listSequentialCommits(directory, graph, origin).map(getHash)]);
  const concurrent = commits.filter((commit) => !sequentialHashes.has(getHash(commit)));
  const heads = ['HEAD', ...OPERATION_HEADS];
  const included = concurrent.length > 0 ? listCommits(directory, heads) : undefined;
  const unmerged = concurrent.filter((commit) => !included?.has(commit));
  const copiedOrStashed = new Set(
    unmerged.length > 0 ? [...findCopiedCommits(directory, unmerged, heads), ...listStashCommits(directory)] : [],
  );
  return {
    all: commits.map((commit) => getRecords(commit)),
    concurrent: concurrent.map((commit) => getRecords(commit)),
    integrated: concurrent
      .filter((commit) => included?.has(commit) || copiedOrStashed.has(commit))
      .map((commit) => getRecords(commit)),
    mergedChanges: concurrent
      .filter((commit) => included?.has(commit))
      .map((commit) => ({ before: getRecords(graph.get(commit)?.[0]), after: getRecords(commit) })),
    readVersions: (path) =>
      readBlobs(directory, commits, posix.relative(lockDirectory, workingTree.resolvePath(path))).flatMap(
        (text, index) => (text ? { text: text.slice(0, -1), records: getRecords(commits[index]) } : []),
      ),
  };
}

/** Returns `EMPTY_HISTORY` outside a repository, and in a partial clone that lacks the required objects. */
export function readLockHistory(workingTree: WorkingTree): LockHistory {
  // Run git in the lock's directory, which may be in a submodule.
  const lockDirectory = posix.dirname(workingTree.resolvePath(LOCK_PATH));
  const directory = join(workingTree.root, lockDirectory);
  if (!workingTree.exists(lockDirectory) || !findGitRoot(directory)) return EMPTY_HISTORY;
  try {
    return queryHistory(workingTree, lockDirectory);
  } catch (error) {
    const args = ['config', '--get-regexp', '^remote\\..*\\.promisor$'];
    if (error instanceof GitError && runGit(directory, args, { acceptedExitCodes: [1] })) return EMPTY_HISTORY;
    throw error;
  }
}
