import { type ParsedArguments, parseArguments } from '../shell/arguments.ts';
import type { TaskCall } from './task-runner.ts';

/** Parses the arguments of `argv` up to `--`, and returns those after it as `forwardedArguments`. */
export function splitArguments(
  argv: readonly string[],
  optionsWithValues: readonly string[] = [],
): ParsedArguments & { readonly forwardedArguments: readonly string[] } {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  return { ...parseArguments(argv.slice(1, end), optionsWithValues), forwardedArguments: argv.slice(end + 1) };
}

/** Removes the `NAME=value` operands. */
export function removeAssignments(operands: readonly string[]): string[] {
  return operands.filter((operand) => !operand.includes('='));
}

/** Returns whether `args` has no `NAME=value` operand and no option other than `allowedOptions`. */
export function hasOnlyOptions(args: ParsedArguments, allowedOptions: readonly string[]): boolean {
  const hasAssignment = args.operands.some((operand) => operand.includes('='));
  return !hasAssignment && args.options.every(([name]) => allowedOptions.includes(name));
}

export interface SubcommandSyntax {
  /** The subcommands that run a task, such as `run`. */
  readonly runSubcommands: readonly string[];
  /** If set, `PROGRAM NAME` runs a task too, unless `NAME` is one of these. */
  readonly builtInCommands?: readonly string[];
  /** The options whose value is the working directory. */
  readonly directoryOptions?: readonly string[];
  /** True if the run subcommand also starts any program, as `pdm run pytest` does. */
  readonly runsPrograms?: boolean;
}

/** Parses `PROGRAM [options] SUBCOMMAND [options] NAME [arguments]`. */
export function parseSubcommandCall(argv: readonly string[], syntax: SubcommandSyntax): TaskCall | undefined {
  const { runSubcommands, builtInCommands, directoryOptions = [], runsPrograms = false } = syntax;
  const programArguments = parseArguments(argv.slice(1), directoryOptions, true);
  const hasSubcommand = runSubcommands.includes(programArguments.operands[0] ?? '');
  const taskArguments = hasSubcommand
    ? parseArguments(programArguments.operands.slice(1), directoryOptions, true)
    : programArguments;
  const [name, ...args] = taskArguments.operands;
  if (!name) return undefined;
  if (!hasSubcommand && (builtInCommands?.includes(name) ?? true)) return undefined;
  return {
    names: [name],
    args: args.filter((argument) => argument !== '--'),
    dir: programArguments.getValues(directoryOptions)[0] ?? taskArguments.getValues(directoryOptions)[0],
    allowsUnknownTask: runsPrograms || !hasSubcommand,
    isFullyResolved: programArguments.options.length === 0 && taskArguments.options.length === 0,
  };
}
