import { isPersonalPath, LOCK_PATH } from '../base/project-paths.ts';
import type { WorkingTree } from '../repo/working-tree.ts';
import type { LockRecords } from './lock.ts';
import { parseLock } from './lock-format.ts';

/** Reads the records of the committed lock. Ignores records of personal paths, which belong in the local lock. */
export function readSharedRecords(workingTree: WorkingTree): LockRecords {
  const records = parseLock(workingTree.readText(LOCK_PATH), LOCK_PATH);
  return new Map([...records].filter(([path]) => !isPersonalPath(path)));
}
