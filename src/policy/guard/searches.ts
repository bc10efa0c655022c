import { type ParsedArguments, parseArguments } from '../../shell/arguments.ts';
import type { SimpleCommand } from '../../shell/simple-command.ts';
import { readDirectoryEntries, readSmallFile } from '../file-system.ts';
import { matchesGlob } from '../glob.ts';
import { GREP_OPTIONS_WITH_VALUES, splitScriptsAndFiles } from '../operands.ts';
import { resolvePathArgument } from '../path-resolution.ts';
import type { ToolCall } from '../tool-call.ts';

/** The maximum number of directories that are listed, breadth-first. Secret files are usually near the root. */
const MAX_DIRECTORY_COUNT = 48;
const SKIPPED_DIRECTORIES = ['.git', 'node_modules'];
// These limits bound the time that an agent's regular expression can spend backtracking.
const MAX_QUANTIFIER_COUNT = 3;
const MAX_LINE_LENGTH = 120;
const QUANTIFIED_GROUP_PATTERN = /\)[*+{]/;

/**
 * Returns the name of a secret file from which the recursive search `command` would print a line. Recursive searches
 * are routine, so the search pattern is tested against the content of each file for which `isSecret` is true.
 */
export function findSecretInSearch(
  command: SimpleCommand,
  call: ToolCall,
  isSecret: (path: string) => boolean,
): string | undefined {
  const { program, argv, dirAsWritten } = command;
  const args = parseArguments(argv.slice(1), GREP_OPTIONS_WITH_VALUES);
  const globs = args.getValues(['-g', '--glob']);
  const hasIncludeFilter = args.hasOption(['--include', '-t', '--type']) || globs.some((glob) => glob[0] !== '!');
  if (hasIncludeFilter || !searchesIgnoredFiles(program, args)) return undefined;

  const negatedGlobs = globs.map((glob) => glob.slice(1));
  const excludeGlobs = [...args.getValues(['--exclude', '--exclude-dir']), ...negatedGlobs, ...SKIPPED_DIRECTORIES];
  const { scripts, files } = splitScriptsAndFiles(command);
  const expressions = scripts.flatMap((pattern) => compileSearchPattern(pattern, program, args) ?? []);
  const printsLine = (path: string): boolean =>
    args.hasOption(['-v']) || expressions.some((expression) => containsMatchingLine(path, expression));
  const queue = (files.length > 0 ? files : ['.']).flatMap(
    (file) => resolvePathArgument(file, dirAsWritten, call) ?? [],
  );
  for (let index = 0; index < Math.min(queue.length, MAX_DIRECTORY_COUNT); index++) {
    for (const entry of readDirectoryEntries(queue[index] as string)) {
      const path = `${queue[index]}/${entry.name}`;
      if (excludeGlobs.some((glob) => matchesGlob(glob, entry.name))) continue;
      if (entry.isDirectory()) queue.push(path);
      else if (entry.isFile() && isSecret(path) && printsLine(path)) return entry.name;
    }
  }
  return undefined;
}

/** Returns whether the search descends into directories and includes hidden and git-ignored files. */
function searchesIgnoredFiles(program: string, { options, hasOption }: ParsedArguments): boolean {
  if (program.endsWith('grep')) return hasOption(['-r', '-R', '--recursive']);
  const unrestrictedCount = options.filter(([name]) => name === '-u').length;
  if (unrestrictedCount > 1) return true;
  return hasOption(['--hidden', '-.']) && hasOption(['-u', '--no-ignore', '--no-ignore-vcs']);
}

/** Converts the search `pattern` to JavaScript's regular expression syntax. */
function toRegExpSource(pattern: string, program: string, { hasOption }: ParsedArguments): string {
  if (program === 'fgrep' || hasOption(['-F', '--fixed-strings'])) return pattern.replace(/\W/g, '\\$&');
  const source = pattern.replace(/\\[<>]/g, '\\b');
  if (program !== 'grep' || hasOption(['-E', '-P', '--extended-regexp', '--perl-regexp'])) return source;
  // In a POSIX basic regular expression, these characters are operators only if they are escaped.
  return source.replace(/(\\?)([|(){}+?])/g, (_match, backslash, operator) => (backslash ? operator : `\\${operator}`));
}

/** Compiles the search `pattern`. Returns undefined if it is invalid or could backtrack excessively. */
function compileSearchPattern(pattern: string, program: string, args: ParsedArguments): RegExp | undefined {
  const source = toRegExpSource(pattern, program, args);
  const quantifierCount = source.match(/[*+]/g)?.length ?? 0;
  if (QUANTIFIED_GROUP_PATTERN.test(source) || quantifierCount > MAX_QUANTIFIER_COUNT) return undefined;
  const flags = args.hasOption(['-i', '--ignore-case']) ? 'i' : '';
  try {
    return new RegExp(args.hasOption(['-w']) ? `\\b(?:${source})\\b` : source, flags);
  } catch {
    return undefined;
  }
}

function containsMatchingLine(path: string, expression: RegExp): boolean {
  const lines = readSmallFile(path).split('\n');
  return lines.some((line) => line !== '' && expression.test(line.slice(0, MAX_LINE_LENGTH)));
}
