import { posix } from 'node:path';
import { ignoreInputError } from '../../base/ignore-input-error.ts';
import { HOOK_DIRECTORY, STATE_DIRECTORY } from '../../base/project-paths.ts';
import { findBlock } from '../../plan/merge-block.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, type Findings } from '../finding.ts';
import type { InstructionFile } from '../instruction-files.ts';
import { defineRules, defineWarning } from '../rule.ts';

export const BLOCK_RULES = defineRules({
  'set-up-missing': defineWarning(
    "The instructions contain Plumbline's block, but Plumbline's other files are missing.",
    'Have whoever set the project up commit `.claude/`, which git may be ignoring. Or delete the block, and run Plumbline for a new set-up.',
  ),
});

/** Returns the first line of the managed block. A block without a section only imports, and counts as absent. */
function findManagedBlockLine({ path, text }: InstructionFile): number | undefined {
  const lines = text.split('\n');
  // `findBlock` throws for unbalanced markers, which set-up reports.
  const block = ignoreInputError(() => findBlock(lines, path));
  const hasSection = block && lines.slice(block.begin, block.end).some((line) => line.startsWith('## '));
  return hasSection ? block.begin + 1 : undefined;
}

/** Reports a managed block in a project without Plumbline's other files, as in a clone where `.claude` is ignored. */
export function* checkManagedBlock(project: DoctorContext, files: readonly InstructionFile[]): Findings {
  if (project.getStats(STATE_DIRECTORY) || project.getStats(HOOK_DIRECTORY)) return;
  for (const file of files.filter(({ path }) => ['.', '.claude'].includes(posix.dirname(path)))) {
    const line = findManagedBlockLine(file);
    if (line === undefined) continue;
    const cause = project.isIgnored(STATE_DIRECTORY) ? ' Git ignores them.' : '';
    const message = `Plumbline wrote this block, but its config and hooks are missing, and possibly the agents and rules that it names.${cause}`;
    yield createFinding(BLOCK_RULES['set-up-missing'], { file: file.path, line }, message);
    return;
  }
}
