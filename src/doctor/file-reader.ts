/** Read access to files by project path. */
export interface FileReader {
  /** Returns undefined if `path` is missing or is a directory. */
  readText(path: string): string | undefined;
  /** Returns the entry names of `directory`, or an empty array if it is missing or is not a directory. */
  listNames(directory: string): readonly string[];
}

/** Bounds the traversal of directories that link to each other. */
const DEFAULT_MAX_DEPTH = 8;

export function joinChildPath(directory: string, name: string): string {
  return directory === '.' ? name : `${directory}/${name}`;
}

export function getFirstSegment(path: string): string {
  return path.split('/')[0] ?? '';
}

/** Returns the sorted paths of the `.md` files in `directory` and in up to `maxDepth` levels of subdirectories. */
export function listMarkdownFiles(
  files: Pick<FileReader, 'listNames'>,
  directory: string,
  maxDepth = DEFAULT_MAX_DEPTH,
): string[] {
  return files
    .listNames(directory)
    .toSorted()
    .flatMap((name) => {
      const path = joinChildPath(directory, name);
      if (name.endsWith('.md')) return [path];
      return maxDepth > 0 && name !== 'node_modules' ? listMarkdownFiles(files, path, maxDepth - 1) : [];
    });
}
