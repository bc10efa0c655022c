// A project path is relative to the project root, uses forward slashes, and is `.` for the root itself.
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';

/** Converts a native `path` to a project path. Returns undefined if it is outside `root`. */
export function toProjectPath(root: string, path: string): string | undefined {
  const relativePath = relative(root, resolve(root, path));
  const isOutside = isAbsolute(relativePath) || relativePath.split(sep)[0] === '..';
  return isOutside ? undefined : relativePath.replaceAll(sep, '/') || '.';
}

/** Returns whether the project path `path` equals `directory` or is below it. */
export function containsPath(directory: string, path: string): boolean {
  return directory === '.' || path === directory || path.startsWith(`${directory}/`);
}

/** Resolves `path` against `directory`, without a trailing slash. An absolute `path` stays absolute. */
export function joinPath(directory: string, path: string): string {
  return posix.join(path.startsWith('/') ? '/' : directory, path).replace(/(?<=.)\/$/, '');
}

/** Returns `path` relative to `directory`, which must contain it. */
export function getRelativePath(directory: string, path: string): string {
  return directory === '.' ? path : path.slice(directory.length + 1) || '.';
}

/** Lists `directory` and its ancestors, nearest first. Pass `node:path`'s `dirname` for a native path. */
export function listAncestors(directory: string, getParent = posix.dirname): string[] {
  const parent = getParent(directory);
  return parent === directory ? [directory] : [directory, ...listAncestors(parent, getParent)];
}
