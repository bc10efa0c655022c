import { getLauncher, getTool, TOOLS } from './registry.ts';
import type { Launcher } from './tool.ts';

/** The longest launcher names, such as `uv tool run`, have this many arguments. */
const MAX_LAUNCHER_NAME_LENGTH = 3;
const PACKAGE_VERSION_PATTERN = /(?<=[^/])@[^/]*$/;
const DIRECTORY_PATTERN = /^.*[\\/]/;
const EXECUTABLE_EXTENSION_PATTERN = /\.(exe|cmd|bat|phar)$/;
/** Matches an option, a toolchain selector such as `+nightly`, or a variable assignment. */
const LAUNCHER_ARGUMENT_PATTERN = /^[-+]|^\w+=/;
const VERSIONED_EXECUTABLE_PATTERNS = TOOLS.flatMap((tool) => tool.versionSuffixPattern ?? []);

/**
 * Normalizes an executable: `./vendor/bin/phpunit`, `@biomejs/biome@2` and `py` become `phpunit`, `biome` and `python`.
 */
export function getToolName(executable: string): string {
  const fileName = executable.replace(PACKAGE_VERSION_PATTERN, '').replace(DIRECTORY_PATTERN, '');
  const suffixPattern = [EXECUTABLE_EXTENSION_PATTERN, ...VERSIONED_EXECUTABLE_PATTERNS].find((pattern) =>
    pattern.test(fileName),
  );
  const name = suffixPattern ? fileName.replace(suffixPattern, '') : fileName;
  return getTool(name)?.name ?? name;
}

/** Returns the command that follows the launcher's own options and operands in `args`. */
function findLaunchedCommand(launcher: Launcher, args: readonly string[]): readonly string[] | undefined {
  let index = launcher.operandCount ?? 0;
  while (LAUNCHER_ARGUMENT_PATTERN.test(args[index] ?? '')) {
    const argument = args[index] as string;
    if (argument === launcher.inlineCodeOption) return undefined;
    index += launcher.optionsWithValues?.includes(argument) ? 2 : 1;
  }
  const [program, ...programArgs] = args.slice(index);
  return program === undefined ? undefined : [launcher.executableNames?.get(program) ?? program, ...programArgs];
}

/** Returns the command that a launcher such as `npx` or `uv run` starts, or undefined if `argv` launches none. */
export function unwrapLauncher(argv: readonly string[]): readonly string[] | undefined {
  const program = getToolName(argv[0] ?? '');
  for (let length = 1; length <= MAX_LAUNCHER_NAME_LENGTH; length++) {
    const launcher = getLauncher([program, ...argv.slice(1, length)].join(' '));
    if (!launcher) continue;
    const args = argv.slice(length);
    return launcher.unwrapCommand ? launcher.unwrapCommand(args) : findLaunchedCommand(launcher, args);
  }
  return undefined;
}
