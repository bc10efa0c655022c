import { InputError } from '../../../base/input-error.ts';
import { getEntriesAt, getStringAt } from '../../../formats/document.ts';
import { parseJson } from '../../../formats/json.ts';
import { GitError } from '../../../repo/git.ts';
import type { DirectoryEntry } from '../../../repo/git-visible-files.ts';
import { parseShellCommands } from '../../../shell/parse.ts';
import type { RenderInput } from '../../input.ts';

/** Queries about the tools that run from the project root. No other tool reaches the generated files. */
export interface RootTools {
  /** Returns the first file at the root whose name matches `namePattern`. */
  findFile(namePattern: RegExp): string | undefined;
  /** Lists the root files that match `namePattern`, and all files in the root directories that match it. */
  listFilesUnder(namePattern: RegExp): string[];
  /** Returns an empty string if `path` is missing or unreadable. Detection reports unreadable files. */
  readText(path: string): string;
  readJson(path: string): unknown;
  /** Returns the version range of the project's dependency on the npm package `name`. */
  getVersionRange(name: string): string | undefined;
  /** Returns the major version at the start of that range. */
  getMajorVersion(name: string): number | undefined;
  /** Returns whether a command of the project runs `tool`, or its config was detected. */
  usesTool(tool: string): boolean;
  /** Returns the arguments of each invocation of `program` in the package scripts and the Makefile. */
  getScriptArguments(program: string): string[][];
}

function ignoreInputError<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError && !(error instanceof GitError)) return undefined;
    throw error;
  }
}

export function inspectRootTools({ repo, detection }: RenderInput): RootTools {
  const readText = (path: string): string => ignoreInputError(() => repo.readText(path)) ?? '';
  const readJson = (path: string): unknown =>
    readText(path) ? ignoreInputError(() => parseJson(readText(path), path, { comments: true }).value) : undefined;
  const manifest = readJson('package.json');
  const getVersionRange = (name: string): string | undefined =>
    getStringAt(manifest, ['devDependencies', name]) ?? getStringAt(manifest, ['dependencies', name]);
  const recipes = readText('Makefile').match(/(?<=^\t[@-]?)[^@-].*/gm) ?? [];
  const scripts = [...getEntriesAt(manifest, ['scripts']).map(([, line]) => line), ...recipes];
  const listFiles = ({ path, isDirectory }: DirectoryEntry): string[] =>
    isDirectory ? repo.listEntries(path).flatMap(listFiles) : [path];
  const commands = scripts.flatMap((line) => (typeof line === 'string' ? parseShellCommands(line) : []));
  const getScriptArguments = (program: string): string[][] =>
    commands.flatMap(({ argv }) => (argv.includes(program) ? [argv.slice(argv.indexOf(program) + 1)] : []));
  const detectedTools = [...detection.formatters, ...detection.linters]
    .filter(({ dir }) => dir === '.')
    .map(({ name }) => name);
  const executedTools = Object.values(detection.commands).flatMap((detectedCommands) =>
    detectedCommands.flatMap(({ dir, tools }) => (dir === '.' ? tools : [])),
  );
  return {
    findFile: (namePattern) =>
      repo.listEntries('.').find((entry) => !entry.isDirectory && namePattern.test(entry.name))?.name,
    listFilesUnder: (namePattern) =>
      repo.listEntries('.').flatMap((entry) => (namePattern.test(entry.name) ? listFiles(entry) : [])),
    readText,
    readJson,
    getVersionRange,
    getMajorVersion(name) {
      const digits = /^\W*(\d+)/.exec(getVersionRange(name) ?? '')?.[1];
      return digits ? Number(digits) : undefined;
    },
    usesTool: (tool) =>
      [...detectedTools, ...executedTools].some((name) => name.split(' ')[0] === tool) ||
      getScriptArguments(tool).length > 0,
    getScriptArguments,
  };
}
