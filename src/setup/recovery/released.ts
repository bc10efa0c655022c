import { isPersonalPath } from '../../base/project-paths.ts';
import type { FileRecord, LockRecords } from '../../plan/lock.ts';
import { containsBlock } from '../../plan/merge-block.ts';
import type { FileChange } from '../../plan/plan.ts';
import { combineRecords, isListRecord, listItems, listMissingItems, replaceItems } from './record-content.ts';
import type { Recovery } from './recovery.ts';

/**
 * Returns the lock's `released` records after a run that ends with `nextRecords`: content that the user deleted, which
 * a stash or a checkout may restore, and edited files that were kept, which a later run may generate again.
 */
export function collectReleasedRecords(
  { workingTree, records, released }: Recovery,
  nextRecords: LockRecords,
  changes: readonly FileChange[],
  omit: readonly string[],
): LockRecords {
  function selectReleasedRecord(path: string, record: FileRecord): FileRecord | undefined {
    const isOmitted = ({ id }: { id: string }): boolean => omit.includes(id) || omit.includes(path);
    if (isListRecord(record)) {
      const earlier = released.get(path);
      const combined =
        isListRecord(earlier) && earlier.kind === record.kind ? combineRecords([record, earlier]) : record;
      const omitted = replaceItems(combined, listItems(combined).filter(isOmitted));
      const deleted = listItems(omitted).length > 0 ? listMissingItems(path, omitted, workingTree.readText(path)) : [];
      return deleted.length > 0 ? replaceItems(omitted, deleted) : undefined;
    }
    if (nextRecords.has(path)) return undefined;
    const isAbsent =
      !workingTree.exists(path) || (record.kind === 'block' && !containsBlock(path, workingTree.readText(path) ?? ''));
    if (isAbsent) return isOmitted(record) ? record : undefined;
    const isDeleted = changes.some(
      (change) => change.action === 'delete' && change.path === workingTree.resolvePath(path),
    );
    return record.kind === 'file' && !isDeleted ? record : undefined;
  }
  return new Map(
    [...new Map([...released, ...records])].flatMap(([path, record]) => {
      const selected = !isPersonalPath(path) && workingTree.isInside(path) && selectReleasedRecord(path, record);
      return selected ? [[path, selected]] : [];
    }),
  );
}

function listIds(path: string, record: FileRecord | undefined): string[] {
  return record ? [path, ...(isListRecord(record) ? listItems(record) : [record]).map(({ id }) => id)] : [];
}

/** Returns the `omit` ids of the deleted content that is present again. */
export function listReturnedIds({ records, released }: Recovery): string[] {
  return [...released].flatMap(([path, record]) => {
    const presentIds = new Set(listIds(path, records.get(path)));
    return listIds(path, record).filter((id) => presentIds.has(id));
  });
}
