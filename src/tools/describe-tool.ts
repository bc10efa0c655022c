import {
  CHECK_OPTIONS,
  matchesAny,
  RUN_ONCE_OPTIONS,
  SNAPSHOT_UPDATE_OPTIONS,
  WATCH_OPTION_PATTERN,
  WRITE_OPTIONS,
} from './common-options.ts';
import { getToolName, unwrapLauncher } from './launchers.ts';
import { getCommand, getTool, getTraits } from './registry.ts';
import type { CommandMatch, GoalSyntax, Matcher, ToolCapability } from './tool.ts';

export type { ToolCapability };

/** What a known command does with the arguments that it is given. */
export interface ToolUse {
  /** The program and the subcommand that determines its capabilities: `vitest`, `go test`, `ruff format`, `gradle`. */
  readonly name: string;
  readonly stack: string;
  /** These depend on the arguments: `prettier --check` has `formatCheck`, and `prettier --write` has `format`. */
  readonly capabilities: readonly ToolCapability[];
  readonly changesSource: boolean;
  /** True if the command does not exit by itself, at least in a terminal. */
  readonly isLongRunning: boolean;
  /** The arguments that are not part of `name`. */
  readonly args: readonly string[];
}

const MAX_LAUNCHER_DEPTH = 8;
const MAX_SUBCOMMAND_COUNT = 2;
/** Matches an option, or a toolchain selector such as `+nightly`. */
const OPTION_PATTERN = /^[-+]/;

/** Options that make a test runner do something other than run the tests. */
const TEST_MODE_OPTIONS: readonly { readonly option: Matcher; readonly capability: ToolCapability }[] = [
  { option: /^--?bench(=|$)/, capability: 'bench' },
  { option: /^--typecheck\.only/, capability: 'typecheck' },
  { option: '--no-run', capability: 'build' },
];

function hasArgument(
  args: readonly string[],
  matchers: readonly Matcher[],
  toolMatchers?: readonly Matcher[],
): boolean {
  return args.some((argument) => matchesAny(matchers, argument) || matchesAny(toolMatchers, argument));
}

function matchGoals(name: string, syntax: GoalSyntax, args: readonly string[]): CommandMatch | undefined {
  const { rules, optionsWithValues, modulePrefixPattern, skipTestsPattern } = syntax;
  const goals = args
    .filter((argument, index) => !argument.startsWith('-') && !optionsWithValues.includes(args[index - 1] ?? ''))
    .map((goal) => (modulePrefixPattern ? goal.replace(modulePrefixPattern, '') : goal));
  const capabilities = new Set(
    goals.flatMap((goal) => rules.find(({ pattern }) => pattern.test(goal))?.capabilities ?? []),
  );
  if (skipTestsPattern?.test(args.join(' '))) capabilities.delete('test');
  return capabilities.size > 0 ? { name, capabilities: [...capabilities], args } : undefined;
}

/** Returns the known command with the longest name that `program` and the leading operands of `args` form. */
function matchSubcommands(program: string, args: readonly string[]): CommandMatch | undefined {
  const operands = args.filter((argument) => !OPTION_PATTERN.test(argument));
  for (let count = Math.min(MAX_SUBCOMMAND_COUNT, operands.length); count >= 0; count--) {
    const subcommands = operands.slice(0, count);
    const name = [program, ...subcommands].join(' ');
    const command = getCommand(name);
    if (!command) continue;
    const remainingArgs = [...args];
    for (const subcommand of subcommands) remainingArgs.splice(remainingArgs.indexOf(subcommand), 1);
    return { name, capabilities: [command.capability], args: remainingArgs };
  }
  return undefined;
}

function matchCommand([executable = '', ...args]: readonly string[]): CommandMatch | undefined {
  const program = getToolName(executable);
  const tool = getTool(program);
  if (tool?.goals) return matchGoals(program, tool.goals, args);
  return tool?.matchCommand?.(args) ?? matchSubcommands(program, args);
}

/** Applies the check, write and watch options in `args` to the default capabilities of a command. */
function describeCommand({ name, args, capabilities: defaultCapabilities }: CommandMatch): ToolUse {
  const traits = getTraits(name);
  const hasCheckOption = hasArgument(args, CHECK_OPTIONS, traits.checkOptions);
  const hasWriteOption = hasArgument(args, WRITE_OPTIONS, traits.writeOptions);
  const capabilities = defaultCapabilities.flatMap((capability): ToolCapability[] => {
    if (capability === 'format' && hasCheckOption) return ['formatCheck'];
    if (capability === 'formatCheck' && hasWriteOption) return ['format'];
    if (capability === 'update' && hasCheckOption) return ['audit'];
    if (capability === 'lint' && hasWriteOption && traits.formatsWhenFixing) return ['lint', 'format'];
    if (capability !== 'test') return [capability];
    return [TEST_MODE_OPTIONS.find(({ option }) => hasArgument(args, [option]))?.capability ?? 'test'];
  });
  const runsTests = capabilities.includes('test') || capabilities.includes('e2e');
  const updatesSnapshots = runsTests && hasArgument(args, SNAPSHOT_UPDATE_OPTIONS);
  const writesByDefault = capabilities.includes('format') || capabilities.includes('update');
  const hasWatchOption = hasArgument(args, [WATCH_OPTION_PATTERN], traits.watchOptions);
  const watchesByDefault = !!traits.watchesByDefault && !hasArgument(args, RUN_ONCE_OPTIONS);
  return {
    name,
    stack: (getCommand(name) ?? getTool(name))?.commandStack ?? name,
    capabilities,
    args,
    changesSource: hasWriteOption || updatesSnapshots || writesByDefault,
    isLongRunning: capabilities.includes('dev') || hasWatchOption || watchesByDefault,
  };
}

/**
 * Describes what a development tool does with `argv`, after unwrapping launchers. Returns undefined for any other
 * program.
 */
export function describeTool(argv: readonly string[]): ToolUse | undefined {
  if (argv.includes('--version') || argv.includes('--help')) return undefined;
  let command = argv;
  for (let depth = 0; depth < MAX_LAUNCHER_DEPTH; depth++) {
    const launchedCommand = unwrapLauncher(command);
    const match = launchedCommand ? undefined : matchCommand(command);
    if (match) return describeCommand(match);
    if (!launchedCommand && !getTool(command[0] ?? '')?.runsInstalledExecutables) break;
    command = launchedCommand ?? command.slice(1);
  }
  return undefined;
}
