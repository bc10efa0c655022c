import { InputError } from '../base/input-error.ts';
import { HOOK_DIRECTORY } from '../base/project-paths.ts';
import { parseJson } from '../formats/json.ts';
import { findConflictMarker } from '../plan/conflict-markers.ts';
import type { DesiredFile, DesiredText } from '../plan/desired-file.ts';
import { computeFingerprint, isEquivalentContent, isJson } from '../plan/fingerprint.ts';
import type { LockRecords } from '../plan/lock.ts';
import type { Content, FileChange } from '../plan/plan.ts';
import type { ConflictResolver } from '../plan/reconcile.ts';
import { stripBom } from '../plan/text.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

export function isHookProgram(path: string): boolean {
  return path.startsWith(`${HOOK_DIRECTORY}/`);
}

/** Returns whether `content` is blank, binary, conflicted or invalid JSON. Such content cannot run, so it is replaced. */
export function isDamagedProgram(path: string, content: Content): boolean {
  if (typeof content !== 'string' || !content.trim() || findConflictMarker(path, content)) return true;
  try {
    if (isJson(path)) parseJson(stripBom(content), path);
    return false;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

function selectHookPrograms(desired: readonly DesiredFile[]): DesiredText[] {
  return desired.flatMap((file) => (file.kind === 'program' && isHookProgram(file.path) ? file : []));
}

/** Records each hook program that `resolver` says to replace as unedited, so that a modified one is rewritten. */
export function discardProgramEdits(
  workingTree: WorkingTree,
  desired: readonly DesiredFile[],
  records: LockRecords,
  resolver: ConflictResolver,
): LockRecords {
  const updatedRecords = new Map(records);
  for (const { id, path } of selectHookPrograms(desired)) {
    const content = resolver(workingTree.resolvePath(path)) === 'replace' ? workingTree.readContent(path) : undefined;
    if (content !== undefined)
      updatedRecords.set(path, { kind: 'program', id, hash: computeFingerprint(path, content) });
  }
  return updatedRecords;
}

/** Lists the hook programs that still differ from `desired` after `changes`. */
export function listModifiedPrograms(
  workingTree: WorkingTree,
  desired: readonly DesiredFile[],
  changes: readonly FileChange[],
): string[] {
  return selectHookPrograms(desired).flatMap(({ path, content }) => {
    const change = changes.find((other) => other.path === workingTree.resolvePath(path));
    return change?.action === 'keep' && !isEquivalentContent(path, content, change.before) ? change.path : [];
  });
}

export function describeModifiedProgram(path: string): string {
  return `${path} was modified, so the hooks may not enforce their rules. To restore it, run again with --yes --on-conflict replace.`;
}
