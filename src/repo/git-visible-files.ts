import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { memoize } from '../base/memoize.ts';
import { decodeText } from '../formats/decode.ts';
import { findGitRoot } from './git.ts';
import { createIgnoreRuleFinder, type IgnoreRule } from './git-ignore.ts';
import { type GitListing, type IndexRecord, readGitListing } from './git-listing.ts';
import { createSparseReader } from './sparse-files.ts';
import { resolveRealPath } from './working-tree.ts';

const MAX_FILE_BYTES = 2 * 1024 * 1024;

export interface DirectoryEntry {
  readonly name: string;
  /** The project path. */
  readonly path: string;
  /** False for a symlink to a directory, so that a traversal cannot loop. */
  readonly isDirectory: boolean;
}

export interface IndexEntry {
  readonly mode: IndexRecord['mode'];
  /** A sparse checkout leaves the file out of the working tree. */
  readonly isSparse: boolean;
}

/**
 * A cached, read-only view of a project that is the same in every kind of checkout. Paths are relative to the root,
 * which is `.`. Absent are: untracked files that git ignores, the content of submodules, and links to anything absent
 * or outside the project. Files outside a sparse checkout are present. Any method throws a `GitError` if git fails.
 */
export interface GitVisibleFiles {
  readonly root: string;
  /** Lists the entries of `dir` by name. A missing directory has none. */
  listEntries(dir: string): readonly DirectoryEntry[];
  hasPath(path: string): boolean;
  /** Returns the text without a BOM. Throws an `InputError` if the file is too large or its encoding is unsupported. */
  readText(path: string): string | undefined;
  /** Returns whether an ignore rule matches `path` or an ancestor, even if it is missing or tracked. */
  isIgnored(path: string, isDirectory?: boolean): boolean;
  /** Returns the rule that makes `isIgnored` true. */
  findIgnoreRule(path: string, isDirectory?: boolean): IgnoreRule | undefined;
  /** Returns undefined unless git tracks exactly `path`. */
  getIndexEntry(path: string): IndexEntry | undefined;
  listTrackedPaths(): readonly string[];
  /** Lists the paths that git tracks or would add. Returns undefined outside a repository. */
  listGitPaths(): readonly string[] | undefined;
  /** Lists the directories that contain the paths of `listGitPaths`. */
  listGitDirectories(): readonly string[] | undefined;
}

function checkSize(byteCount: number, file: string): void {
  if (byteCount > MAX_FILE_BYTES) throw new InputError('larger than the limit of 2 MB', { file });
}

/** Reads and decodes `file`, even if git ignores it. `displayPath` names it in errors. */
export function readTextFile(file: string, displayPath: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  checkSize(stats.size, displayPath);
  return decodeText(readFileSync(file), displayPath);
}

/** Returns undefined if `access` fails, as for a path without read permission or below a regular file. */
function tryAccess<Result>(access: () => Result): Result | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

const joinPath = (directory: string, name: string): string => (directory === '.' ? name : `${directory}/${name}`);

/** Outside a repository, only .gitignore files apply. */
interface GitView {
  readonly listing?: GitListing;
  readonly readSparse?: (path: string) => Buffer | undefined;
  readonly findIgnoreRule: GitVisibleFiles['findIgnoreRule'];
}

/** Opens git's view of `root`. If an enclosing repository ignores all of `root`, it counts as outside a repository. */
function openGitView(root: string): GitView {
  const top = findGitRoot(root);
  if (top) {
    const listing = readGitListing(root);
    const readSparse = createSparseReader(root, listing.index);
    const view = { listing, readSparse, findIgnoreRule: createIgnoreRuleFinder(root, top, readSparse) };
    if (listing.paths.length > 0 || !view.findIgnoreRule('.', true)) return view;
  }
  return { findIgnoreRule: createIgnoreRuleFinder(root, root) };
}

