import { getProgramName, parseArguments } from './arguments.ts';
import { getWindowsShellScript } from './powershell.ts';
import type { SimpleCommand } from './simple-command.ts';

/** The command-line syntax of a program that runs another command, such as `sudo` or `timeout`. */
interface WrapperSyntax {
  readonly optionsWithValues?: readonly string[];
  /** The number of the wrapper's operands that precede the wrapped command. */
  readonly operandCount?: number;
  /** The subcommand that is required for the program to act as a wrapper. */
  readonly subcommand?: string;
  /** Options that prevent unwrapping, because the wrapper then runs nothing or has an effect of its own. */
  readonly nonWrappingOptions?: readonly string[];
  /** Options whose value is the working directory of the wrapped command. */
  readonly directoryOptions?: readonly string[];
  /** Options whose value is a shell script. */
  readonly scriptOptions?: readonly string[];
  /** Options whose value is a file that contains arguments. */
  readonly argumentFileOptions?: readonly string[];
  /** True if the wrapper joins its operands into a shell script. */
  readonly joinsOperands?: boolean;
  /** True for a package launcher, which is unwrapped only if it has one of `scriptOptions`. */
  readonly isLauncher?: boolean;
}

const TIMEOUT_SYNTAX: WrapperSyntax = { optionsWithValues: ['-k', '--kill-after', '-s', '--signal'], operandCount: 1 };

const WRAPPERS = new Map(
  Object.entries<WrapperSyntax>({
    builtin: {},
    busybox: {},
    caffeinate: { optionsWithValues: ['-t', '-w'] },
    chronic: {},
    command: { nonWrappingOptions: ['-v', '-V'] },
    'cross-env': {},
    'cross-env-shell': { joinsOperands: true },
    'dbus-run-session': {},
    direnv: { subcommand: 'exec', operandCount: 1 },
    doas: { optionsWithValues: ['-u', '-C'] },
    dotenv: { optionsWithValues: ['-e', '-v', '-f', '--file'], nonWrappingOptions: ['-p'] },
    dotenvx: { subcommand: 'run', optionsWithValues: ['-e', '--env', '-f', '--env-file'] },
    env: {
      optionsWithValues: ['-u', '--unset'],
      directoryOptions: ['-C', '--chdir'],
      scriptOptions: ['-S', '--split-string'],
    },
    'env-cmd': { optionsWithValues: ['-f', '--file', '-e', '--environments', '-r', '--rc-file'] },
    eval: { joinsOperands: true },
    exec: { optionsWithValues: ['-a'] },
    flock: { optionsWithValues: ['-w', '--timeout', '-E'], operandCount: 1 },
    gtimeout: TIMEOUT_SYNTAX,
    ionice: { optionsWithValues: ['-c', '--class', '-n', '--classdata'] },
    nice: { optionsWithValues: ['-n', '--adjustment'] },
    noglob: {},
    nohup: {},
    npm: {
      subcommand: 'exec',
      optionsWithValues: ['-p', '--package', '-w', '--workspace'],
      scriptOptions: ['-c', '--call'],
      isLauncher: true,
    },
    npx: { optionsWithValues: ['-p', '--package'], scriptOptions: ['-c', '--call'], isLauncher: true },
    parallel: { optionsWithValues: ['-j', '--jobs', '-n', '-N', '-I'] },
    setsid: {},
    stdbuf: { optionsWithValues: ['-i', '-o', '-e'] },
    su: { optionsWithValues: ['-s', '--shell'], scriptOptions: ['-c', '--command'], operandCount: Infinity },
    sudo: {
      optionsWithValues: ['-u', '--user', '-g', '--group', '-h', '-p', '-C', '-R', '-T', '-U'],
      directoryOptions: ['-D', '--chdir'],
      nonWrappingOptions: ['-l', '-e'],
    },
    taskset: { operandCount: 1 },
    time: { optionsWithValues: ['-f', '--format'], nonWrappingOptions: ['-o', '--output'] },
    timeout: TIMEOUT_SYNTAX,
    unbuffer: {},
    watch: { optionsWithValues: ['-n', '--interval'], joinsOperands: true },
    winpty: {},
    wsl: { optionsWithValues: ['-d', '--distribution', '-u', '--user'], directoryOptions: ['--cd'] },
    xargs: {
      optionsWithValues: ['-d', '--delimiter', '-E', '-I', '-J', '-L', '-n', '--max-args', '-P', '--max-procs', '-s'],
      argumentFileOptions: ['-a', '--arg-file'],
    },
    'xvfb-run': { optionsWithValues: ['-e', '-f', '-n', '--server-num', '-p', '-s', '--server-args', '-w'] },
  }),
);

export const POSIX_SHELLS: ReadonlySet<string> = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish']);
export const WINDOWS_SHELLS: ReadonlySet<string> = new Set(['powershell', 'pwsh', 'cmd']);

const FIND_COMMAND_ACTIONS = new Set(['-exec', '-execdir', '-ok', '-okdir']);
const ARGUMENT_APPENDING_WRAPPERS = new Set(['xargs', 'parallel', 'find']);
const DOTENV_SUBCOMMANDS = new Set(['list', 'get', 'set', 'unset']);
const ASSIGNMENT_PATTERN = /^[A-Za-z_]\w*=/;

