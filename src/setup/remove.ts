import { CONFIG_FILE, ENTRY_PATH, LEGACY_ENTRY_PATH } from '../base/hook-paths.ts';
import { InputError } from '../base/input-error.ts';
import { CONFIG_PATH, HOOK_DIRECTORY, LOCAL_LOCK_PATH, LOCK_PATH } from '../base/project-paths.ts';
import { readEmptyDirectories } from '../plan/journal.ts';
import { planDeletion, planLocalStateCleanup } from '../plan/local-state.ts';
import { createSkippedChange, type Plan } from '../plan/plan.ts';
import { reconcileFiles } from '../plan/reconcile.ts';
import { openGitVisibleFiles } from '../repo/git-visible-files.ts';
import type { WorkingTree } from '../repo/working-tree.ts';
import { assertCheckedOut } from './checkout.ts';
import { preserveImports } from './preserve-imports.ts';
import { readLockRecords } from './project-state.ts';
import { recoverState } from './recovery/recovery.ts';

export function planRemove(workingTree: WorkingTree): Plan {
  const hasHookEntry = [ENTRY_PATH, LEGACY_ENTRY_PATH].some(workingTree.exists);
  const isInstalled = hasHookEntry && [CONFIG_PATH, `${HOOK_DIRECTORY}/${CONFIG_FILE}`].every(workingTree.exists);
  if (isInstalled && !workingTree.exists(LOCK_PATH)) {
    const fix = 'Restore it from git, or run Plumbline once to write it again.';
    throw new InputError(`missing, so generated content cannot be distinguished from your own. ${fix}`, {
      file: LOCK_PATH,
    });
  }
  const allRecords = [...readLockRecords(workingTree)];
  const locked = new Map(allRecords.filter(([path]) => workingTree.isInside(path)));
  const skipped = allRecords.filter(([path]) => !locked.has(path)).map(([path]) => createSkippedChange(path));
  assertCheckedOut(workingTree, openGitVisibleFiles(workingTree.root), [LOCK_PATH, ...locked.keys()]);
  const recovery = recoverState(workingTree, locked);
  const removals = reconcileFiles(recovery.workingTree, [], recovery.records, () => 'keep').files;
  const lockDeletions = [LOCAL_LOCK_PATH, LOCK_PATH].map((path) => planDeletion(workingTree, path));
  const files = [
    ...preserveImports(recovery.workingTree, recovery.records, removals).map(recovery.toActualChange),
    ...lockDeletions,
  ];
  return {
    root: workingTree.root,
    files: [...files.filter(({ action, note }) => action !== 'keep' || note), ...skipped],
    warnings: [],
    bookkeeping: planLocalStateCleanup(workingTree, files),
    keepDirectories: readEmptyDirectories(workingTree),
    isJournalledInGit: true,
  };
}
