import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { memoize } from '../base/memoize.ts';
import { findGitRoot, runGit } from './git.ts';

const MAX_TEXT_MB = 16;
/** Larger than `MAX_TEXT_MB`, because a journal contains two versions of several files. */
const MAX_CONTENT_MB = 256;
const MAX_LINK_HOPS = 32;
const MAX_LINK_BYTES = 4096;

/** The exact content of the files that a plan may change. Unlike `GitVisibleFiles`, it includes ignored files. */
export interface WorkingTree {
  readonly root: string;
  /** Returns the project path with symlinks resolved. Throws an `InputError` if it is outside `root` or in `.git`. */
  resolvePath(path: string): string;
  exists(path: string): boolean;
  /** Returns false if `path` resolves to a location outside the project. */
  isInside(path: string): boolean;
  readBytes(path: string): Buffer | undefined;
  /** Returns a string for UTF-8 content, and otherwise the bytes. */
  readContent(path: string): string | Buffer | undefined;
  /** Returns the text with its BOM and line endings. Throws an `InputError` unless it is UTF-8. */
  readText(path: string): string | undefined;
  /** Lists the entry names in `dir`, sorted. */
  listNames(dir: string): string[];
  /** Lists the regular files below `dir`, without following symlinks. */
  listFilesRecursively(dir: string): string[];
}

/**
 * The target of the symbolic link at `path`, or undefined for anything else. With `core.symlinks=false`, git checks a
 * link out as a regular file that holds the target without a line break, and only the index says that it is a link.
 */
function readLinkTarget(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return readlinkSync(path);
  if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_LINK_BYTES) return undefined;
  const target = readFileSync(path, 'utf8');
  if (target.includes('\n') || !findGitRoot(dirname(path)) || path.split(sep).some(isGitDirectoryName))
    return undefined;
  const entry = runGit(dirname(path), ['ls-files', '--stage', '--', `:(literal)${basename(path)}`]);
  return entry.startsWith('120000 ') ? target : undefined;
}

/** Resolves symlinks like `realpath`, but accepts a missing final component or a dangling link. */
function followLinks(path: string, cache: Map<string, string>, hops = 0): string {
  const found = cache.get(path);
  if (found) return found;
  const parent = dirname(path);
  if (parent === path) return path;
  if (hops > MAX_LINK_HOPS) throw new Error('its symbolic links form a loop');
  const realParent = followLinks(parent, cache, hops);
  const unresolved = realParent === parent ? path : join(realParent, basename(path));
  const target = readLinkTarget(unresolved);
  const realPath =
    target === undefined ? unresolved : followLinks(resolve(dirname(unresolved), target), cache, hops + 1);
  cache.set(path, realPath);
  return realPath;
}

export function resolveRealPath(dir: string): string {
  return statSync(dir, { throwIfNoEntry: false }) ? realpathSync(dir) : followLinks(resolve(dir), new Map());
}

/** Runs `action`, and converts a system error to an `InputError` that names `file`. */
function withFileErrors<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(code === 'ENOTDIR' ? 'a parent path component is not a directory (ENOTDIR)' : message, {
      file,
    });
  }
}

function readLimitedFile(file: string, limitMb: number): Buffer | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error('expected a regular file, but found a directory or a device');
  if (stats && stats.size > limitMb * 2 ** 20) throw new Error(`larger than the limit of ${limitMb} MB`);
  return stats && readFileSync(file);
}

/** Decodes `bytes` if they are UTF-8. NUL bytes indicate UTF-16, which can otherwise be valid UTF-8. */
export function decodeIfUtf8<Bytes extends Buffer | undefined>(readBytes: Bytes): string | Bytes {
  return readBytes && isUtf8(readBytes) && !readBytes.includes(0) ? readBytes.toString() : readBytes;
}

/** Matches `.git` and the aliases that macOS and Windows file systems resolve to it. */
function isGitDirectoryName(name: string): boolean {
  return /^(\.git[. ]*(:.*)?|git~1)$/i.test(name);
}

/** Opens the tree at `directory`. Reads are cached, so a plan is computed from one consistent state. */
export function openWorkingTree(directory: string): WorkingTree {
  const root = resolveRealPath(directory);
  const links = new Map([[root, root]]);
  const contents = new Map<string, Buffer | undefined>();

  const resolveSegments = memoize((path: string): string[] =>
    withFileErrors(path, () => {
      const realPath = followLinks(resolve(root, path), links);
      return relative(root, realPath).split(sep);
    }),
  );
  const isInside = (parts: readonly string[]): boolean => parts[0] !== '..' && !isAbsolute(parts.join(sep));

  const resolvePath = memoize((path: string): string => {
    const parts = resolveSegments(path);
    const location = !isInside(parts) ? 'outside the project' : parts.some(isGitDirectoryName) && 'into .git';
    if (location) throw new InputError(`leads ${location}, where Plumbline never writes`, { file: path });
    return parts.join('/');
  });

  function readBytes(path: string, limitMb = MAX_CONTENT_MB): Buffer | undefined {
    const realPath = resolvePath(path);
    const content = contents.has(realPath)
      ? contents.get(realPath)
      : withFileErrors(path, () => readLimitedFile(`${root}/${realPath}`, limitMb));
    contents.set(realPath, content);
    return content;
  }

  function readText(path: string): string | undefined {
    const content = decodeIfUtf8(readBytes(path, MAX_TEXT_MB));
    if (typeof content !== 'object') return content;
    throw new InputError('not UTF-8 text, so rewriting it could damage it. Save it as UTF-8 and run again.', {
      file: path,
    });
  }

  const toAbsolute = (path: string): string => resolve(root, resolveSegments(path).join(sep));
  const getStats = (path: string): Stats | undefined =>
    withFileErrors(path, () => statSync(toAbsolute(path), { throwIfNoEntry: false }));
  function listFilesRecursively(dir: string): string[] {
    const entries = getStats(dir)?.isDirectory() ? readdirSync(toAbsolute(dir), { withFileTypes: true }) : [];
    return entries.flatMap((entry) =>
      entry.isDirectory()
        ? listFilesRecursively(`${dir}/${entry.name}`)
        : entry.isFile()
          ? [`${dir}/${entry.name}`]
          : [],
    );
  }

  return {
    root,
    listFilesRecursively,
    resolvePath,
    exists: (path) => getStats(path) !== undefined,
    isInside: (path) => isInside(resolveSegments(path)),
    readBytes: (path) => readBytes(path),
    readContent: (path) => decodeIfUtf8(readBytes(path)),
    readText,
    listNames: (dir) =>
      getStats(dir)?.isDirectory() ? withFileErrors(dir, () => readdirSync(toAbsolute(dir)).sort()) : [],
  };
}
