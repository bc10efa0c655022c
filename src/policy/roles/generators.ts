import type { SimpleCommand } from '../../shell/simple-command.ts';
import { type CommandTable, matchesCommandTable } from '../command-patterns.ts';
import { readSmallFile } from '../file-system.ts';
import { normalizePath, resolvePathArgument } from '../path-resolution.ts';
import { listAncestorsToRoot } from '../tasks/project-files.ts';
import type { ToolCall } from '../tool-call.ts';

// biome-ignore format: table
const TEST_GENERATORS: CommandTable = [
  { programs: ['artisan', 'console'], patterns: ['make:test', 'make:factory', 'pest:test', 'dusk:make'] },
  { programs: ['rails'], patterns: [
    ['g', 'rspec:*'], ['generate', 'rspec:*'], ['g', '*_test'], ['generate', '*_test'],
  ] },
];

const DART_OUTPUT_IGNORE_PATTERN = /^(\*\*\/)?\*\.g\.dart\s*$/m;

/** Returns whether `command` is a framework generator that creates only tests or test factories. */
export function isTestGenerator(command: SimpleCommand): boolean {
  return matchesCommandTable(TEST_GENERATORS, command, 'strict');
}

/** Returns whether the command is Dart's `build_runner build` and git ignores its output, which is then not source. */
export function generatesIgnoredCode({ program, argv, dirAsWritten }: SimpleCommand, call: ToolCall): boolean {
  if (program !== 'build_runner' || argv[1] !== 'build') return false;
  const workingDirectory = resolvePathArgument('.', dirAsWritten, call);
  if (!workingDirectory) return false;
  return listAncestorsToRoot(workingDirectory, normalizePath(call.root)).some((directory) =>
    DART_OUTPUT_IGNORE_PATTERN.test(readSmallFile(`${directory}/.gitignore`)),
  );
}
