import { openWorkingTree } from '../../repo/working-tree.ts';
import { planUndo } from '../../setup/undo.ts';
import { type CliCommand, EXIT_CODES, WRITE_OPTIONS } from '../command.ts';
import { executePlan } from '../execute-plan.ts';
import { formatRetainedFileNotes } from '../output/preview.ts';
import { prepareWritableRoot } from '../project-root.ts';

export const command: CliCommand = {
  usage: 'plumbline undo [dir] [flags]',
  maxPositionals: 1,
  options: WRITE_OPTIONS,
  examples: ['plumbline undo', 'plumbline undo --dry-run'],
  async run(invocation) {
    const workingTree = openWorkingTree(await prepareWritableRoot(invocation.positionals[0], invocation));
    const plan = planUndo(workingTree);
    const exitCode = await executePlan(plan, invocation, {
      isUndoable: false,
      confirmLabel: 'Undo',
      notes: formatRetainedFileNotes(plan),
      noChangesMessage: plan.isJournalDamaged
        ? 'Nothing can be undone.'
        : 'Nothing to undo: no run is recorded in this clone. The "remove" command needs no record.',
    });
    return plan.isJournalDamaged && exitCode === EXIT_CODES.success ? EXIT_CODES.failure : exitCode;
  },
};
