import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { runGit } from './git.ts';

export interface IndexRecord {
  readonly mode: 'file' | 'symlink' | 'submodule';
  readonly objectId: string;
  readonly isSkipWorktree: boolean;
}

/** The paths below a directory that git tracks or would add. Submodules and nested clones are listed without content. */
export interface GitListing {
  readonly index: ReadonlyMap<string, IndexRecord>;
  /** Tracked and untracked. */
  readonly paths: readonly string[];
  /** The entry names of each directory. */
  readonly children: ReadonlyMap<string, ReadonlySet<string>>;
}

const MODES: Readonly<Record<string, IndexRecord['mode']>> = { 120000: 'symlink', 160000: 'submodule' };
const LIST_FILES = ['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard', '--exclude=node_modules'];

export function readGitListing(directory: string): GitListing {
  const index = new Map<string, IndexRecord>();
  const paths: string[] = [];
  const children = new Map([['.', new Set<string>()]]);
  function addPath(path: string): void {
    const parent = posix.dirname(path);
    if (!children.has(parent)) {
      children.set(parent, new Set());
      addPath(parent);
    }
    children.get(parent)?.add(path.slice(path.lastIndexOf('/') + 1));
  }
  // The directory of a new project does not exist yet.
  const output = existsSync(directory) ? runGit(directory, LIST_FILES) : '';
  // A record is `? <path>` for an untracked path, and otherwise `<tag> <mode> <object> <stage>\t<path>`.
  for (const record of output.split('\0').slice(0, -1)) {
    const isTracked = record[0] !== '?';
    const path = isTracked ? record.slice(record.indexOf('\t') + 1) : record.slice(2).replace(/\/$/, '');
    // Inside an uninitialised submodule, git lists the directory itself.
    if (path === '.' || path === './') continue;
    if (!index.has(path)) paths.push(path);
    addPath(path);
    if (!isTracked) continue;
    const objectId = record.slice(9, record.indexOf(' ', 9));
    index.set(path, { mode: MODES[record.slice(2, 8)] ?? 'file', objectId, isSkipWorktree: record[0] === 'S' });
  }
  return { index, paths, children };
}
