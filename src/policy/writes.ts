import { posix } from 'node:path';
import { parseArguments } from '../shell/arguments.ts';
import type { SimpleCommand } from '../shell/simple-command.ts';
import { receivesExtraArguments } from '../shell/wrappers.ts';
import { parseGitCommand } from './git-command.ts';
import { getFindGlobs, getPipedPaths, parseTransferOperands, splitScriptsAndFiles } from './operands.ts';

/** The placeholder of `find -exec` and `xargs -I`, which represents paths that are unknown until run time. */
export const UNKNOWN_PATH = '{}';

export const CURL_OUTPUT_OPTIONS: readonly string[] = ['-o', '--output', '-D', '--dump-header', '-c', '--cookie-jar'];
const OUTPUT_OPTIONS = new Map([
  ['curl', CURL_OUTPUT_OPTIONS],
  ['sort', ['-o', '--output']],
  ['wget', ['-O', '--output-document']],
]);

/** Programs that change every file operand. */
const OPERAND_WRITERS = new Set(['rm', 'rmdir', 'unlink', 'shred', 'tee', 'sponge', 'rimraf', 'trash']);
const FILE_CREATORS = new Set(['touch', 'mkdir', 'truncate']);
const PERMISSION_PROGRAMS = new Set(['chmod', 'chown', 'chgrp']);
const PERMISSION_OPTIONS = new Set(['-R', '-v', '-f']);
const TRANSFER_PROGRAMS = new Set(['cp', 'mv', 'ln', 'install', 'rsync']);
const STREAM_EDITORS = new Set(['sed', 'gsed', 'yq', 'awk', 'gawk']);

/** Matches a device or a process substitution, which is a redirection target that changes no file. */
const STREAM_TARGET_PATTERN = /^(\/dev\/(null|std\w+|tty|fd\/\d)|nul|>\(.*)$/is;
/** Matches a destination that is a directory by its syntax alone: `a/`, `.`, `..`, `~` or `.claude`. */
const DIRECTORY_DESTINATION_PATTERN = /(^|\/)(\.{0,2}|\.claude|~)$/;
const PERL_IN_PLACE_OPTION_PATTERN = /^-[\dnplaw]*i/;

/** Returns the files that the output redirections of a command write. */
export function getRedirectTargets({ redirects }: SimpleCommand): string[] {
  return redirects
    .filter(({ direction, target }) => direction === 'write' && !STREAM_TARGET_PATTERN.test(target))
    .map(({ target }) => target);
}

/** Returns whether the `value` of an output option is a file, instead of standard output or the null device. */
export function isOutputFile(value: string): boolean {
  return value !== '-' && value !== '/dev/null';
}

/**
 * Returns the paths that a file utility creates, changes or removes, with `UNKNOWN_PATH` for those that it receives
 * at run time. Returns undefined if `command` is not a known file utility.
 */
export function listFilesChanged(command: SimpleCommand): string[] | undefined {
  const targets = listTargetArguments(command);
  if (!targets) return undefined;
  const pipedPaths = getPipedPaths(command);
  if (pipedPaths.length > 0) return [...targets.filter((target) => target !== UNKNOWN_PATH), ...pipedPaths];
  return receivesExtraArguments(command) ? [...targets, UNKNOWN_PATH] : [...targets];
}

function listTargetArguments(command: SimpleCommand): readonly string[] | undefined {
  const { program } = command;
  const args = command.argv.slice(1);
  if (OPERAND_WRITERS.has(program)) return parseArguments(args).operands;
  if (FILE_CREATORS.has(program)) return parseArguments(args, ['-m', '-d', '-t', '-r', '-s']).operands;
  // A mode such as `-x` looks like an option, so these arguments are not parsed with getopt rules.
  if (PERMISSION_PROGRAMS.has(program)) return args.filter((argument) => !PERMISSION_OPTIONS.has(argument)).slice(1);
  if (TRANSFER_PROGRAMS.has(program)) return listTransferTargets(command);
  if (program === 'git') return listGitTargets(command);
  if (program === 'dd') return args.flatMap((argument) => (argument.startsWith('of=') ? argument.slice(3) : []));
  if (program === 'find') return args.includes('-delete') ? getFindGlobs(command) : undefined;
  if (STREAM_EDITORS.has(program)) {
    const isInPlace = parseArguments(args, ['-e', '-F', '-v', '-I']).hasOption(['-i', '--in-place', '--inplace']);
    return isInPlace ? splitScriptsAndFiles(command).files : undefined;
  }
  if (program === 'perl' || program === 'ruby') {
    const otherArgs = args.filter((argument) => !PERL_IN_PLACE_OPTION_PATTERN.test(argument));
    return otherArgs.length < args.length ? parseArguments(otherArgs).operands.slice(1) : undefined;
  }
  const outputOptions = OUTPUT_OPTIONS.get(program) ?? [];
  const outputFiles = parseArguments(args, outputOptions).getValues(outputOptions).filter(isOutputFile);
  return outputFiles.length > 0 ? outputFiles : undefined;
}

function listTransferTargets(command: SimpleCommand): string[] {
  const { sources, destination = '.' } = parseTransferOperands(command);
  const isDirectory = DIRECTORY_DESTINATION_PATTERN.test(destination) || sources.length > 1;
  const created = isDirectory ? sources.map((source) => `${destination}/${posix.basename(source)}`) : [destination];
  // `mv` removes its sources, and `ln` makes them writable through the link.
  return command.program === 'mv' || command.program === 'ln' ? [...sources, ...created] : created;
}

function listGitTargets({ argv }: SimpleCommand): readonly string[] | undefined {
  const { subcommand, args, directories } = parseGitCommand(argv);
  const changesWorkingTree = (subcommand === 'rm' || subcommand === 'mv') && !args.hasOption(['--cached']);
  return changesWorkingTree && directories.length === 0 ? args.operands : undefined;
}
