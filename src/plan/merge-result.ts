import type { FileRecord } from './lock.ts';

/** The result of merging one file. */
export interface MergeResult {
  /** The new content, or undefined if the file should not exist. */
  readonly text: string | undefined;
  /** The new lock record, or undefined if the file has no managed content. */
  readonly record?: FileRecord;
  /** True if both sides changed the same content. `text` then follows the requested `ConflictResolution`. */
  readonly conflict?: boolean;
  readonly note?: string;
}

export const EDITED_NOTE = 'you edited it, so it stays';
