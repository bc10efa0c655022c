import { parseArguments } from '../shell/arguments.ts';
import { quoteWord } from '../shell/quote.ts';
import { describeTool } from '../tools/describe-tool.ts';
import { unwrapLauncher } from '../tools/launchers.ts';

const CONTAINER_PROGRAMS = ['docker', 'docker-compose', 'podman'];
const CONTAINER_OPTIONS_WITH_VALUES = [
  '-v',
  '--volume',
  '-e',
  '--env',
  '-w',
  '--workdir',
  '-u',
  '--user',
  '-p',
  '--name',
  '--network',
  '--env-file',
  '--platform',
  '--entrypoint',
];
/** Their `exec` subcommand runs a command in every package of a workspace. */
const WORKSPACE_EXEC_PROGRAMS = ['melos', 'lerna'];
/** These package managers start an installed program by its name alone. */
const IMPLICIT_LAUNCHERS = ['pnpm', 'yarn', 'bun'];
const WORKSPACE_TOOLS = ['turbo', 'nx', 'lerna'];
const INTERPRETER_LAUNCHERS = ['python', 'php'];
/** Matches the environment in `hatch run ENV:COMMAND`. */
const HATCH_ENVIRONMENT_PATTERN = /^[\w.-]+:/;

export type InnerCommand =
  | { readonly argv: readonly string[]; readonly dir?: string | undefined }
  /** A shell line that runs in a container or in every package of a workspace. */
  | { readonly line: string; readonly inContainer: boolean };

function getContainerCommand(argv: readonly string[]): InnerCommand | undefined {
  const subcommandIndex = argv.findIndex((argument) => argument === 'run' || argument === 'exec');
  if (subcommandIndex < 0) return undefined;
  const { operands } = parseArguments(argv.slice(subcommandIndex + 1), CONTAINER_OPTIONS_WITH_VALUES, true);
  const [image = '', ...command] = operands;
  // Without a command, the image's entry point runs. The placeholder makes it count as an unknown program.
  const innerArgv = command.length > 0 ? command : [`${image}-entry`];
  return { line: innerArgv.map(quoteWord).join(' '), inContainer: true };
}

function getWorkspaceExecCommand(argv: readonly string[]): InnerCommand {
  const start = argv.includes('--')
    ? argv.indexOf('--') + 1
    : argv.findIndex((argument, index) => index > 1 && !argument.startsWith('-'));
  return { line: start < 0 ? '' : argv.slice(start).join(' '), inContainer: false };
}

/** Returns the command that a launcher, a container or a workspace tool's `exec` starts. */
export function getInnerCommand(program: string, argv: readonly string[]): InnerCommand | undefined {
  if (CONTAINER_PROGRAMS.includes(program)) return getContainerCommand(argv);
  if (WORKSPACE_EXEC_PROGRAMS.includes(program) && argv[1] === 'exec') return getWorkspaceExecCommand(argv);
  const [innerProgram, ...args] = unwrapLauncher(argv) ?? [];
  if (innerProgram === undefined) {
    const startsWorkspaceTool = IMPLICIT_LAUNCHERS.includes(program) && WORKSPACE_TOOLS.includes(argv[1] ?? '');
    return startsWorkspaceTool ? { argv: argv.slice(1) } : undefined;
  }
  const runsProjectScript = INTERPRETER_LAUNCHERS.includes(program) && !argv.includes('-m') && !describeTool(argv);
  if (runsProjectScript) return undefined;
  return {
    argv: [program === 'hatch' ? innerProgram.replace(HATCH_ENVIRONMENT_PATTERN, '') : innerProgram, ...args],
    dir: program === 'uv' ? parseArguments(argv, ['--directory']).getValues(['--directory'])[0] : undefined,
  };
}
