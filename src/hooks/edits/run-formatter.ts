import type { FormatCommand } from '../../tools/tool.ts';
import { readText } from '../system.ts';
import { runBlack, runPrettier, runRustfmt } from './formatter-adapters.ts';
import { type FormatterRun, formatFileInPlace, listUnreadIgnoreFiles } from './formatter-run.ts';

const ADAPTERS: Readonly<Record<NonNullable<FormatCommand['adapter']>, (run: FormatterRun) => void>> = {
  prettier: runPrettier,
  black: runBlack,
  rustfmt: runRustfmt,
};

/** Formats the edited file, unless the project's own run of the formatter might skip it. */
export function runFormatter(run: FormatterRun): void {
  const { adapter, generatedFilePattern } = run.command;
  if (generatedFilePattern?.test(readText(run.file))) return;
  if (adapter) ADAPTERS[adapter](run);
  else if (listUnreadIgnoreFiles(run).length === 0) formatFileInPlace(run);
}
