import { isAbsolute, posix } from 'node:path';
import { listAncestors } from '../base/paths.ts';
import { EncodingError } from '../formats/decode.ts';
import { parseXml, type XmlDocument } from '../formats/xml.ts';
import { GitError } from './git.ts';
import type { GitVisibleFiles } from './git-visible-files.ts';
import { createProjectReader, memoizePerReader, type ProjectReader } from './project-reader.ts';

export { createLocation, type LazySourceLocation, type Manifest } from './project-reader.ts';

const MAX_SUMMARIZED_PATHS = 3;

/** The `ProjectReader` of detection and doctor, which sees only the files that are visible to git. */
export interface ManifestReader extends ProjectReader, Omit<GitVisibleFiles, keyof ProjectReader> {
  /** Returns whether a build, an install or a submodule update may create `path`. */
  mayExistLocally(path: string, isDirectory?: boolean): boolean;
  readXml(path: string): XmlDocument | undefined;
}

export function isInSubmodule(repo: GitVisibleFiles, path: string): boolean {
  return listAncestors(posix.dirname(path)).some((directory) => repo.getIndexEntry(directory)?.mode === 'submodule');
}

/** Returns whether a `.gitignore` ignores `path`. Personal ignore rules must not change the team's detection result. */
function isIgnoredInEveryClone(repo: GitVisibleFiles, path: string, isDirectory?: boolean): boolean {
  const file = repo.findIgnoreRule(path, isDirectory)?.file;
  return file !== undefined && !isAbsolute(file) && posix.basename(file) === '.gitignore';
}

/** Formats the first few `paths` and the count of the rest, for a warning. */
export function summarizePaths(paths: readonly string[]): string {
  const omittedCount = paths.length - MAX_SUMMARIZED_PATHS;
  return paths.slice(0, MAX_SUMMARIZED_PATHS).join(', ') + (omittedCount > 0 ? ` and ${omittedCount} more` : '');
}

/** Caches the result of `read` by `key`, for the lifetime of each `ManifestReader`. */
export function memoizePerProject<Value>(
  read: (files: ManifestReader, key: string) => Value,
): (files: ManifestReader, key: string) => Value {
  return memoizePerReader(read);
}

export function createManifestReader(repo: GitVisibleFiles): ManifestReader {
  /** Reads `path` despite invalid bytes. Commands are nearly always ASCII, so such bytes are usually in comments. */
  function readLossyText(path: string): string | undefined {
    try {
      return repo.readText(path);
    } catch (error) {
      if (!(error instanceof EncodingError)) throw error;
      reader.warnings.add(`${error.message}; detection skipped any command with an invalid byte`);
      return error.lossyText;
    }
  }
  const reader = createProjectReader({ ...repo, readText: readLossyText }, (error) => error instanceof GitError);
  return {
    ...repo,
    ...reader,
    mayExistLocally: (path, isDirectory) => isInSubmodule(repo, path) || isIgnoredInEveryClone(repo, path, isDirectory),
    readXml: reader.createFormatReader(parseXml),
  };
}