/** The command that a wrapper runs. If `script` is set, `argv` contains the script's positional parameters. */
export interface WrappedCommand {
  readonly argv: readonly string[];
  readonly script?: string | undefined;
  readonly assignments?: readonly string[];
  readonly directory?: string | undefined;
  readonly argumentFile?: string | undefined;
}

/** Removes the outermost wrapper from `argv`. Returns undefined if there is no wrapper or no wrapped command. */
export function unwrapCommand(argv: readonly string[], input: string | undefined): WrappedCommand | undefined {
  const program = getProgramName(argv[0]);
  if (POSIX_SHELLS.has(program)) return unwrapShell(argv.slice(1), input);
  if (WINDOWS_SHELLS.has(program)) {
    const script = getWindowsShellScript(argv);
    return script === undefined ? undefined : { argv: [], script };
  }
  if (program === 'trap' && argv.length > 2 && argv[1]?.[0] !== '-') return { argv: [], script: argv[1] };
  const syntax = WRAPPERS.get(program);
  if (!syntax || (syntax.subcommand && argv[1] !== syntax.subcommand)) return undefined;
  return parseWrapperArguments(program, argv.slice(syntax.subcommand ? 2 : 1), syntax);
}

function parseWrapperArguments(
  program: string,
  args: readonly string[],
  syntax: WrapperSyntax,
): WrappedCommand | undefined {
  const { optionsWithValues = [], directoryOptions = [], scriptOptions = [], argumentFileOptions = [] } = syntax;
  const { operands, hasOption, getValues } = parseArguments(
    args,
    [...optionsWithValues, ...directoryOptions, ...scriptOptions, ...argumentFileOptions],
    program !== 'su',
  );
  if (hasOption(syntax.nonWrappingOptions ?? []) || (syntax.isLauncher && !hasOption(scriptOptions))) return undefined;

  let words = program === 'dotenv' ? getDotenvCommand(operands) : operands.slice(syntax.operandCount ?? 0);
  if (words[0] === '-' || words[0] === '--') words = words.slice(1);
  const programIndex = program === 'eval' ? 0 : words.findIndex((word) => !ASSIGNMENT_PATTERN.test(word));
  const assignments = programIndex < 0 ? words : words.slice(0, programIndex);
  const argv = words.slice(assignments.length);
  if (program === 'flock' && argv[0] === '-c') return { argv: [], script: argv[1] ?? '' };

  const settings = {
    assignments,
    directory: getValues(directoryOptions)[0],
    argumentFile: getValues(argumentFileOptions)[0],
  };
  const [script] = getValues(scriptOptions);
  if (script !== undefined) return { ...settings, argv: [], script: [script, ...argv].join(' ') };
  if (argv.length === 0) return undefined;
  return syntax.joinsOperands ? { ...settings, argv: [], script: argv.join(' ') } : { ...settings, argv };
}

/** Returns the command in the `operands` of `dotenv`. It follows `--` in Node, `run` in Python, and nothing in Ruby. */
function getDotenvCommand(operands: readonly string[]): readonly string[] {
  if (DOTENV_SUBCOMMANDS.has(operands[0] ?? '')) return [];
  if (operands.includes('--')) return operands.slice(operands.indexOf('--') + 1);
  return operands[0] === 'run' ? operands.slice(1) : operands;
}

function unwrapShell(args: readonly string[], input: string | undefined): WrappedCommand | undefined {
  // A shell also accepts options that start with `+`, such as `+x`.
  const normalizedArgs = args.map((argument) => argument.replace(/^\+(?=[a-z]+$)/, '-'));
  const { operands, hasOption } = parseArguments(normalizedArgs, ['-o', '-O', '--rcfile', '--init-file'], true);
  if (hasOption(['-n'])) return undefined;
  const [firstOperand] = operands;
  if (hasOption(['-c']))
    return firstOperand === undefined ? undefined : { argv: operands.slice(2), script: firstOperand };
  const readsInput = hasOption(['-s']) || firstOperand === undefined || firstOperand === '-';
  return readsInput && input !== undefined ? { argv: operands, script: input } : undefined;
}

/** Returns the `argv` of each `-exec … ;` action in the `find` command `argv`. */
export function parseFindActions(argv: readonly string[]): string[][] {
  const actions: string[][] = [];
  let action: string[] | undefined;
  for (const argument of argv) {
    if (argument === ';' || (argument === '+' && action?.at(-1) === '{}')) action = undefined;
    else if (action) action.push(argument);
    else if (FIND_COMMAND_ACTIONS.has(argument)) {
      action = [];
      actions.push(action);
    }
  }
  return actions;
}

/** Returns whether a wrapper such as `xargs` or `find -exec` adds arguments to the command at run time. */
export function receivesExtraArguments({ wrappers }: Pick<SimpleCommand, 'wrappers'>): boolean {
  return wrappers.some((wrapper) => ARGUMENT_APPENDING_WRAPPERS.has(wrapper));
}
