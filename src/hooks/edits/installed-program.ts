import type { SpawnSyncReturns } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { listAncestors, toProjectPath } from '../../base/paths.ts';
import { getTool } from '../../tools/registry.ts';
import { readText, spawnProgram } from '../system.ts';

/** The paths are absolute. */
interface ProgramOptions {
  readonly root: string;
  /** The directory from which the search for the program ascends to `root`. */
  readonly dir: string;
  /** The working directory. The default is `dir`. */
  readonly cwd?: string;
  readonly input?: string;
  /** The npm package that provides the program. The default comes from the tool's record. */
  readonly packageName?: string;
}

const BIN_DIRECTORIES = ['node_modules/.bin', '.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts', 'vendor/bin'];

/** Lists the absolute paths of `dir` and of its ancestors up to `root`, nearest first. */
export function listDirectoriesUpTo(root: string, dir: string): string[] {
  return listAncestors(toProjectPath(root, dir) ?? '.').map((directory) => join(root, directory));
}

/**
 * Returns the argv that runs the `bin` script of an npm package with Node.js. On Windows, npm installs `.cmd` shims,
 * which need a shell, and a shell would interpret special characters in the file name.
 */
function resolvePackageScript(
  program: string,
  packageName: string,
  directories: readonly string[],
): string[] | undefined {
  const packageDirectory = directories
    .map((directory) => join(directory, 'node_modules', packageName))
    .find(existsSync);
  if (!packageDirectory) return undefined;
  const { bin } = JSON.parse(readText(join(packageDirectory, 'package.json')));
  return [process.execPath, join(packageDirectory, typeof bin === 'string' ? bin : bin[program])];
}

/** Returns the argv that starts `program`, searching the project first and then, if the tool allows it, PATH. */
function resolveProgram(program: string, { root, dir, packageName }: ProgramOptions): string[] | undefined {
  const tool = getTool(program);
  const projectDirectories = listDirectoriesUpTo(root, dir);
  const binDirectories = projectDirectories.flatMap((directory) => BIN_DIRECTORIES.map((bin) => join(directory, bin)));
  const pathDirectories = tool?.requiresLocalInstall
    ? []
    : (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const fileName = process.platform === 'win32' ? `${program}.exe` : program;
  const executable = [...binDirectories, ...pathDirectories]
    .map((directory) => join(directory, fileName))
    .find(existsSync);
  if (executable) return [executable];
  return resolvePackageScript(program, packageName ?? tool?.packages?.[0] ?? program, [
    ...projectDirectories,
    ...pathDirectories,
  ]);
}

/** Runs an installed program without a shell. Returns undefined if the program is not installed. */
export function runInstalledProgram(
  [program = '', ...args]: readonly string[],
  options: ProgramOptions,
): SpawnSyncReturns<string> | undefined {
  const [executable, ...leadingArgs] = resolveProgram(program, options) ?? [];
  if (!executable) return undefined;
  const { dir, cwd = dir, input } = options;
  const result = spawnProgram(executable, [...leadingArgs, ...args], {
    cwd,
    input,
    env: { ...process.env, NO_COLOR: '1' },
  });
  if (result.error) throw result.error;
  return result;
}
