// Helpers for tasks that are defined in a programming language. Such a task is never fully resolved.
import { getPositionAt } from '../formats/document.ts';
import type { LazySourceLocation, ProjectReader } from '../repo/project-reader.ts';
import { UNKNOWN_PROGRAM } from './task-runner.ts';

const STRING_LITERAL_PATTERN = /"([^"\n]*)"|'([^'\n]*)'/g;
/** Matches a first argument such as `goexe,`, a variable that holds the path of the Go command. */
const GO_VARIABLE_PATTERN = /^[ \t]*go\w*,/i;

export interface SourceDefinition {
  readonly match: RegExpExecArray;
  /** The text between this match and the next one. */
  readonly body: string;
  readonly location: LazySourceLocation;
}

export function listStringLiterals(code: string): string[] {
  return [...code.matchAll(STRING_LITERAL_PATTERN)].map((match) => match[1] ?? match[2] ?? '');
}

/** Splits `file` into one definition for each match of the global `headerPattern`. */
export function listDefinitions(files: ProjectReader, file: string, headerPattern: RegExp): SourceDefinition[] {
  const text = files.readText(file) ?? '';
  return [...text.matchAll(headerPattern)].map((match, index, matches) => ({
    match,
    body: text.slice(match.index + match[0].length, matches[index + 1]?.index),
    location: { file, getLine: () => getPositionAt(text, match.index).line },
  }));
}

/** Extracts the commands of calls such as `session.run("pytest", "-q")`. `callPattern` captures the argument list. */
export function extractCommands(body: string, callPattern: RegExp): string[] {
  const lines = [...body.matchAll(callPattern)].map(([, argumentList = '']) => {
    const prefix = GO_VARIABLE_PATTERN.test(argumentList) ? 'go ' : '';
    return prefix + listStringLiterals(argumentList).join(' ');
  });
  return lines.length > 0 ? lines : [UNKNOWN_PROGRAM];
}
