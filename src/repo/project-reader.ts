// The hooks bundle this file, so it must not depend on git or on the XML parser.
import { InputError } from '../base/input-error.ts';
import { memoize } from '../base/memoize.ts';
import { getPositionAt, type KeyPath, type ParsedDocument } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { parseToml } from '../formats/toml.ts';
import { parseYaml } from '../formats/yaml.ts';
import type { GitVisibleFiles } from './git-visible-files.ts';

/** YAML is parsed about twenty times more slowly than the other formats. */
const MAX_YAML_TEXT = 256 * 1024;

export interface LazySourceLocation {
  readonly file: string;
  /** Computes the 1-based line. Only the locations of the selected commands are ever computed. */
  getLine(): number;
}

export interface Manifest {
  readonly file: string;
  readonly value: unknown;
  getLocation(...path: KeyPath): LazySourceLocation;
}

type FileSource = Pick<GitVisibleFiles, 'hasPath' | 'listEntries' | 'readText'>;

/** Cached access to text and data files. A file that is invalid or too large adds a warning and reads as undefined. */
export interface ProjectReader extends Omit<FileSource, 'readText'> {
  readonly warnings: Set<string>;
  /** Returns the text with `\n` line endings. */
  readText(path: string): string | undefined;
  readJson(path: string): Manifest | undefined;
  readYaml(path: string): Manifest | undefined;
  readToml(path: string): Manifest | undefined;
  /** Returns a cached reader for another format, with the same error handling. */
  createFormatReader<Value>(parse: (text: string, file: string) => Value): (path: string) => Value | undefined;
  /** Returns the path of the first of `names` that exists in `directory`. */
  findFirst(directory: string, names: readonly string[]): string | undefined;
  /** Returns the path of the first entry of `directory` whose name matches `pattern`. */
  findByName(directory: string, pattern: RegExp): string | undefined;
  /** Returns the location of the first match of `pattern`. Meant for formats that have no parser. */
  searchFile(path: string | undefined, pattern: RegExp): LazySourceLocation | undefined;
}

export function createLocation(file: string, line = 1): LazySourceLocation {
  return { file, getLine: () => line };
}

/** Caches the result of `read` by `key`, for the lifetime of each reader. */
export function memoizePerReader<Value, Reader extends ProjectReader = ProjectReader>(
  read: (files: Reader, key: string) => Value,
): (files: Reader, key: string) => Value {
  const caches = new WeakMap<Reader, (key: string) => Value>();
  return (files, key) => {
    const cache = caches.get(files) ?? memoize((missingKey: string) => read(files, missingKey));
    caches.set(files, cache);
    return cache(key);
  };
}

function parseYamlWithinLimit(text: string, file: string): ParsedDocument {
  if (text.length > MAX_YAML_TEXT) throw new InputError('larger than the limit of 256 KB for YAML', { file });
  return parseYaml(text, file);
}

/** Creates a reader over `source`. An error for which `isFatalError` is true is rethrown; others become warnings. */
export function createProjectReader(
  source: FileSource,
  isFatalError: (error: unknown) => boolean = (): boolean => false,
): ProjectReader {
  const warnings = new Set<string>();
  function readOrWarn<Value>(file: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (isFatalError(error)) throw error;
      // A permission error or a stack overflow in a parser makes a file as unusable as a syntax error does.
      const { message } = error instanceof InputError ? error : new InputError((error as Error).message, { file });
      warnings.add(`${message}; detection skipped this file`);
      return undefined;
    }
  }
  const readText = memoize((path: string) => readOrWarn(path, () => source.readText(path)?.replace(/\r\n?/g, '\n')));
  const createFormatReader: ProjectReader['createFormatReader'] = (parse) =>
    memoize((path: string) => {
      const text = readText(path);
      return text === undefined ? undefined : readOrWarn(path, () => parse(text, path));
    });
  const createDataReader = (parse: (text: string, file: string) => ParsedDocument): ProjectReader['readJson'] =>
    createFormatReader((text, file) => {
      const { value, getLine } = parse(text, file);
      return { file, value, getLocation: (...path: KeyPath) => ({ file, getLine: () => getLine(path) }) };
    });
  return {
    hasPath: source.hasPath,
    listEntries: source.listEntries,
    warnings,
    readText,
    createFormatReader,
    readJson: createDataReader((text, file) => parseJson(text, file, { comments: true })),
    readYaml: createDataReader(parseYamlWithinLimit),
    readToml: createDataReader(parseToml),
    findFirst: (directory, names) =>
      names.map((name) => (directory === '.' ? name : `${directory}/${name}`)).find(source.hasPath),
    findByName: (directory, pattern) => source.listEntries(directory).find((entry) => pattern.test(entry.name))?.path,
    searchFile(file, pattern) {
      const text = (file && readText(file)) || '';
      const offset = text.search(pattern);
      return file && offset >= 0 ? { file, getLine: () => getPositionAt(text, offset).line } : undefined;
    },
  };
}
