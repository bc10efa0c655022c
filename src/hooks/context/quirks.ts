import { join } from 'node:path';
import { QUIRKS_FILE } from '../../base/hook-paths.ts';
import { readText } from '../system.ts';
import { getUserConfigDirectory } from '../user-directory.ts';

const LIST_ITEM_TEXT_PATTERN = /(?<=^[-*+][ \t])[ \t]*\S.*/gm;

export function getQuirksPath(): string {
  return join(getUserConfigDirectory(), QUIRKS_FILE);
}

/** Returns the top-level list items of the quirks file, newest first. */
export function readQuirks(): string[] {
  return (readText(getQuirksPath()).match(LIST_ITEM_TEXT_PATTERN) ?? []).reverse();
}