export function openGitVisibleFiles(root: string): GitVisibleFiles {
  const realRoot = resolveRealPath(root);
  let gitView: GitView | undefined;
  const getGitView = (): GitView => (gitView ??= openGitView(realRoot));
  const getRecord = (path: string): IndexRecord | undefined => getGitView().listing?.index.get(path);
  const findIgnoreRule: GitVisibleFiles['findIgnoreRule'] = (path, isDirectory) =>
    getGitView().findIgnoreRule(path, isDirectory);
  const readDirectory = memoize((directory: string): ReadonlyMap<string, Dirent> => {
    const entries = tryAccess(() => readdirSync(`${realRoot}/${directory}`, { withFileTypes: true })) ?? [];
    return new Map(entries.map((entry) => [entry.name, entry]));
  });
  // On macOS and Windows, a name on disk can differ from the one in the index by case or Unicode normalization.
  const getStats = (path: string): Dirent | Stats | undefined =>
    readDirectory(posix.dirname(path)).get(posix.basename(path)) ??
    tryAccess(() => lstatSync(`${realRoot}/${path}`, { throwIfNoEntry: false }));

  /** Lists the names in a directory that are not ignored, including tracked files that were deleted. */
  const listNames = memoize((directory: string): ReadonlySet<string> => {
    const { listing } = getGitView();
    if (listing) return listing.children.get(directory) ?? new Set();
    const entries = [...readDirectory(directory).values()];
    const kept = entries.filter((entry) => !findIgnoreRule(joinPath(directory, entry.name), entry.isDirectory()));
    return new Set(kept.map(({ name }) => name));
  });

  const getKind = memoize((path: string): 'file' | 'symlink' | 'directory' | undefined => {
    const [stats, record] = [getStats(path), getRecord(path)];
    if (stats?.isDirectory() || record?.mode === 'submodule') return 'directory';
    // With `core.symlinks=false`, a link is checked out as a file that holds its target on a single line.
    if (stats?.isFile() && record?.mode === 'symlink') return readBytes(path).includes('\n') ? 'file' : 'symlink';
    if (stats) return stats.isSymbolicLink() ? 'symlink' : 'file';
    if (record) return record.isSkipWorktree ? record.mode : undefined;
    return [...listNames(path)].some((name) => getKind(joinPath(path, name))) ? 'directory' : undefined;
  });

  function readBytes(path: string): Buffer {
    const sparse = getStats(path) ? undefined : getGitView().readSparse?.(path);
    return sparse ?? readFileSync(join(realRoot, path));
  }

  const resolvedPaths = new Map<string, string | undefined>([['.', '.']]);
  /** Returns `path` with its symlinks resolved, or undefined if it does not exist. */
  function resolvePath(path: string): string | undefined {
    if (resolvedPaths.has(path)) return resolvedPaths.get(path);
    // This provisional entry ends the recursion in a symlink loop.
    resolvedPaths.set(path, undefined);
    const [parent, name] = [resolvePath(posix.dirname(path)), posix.basename(path)];
    if (!parent || name === '.git' || name === 'node_modules' || !listNames(parent).has(name)) return undefined;
    const entryPath = joinPath(parent, name);
    const kind = getKind(entryPath);
    resolvedPaths.set(path, kind === 'symlink' ? resolveLink(entryPath) : kind && entryPath);
    return resolvedPaths.get(path);
  }

  function resolveLink(path: string): string | undefined {
    const link = join(realRoot, path);
    const target = getStats(path)?.isSymbolicLink() ? readlinkSync(link) : readBytes(path).toString();
    return resolvePath(relative(realRoot, resolve(link, '..', target)).replaceAll(sep, '/') || '.');
  }

  return {
    root,
    hasPath: (path) => path !== '.' && resolvePath(path) !== undefined,
    listEntries: memoize((dir: string) => {
      const real = resolvePath(dir);
      if (!real) return [];
      return [...listNames(real)].sort().flatMap((name) => {
        const path = joinPath(dir, name);
        return resolvePath(path) ? [{ name, path, isDirectory: getKind(joinPath(real, name)) === 'directory' }] : [];
      });
    }),
    readText: memoize((path: string) => {
      const real = resolvePath(path);
      if (!real || getKind(real) !== 'file') return undefined;
      if (getStats(real)) return readTextFile(join(realRoot, real), path);
      const bytes = readBytes(real);
      checkSize(bytes.length, path);
      return decodeText(bytes, path);
    }),
    isIgnored: (path, isDirectory) => findIgnoreRule(path, isDirectory) !== undefined,
    findIgnoreRule,
    getIndexEntry(path) {
      const record = getRecord(path);
      return record && { mode: record.mode, isSparse: record.isSkipWorktree && !getStats(path) };
    },
    listTrackedPaths: () => [...(getGitView().listing?.index.keys() ?? [])],
    listGitPaths: () => getGitView().listing?.paths,
    listGitDirectories() {
      const { listing } = getGitView();
      return listing && [...listing.children.keys()];
    },
  };
}
