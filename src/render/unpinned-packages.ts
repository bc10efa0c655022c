// Generated text must not make anyone fetch a package by an unpinned name, since anyone may publish under that name.
import { posix } from 'node:path';
import type { DetectedCommand, DetectionResult } from '../detect/detection-result.ts';
import { getEntriesAt } from '../formats/document.ts';
import { parseShellCommands } from '../shell/parse.ts';
import { unwrapLauncher } from '../tools/launchers.ts';
import { inspectRootTools } from './enforcement/linters/root-tools.ts';
import type { RenderInput } from './input.ts';

/** These launchers prefer an installed package. The value is the option that stops them from fetching a missing one. */
const LOCAL_FIRST_LAUNCHERS: Readonly<Record<string, string>> = {
  npx: '--no-install',
  bunx: '--no-install',
  'bun x': '--no-install',
  'npm exec': '--no',
};
const FETCHING_LAUNCHERS = ['pnpx', 'pnpm dlx', 'yarn dlx', 'uvx', 'uv tool run', 'pipx run'];
const PACKAGE_OPTIONS = ['--package', '--from', '--spec'];
const NO_FETCH_OPTIONS = ['--no', '--no-install', '--offline'];
const PINNED_VERSION_PATTERN = /.(@|==)v?\d/;

/** Executables whose package has another name. A missing entry only adds a redundant `--no-install`. */
const PACKAGE_BY_EXECUTABLE: Readonly<Record<string, string>> = {
  tsc: 'typescript',
  ng: '@angular/cli',
  vp: 'vite-plus',
  playwright: '@playwright/test',
  biome: '@biomejs/biome',
  eleventy: '@11ty/eleventy',
};

/** Returns `run` with fetching disabled, or undefined if it can't run without fetching an unpinned package. */
function disableFetching(run: string, isDeclared: (name: string) => boolean): string | undefined {
  let result = run;
  for (const { argv, text } of parseShellCommands(run)) {
    const launcher = [...Object.keys(LOCAL_FIRST_LAUNCHERS), ...FETCHING_LAUNCHERS].find((name) =>
      name.split(' ').every((word, index) => argv[index] === word),
    );
    const launchedArgv = unwrapLauncher(argv);
    if (!launcher || !launchedArgv) continue;
    const options = argv.slice(0, -launchedArgv.length).flatMap((option) => option.split(/(?<=^--\w+)=/));
    const noFetchOption = LOCAL_FIRST_LAUNCHERS[launcher];
    const namedPackage = options.find(
      (_, index) => PACKAGE_OPTIONS.includes(`${options[index - 1]}`) || (noFetchOption && options[index - 1] === '-p'),
    );
    const name = namedPackage ?? `${launchedArgv[0]}`;
    if (PINNED_VERSION_PATTERN.test(name) || options.some((option) => NO_FETCH_OPTIONS.includes(option))) continue;
    if (noFetchOption && isDeclared(name)) continue;
    // `--yes` or a tag such as `@latest` shows that the package is not expected to be installed.
    if (!noFetchOption || /.@/.test(name) || options.includes('-y') || options.includes('--yes')) return undefined;
    result = result.replace(text, () => text.replace(`${launcher} `, `${launcher} ${noFetchOption} `));
  }
  return result;
}

/** Returns `input.detection` without commands that fetch an unpinned package. Commands that the user set are kept. */
export function removeUnpinnedFetches(input: RenderInput): { detection: DetectionResult; warnings: string[] } {
  const { readJson } = inspectRootTools(input);
  const isDeclaredFor = (directory: string, name: string): boolean => {
    const manifest = readJson(posix.join(directory, 'package.json'));
    const isDeclared = ['dependencies', 'devDependencies', 'optionalDependencies']
      .flatMap((field) => getEntriesAt(manifest, [field]))
      .some(([dependency]) => dependency === name || dependency === PACKAGE_BY_EXECUTABLE[name]);
    return isDeclared || (directory !== '.' && isDeclaredFor(posix.dirname(directory), name));
  };
  const warnings: string[] = [];
  const commands = Object.entries(input.detection.commands).map(([kind, list]) => [
    kind,
    list.flatMap((command): DetectedCommand[] => {
      // `testOne` is derived from the test command, so its source does not show who wrote it.
      if (command.source.kind === 'user' && (kind !== 'testOne' || input.answers.commands.testOne)) return [command];
      const run = disableFetching(command.run, (name) => isDeclaredFor(command.dir, name));
      if (run !== undefined) return [{ ...command, run }];
      warnings.push(
        `"${command.run}" (${command.source.file}) fetches an unpinned package, so agents are not told to run it. Pin its version, or set commands.${kind}.`,
      );
      return [];
    }),
  ]);
  return { detection: { ...input.detection, commands: Object.fromEntries(commands) }, warnings };
}
