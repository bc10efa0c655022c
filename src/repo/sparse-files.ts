import { posix } from 'node:path';
import { GitError, runGitForBytes } from './git.ts';
import type { IndexRecord } from './git-listing.ts';

/** A partial clone would otherwise download a missing object. The second variable covers older versions of git. */
const OFFLINE_ENVIRONMENT = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
const MAX_BATCH_SIZE = 100;

/** Reads the blobs that exist locally. At the first missing one, git may exit with 128 and omit the rest. */
function* readBlobs(directory: string, objectIds: readonly string[]): Generator<[objectId: string, content: Buffer]> {
  const options = { input: `${objectIds.join('\n')}\n`, env: OFFLINE_ENVIRONMENT, acceptedExitCodes: [128] };
  const output = runGitForBytes(directory, ['cat-file', '--batch'], options);
  for (let start = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', start)) {
    const [objectId = '', type, size] = output.toString('utf8', start, end).split(' ');
    start = end + 1;
    if (type !== 'blob') continue;
    yield [objectId, output.subarray(start, start + Number(size))];
    start += Number(size) + 1;
  }
}

/** Creates a reader for files outside a sparse checkout, which returns undefined for any other path. */
export function createSparseReader(
  directory: string,
  index: ReadonlyMap<string, IndexRecord>,
): (path: string) => Buffer | undefined {
  const blobs = new Map<string, Buffer>();
  /** Loads `path` and the files of the same name in one process, because callers read each sub-project's manifest. */
  function loadBatch(path: string, objectId: string): void {
    const suffix = `/${posix.basename(path)}`;
    const batch = new Set([objectId]);
    for (const [other, record] of index) {
      if (batch.size >= MAX_BATCH_SIZE) break;
      if (record.isSkipWorktree && other.endsWith(suffix) && !blobs.has(record.objectId)) batch.add(record.objectId);
    }
    for (const [id, content] of readBlobs(directory, [...batch])) blobs.set(id, content);
  }
  return (path) => {
    const record = index.get(path);
    if (!record?.isSkipWorktree) return undefined;
    if (!blobs.has(record.objectId)) loadBatch(path, record.objectId);
    const content = blobs.get(record.objectId);
    if (content) return content;
    throw new GitError(
      'outside the sparse checkout, and its content is not in this clone, so the result would be incomplete. Add its directory with "git sparse-checkout add", or run "git sparse-checkout disable".',
      { file: path },
    );
  };
}
