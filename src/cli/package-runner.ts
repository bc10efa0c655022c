import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, delimiter, join, relative, sep } from 'node:path';
import { name as PACKAGE_NAME, version } from '../../package.json';
import { getStringAt } from '../formats/document.ts';
import { quoteWord } from '../shell/quote.ts';

/** Each package manager's commands: `local` runs an installed binary and never downloads; `remote` fetches a package. */
const RUNNERS: Readonly<Record<string, { readonly local: string; readonly remote: string }>> = {
  npm: { local: 'npx --no-install', remote: 'npx' },
  pnpm: { local: 'pnpm exec', remote: 'pnpm dlx' },
  yarn: { local: 'yarn run', remote: 'yarn dlx' },
  bun: { local: 'bun run', remote: 'bunx' },
};

/** Restores the flags before a `--`, which Yarn 1 drops (even `--dry-run`), from its `npm_config_argv` variable. */
function recoverYarnArguments(args: readonly string[]): readonly string[] {
  if (!process.env.npm_config_user_agent?.startsWith('yarn/1.')) return args;
  const { original = [] } = JSON.parse(process.env.npm_config_argv ?? '{}') as { original?: string[] };
  const nameIndex = original.findIndex((argument) => /^(create-)?plumbline$/.test(argument));
  const separatorIndex = original.indexOf('--');
  if (nameIndex < 0 || separatorIndex < nameIndex) return args;
  // A project script of that name can add further arguments, so only the missing ones are restored.
  const leadingArgs = original.slice(nameIndex + 1, separatorIndex);
  const firstFlagIndex = leadingArgs.findIndex((argument) => argument.startsWith('-'));
  const trailingCount = original.length - separatorIndex - 1;
  return firstFlagIndex < 0
    ? args
    : args.toSpliced(args.length - trailingCount, 0, ...leadingArgs.slice(firstFlagIndex));
}

/** Returns the arguments as typed, without the `--` that npm needs and that pnpm, Yarn and Bun pass on. */
export function normalizeArguments(args: readonly string[]): string[] {
  return recoverYarnArguments(args).filter((argument) => argument !== '--');
}

/** Reads the version range, URL or path of the dependency on this package from `directory`'s package.json. */
function readDependencySpec(directory: string): string | undefined {
  try {
    const manifest: unknown = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
    return (
      getStringAt(manifest, ['dependencies', PACKAGE_NAME]) ?? getStringAt(manifest, ['devDependencies', PACKAGE_NAME])
    );
  } catch {
    // A global installation has no such manifest.
    return undefined;
  }
}

/** Returns the package manager command that reruns this same package, or undefined if there is none. */
function findRunnerCommand(scriptPath: string): string | undefined {
  const runner = RUNNERS[process.env.npm_config_user_agent?.split('/')[0] ?? ''];
  const modulesIndex = scriptPath.indexOf(`${sep}node_modules${sep}`);
  if (!runner || modulesIndex < 0) return undefined;
  // Yarn 2 and later run packages from an archive in a cache.
  const installRoot = process.env.PROJECT_CWD ?? scriptPath.slice(0, modulesIndex);
  const spec = readDependencySpec(installRoot);
  if (spec === undefined) return undefined;
  if (`${process.cwd()}${sep}`.startsWith(installRoot + sep)) return `${runner.local} plumbline`;
  const isFromRegistry = !/[:/\\]/.test(spec.replace(/^npm:/, ''));
  if (isFromRegistry) return `${runner.remote} ${PACKAGE_NAME}@${version}`;
  // Only `yarn dlx` deletes its copy on exit.
  return runner === RUNNERS.yarn ? `${runner.remote} ${quoteWord(`${PACKAGE_NAME}@${spec}`)}` : undefined;
}

/**
 * Returns whether `plumbline` is on the PATH of the user's shell. Package managers add `node_modules/.bin` directories
 * for one run only, so those are skipped. Yarn adds other directories too, so its PATH is not used at all.
 */
function isOnUserPath(): boolean {
  if (process.env.npm_config_user_agent?.startsWith('yarn/')) return false;
  const directories = (process.env.PATH ?? '').split(delimiter).filter((directory) => basename(directory) !== '.bin');
  return directories.some((directory) => existsSync(join(directory, 'plumbline')));
}

/** Returns the shorter of `absolutePath` and its path relative to the working directory, with forward slashes. */
export function toShortestPath(absolutePath: string): string {
  const relativePath = relative('.', absolutePath) || '.';
  return (relativePath.length < absolutePath.length ? relativePath : absolutePath).replaceAll(sep, '/');
}

/** Returns a command that runs this program again from the user's shell. */
export function getPlumblineCommand(): string {
  const scriptPath = process.argv[1] ?? '';
  const runnerCommand = findRunnerCommand(scriptPath);
  if (runnerCommand) return runnerCommand;
  return isOnUserPath() ? 'plumbline' : `node ${quoteWord(toShortestPath(realpathSync(scriptPath)))}`;
}

/** Replaces the leading `plumbline` of `commandLine` with a command that the user can run. */
export function toRunnableCommand(commandLine: string): string {
  return commandLine.replace(/^plumbline/, getPlumblineCommand);
}

/** Formats a command's `usage` line for the end of an error message. */
export function formatUsageHint(usage: string): string {
  return `Usage: ${toRunnableCommand(usage)}`;
}
