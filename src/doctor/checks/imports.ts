import { posix } from 'node:path';
import { type InstructionImport, MAX_IMPORT_HOPS } from '../../clients/claude/imports.ts';
import { type DoctorContext, isMissingPath } from '../context.ts';
import { getFirstSegment } from '../file-reader.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import type { InstructionFile } from '../instruction-files.ts';
import { defineError, defineRules } from '../rule.ts';
import { isHypothetical, isPlaceholder } from '../text-heuristics.ts';
import { LINK_RULES } from './links.ts';

export const IMPORT_RULES = defineRules({
  'import-missing': defineError(
    'An `@import` names a file that does not exist.',
    'Correct the path, which is relative to the importing file, or remove the import.',
  ),
  'import-too-deep': defineError(
    'An `@import` is more than four imports away from its entry file, and is not followed.',
    'Import the file earlier in the chain.',
  ),
});

const RELATIVE_PATH_PATTERN = /^\.\.?\/[\w./ -]+$/;
const DOCUMENT_EXTENSION_PATTERN = /\.(mdc?|mdx|txt)$/;
const FILE_EXTENSION_PATTERN = /\.\w+$/;

/** Returns whether `target` is a file path rather than a user handle, a decorator or a scoped package name. */
function isFileImport(project: DoctorContext, { target, isInCodeSpan }: InstructionImport): boolean {
  if (isInCodeSpan || isPlaceholder(target)) return false;
  if (RELATIVE_PATH_PATTERN.test(target) || DOCUMENT_EXTENSION_PATTERN.test(target) || target === 'package.json')
    return true;
  const startsInExistingDirectory = target.includes('/') && project.getStats(getFirstSegment(target)) !== undefined;
  return startsInExistingDirectory && FILE_EXTENSION_PATTERN.test(target);
}

export function* checkImports(
  project: DoctorContext,
  { path: file, text, imports, hopCount }: InstructionFile,
  loadedPaths: ReadonlySet<string>,
): Findings {
  const lines = text.split('\n');
  for (const instructionImport of imports) {
    const { target, path, line } = instructionImport;
    if (path === undefined || !isFileImport(project, instructionImport)) continue;
    if (isMissingPath(project, path)) {
      const hint = project.getStats(target)
        ? ` From this file, it is @${posix.relative(posix.dirname(file), target)}.`
        : '';
      const rule = isHypothetical(lines[line - 1] ?? '')
        ? LINK_RULES['reference-doubtful']
        : IMPORT_RULES['import-missing'];
      yield createFinding(rule, { file, line }, `${quoteExcerpt(path)} does not exist, so nothing is imported.${hint}`);
    } else if (hopCount === MAX_IMPORT_HOPS && !loadedPaths.has(path) && project.getStats(path)?.isFile()) {
      const message = `${quoteExcerpt(path)} is import number ${hopCount + 1} in a chain, and is not loaded.`;
      yield createFinding(IMPORT_RULES['import-too-deep'], { file, line }, message);
    }
  }
}
