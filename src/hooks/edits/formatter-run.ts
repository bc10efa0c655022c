import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FormatCommand } from '../../tools/tool.ts';
import { readText } from '../system.ts';
import { listDirectoriesUpTo, runInstalledProgram } from './installed-program.ts';

/** One run of a formatter on one file. The paths are absolute. */
export interface FormatterRun {
  readonly command: FormatCommand;
  /** The options that the project passes to the formatter. */
  readonly args: readonly string[];
  readonly root: string;
  /** The subproject in which the formatter is installed. */
  readonly dir: string;
  readonly cwd: string;
  /** The file or directory that the project passes to the formatter. It is or contains `file`. */
  readonly operand: string;
  readonly file: string;
}

/** Lists the files called `name` in the ancestor directories of the edited file, nearest first. */
export function listAncestorFiles({ root, file }: FormatterRun, name: string): string[] {
  return listDirectoriesUpTo(root, dirname(file))
    .map((directory) => join(directory, name))
    .filter(existsSync);
}

/** Lists the ignore files that apply to the edited file but that the formatter does not read from its `cwd`. */
export function listUnreadIgnoreFiles(run: FormatterRun): string[] {
  const { ignoreFile } = run.command;
  return ignoreFile ? listAncestorFiles(run, ignoreFile).filter((file) => dirname(file) !== run.cwd) : [];
}

function listConditionalOptions(run: FormatterRun): string[] {
  if (!run.command.conditionalOption) return [];
  const { option, configFile, pattern } = run.command.conditionalOption;
  return listAncestorFiles(run, configFile).some((file) => pattern.test(readText(file))) ? [option] : [];
}

/** Runs the formatter with the edited file as its operand. */
export function formatFileInPlace(run: FormatterRun): void {
  runInstalledProgram([...run.command.argv, ...run.args, ...listConditionalOptions(run), run.file], run);
}
