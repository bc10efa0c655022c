import { findConflictMarker } from '../../plan/conflict-markers.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, type Findings } from '../finding.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';

export const FILE_RULES = defineRules({
  'file-unreadable': defineWarning(
    'A file could not be checked: it is over 2 MB, is not UTF-8 text, nests too deeply or cannot be opened.',
    'Shorten it, save it as UTF-8, or repair its link or permissions.',
  ),
  'conflict-marker': defineError(
    'A file contains the markers of an unresolved merge conflict.',
    'Resolve the conflict. In generated text, running Plumbline with `--yes` does that.',
  ),
});

/**
 * Runs `checks`, and reports an exception as a finding for `file` so that the other files are still checked. Deep
 * nesting or a cyclic YAML alias can overflow the stack.
 */
export function* catchCheckErrors<Result>(file: string, checks: Findings<Result>): Findings<Result | undefined> {
  try {
    return yield* checks;
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    yield createFinding(FILE_RULES['file-unreadable'], { file, line: 1 }, `Not fully checked: ${reason}.`);
    return undefined;
  }
}

/** Reports conflict markers in the files that `project` has read, and the files that it failed to read. */
export function* checkFileContents(project: DoctorContext): Findings {
  for (const [file, text] of project.texts) {
    const line = findConflictMarker(file, text);
    if (line !== undefined)
      yield createFinding(FILE_RULES['conflict-marker'], { file, line }, 'A merge conflict starts here.');
  }
  for (const [file, reason] of project.unreadable)
    yield createFinding(FILE_RULES['file-unreadable'], { file, line: 1 }, `Not checked: it is ${reason}.`);
}
