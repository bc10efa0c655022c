import { join } from 'node:path';
import { ignoreInputError } from '../../base/ignore-input-error.ts';
import { getUserDirectory } from '../../clients/claude/user-directory.ts';
import { getValueAt } from '../../formats/document.ts';
import { parseJson } from '../../formats/json.ts';
import { stripBom } from '../../plan/text.ts';
import { readTextFile } from '../../repo/git-visible-files.ts';

export function getUserSettingsPath(): string {
  return join(getUserDirectory(), 'settings.json');
}

/**
 * Reads a settings file, following symbolic links. Returns undefined if it is missing or Claude Code cannot parse it.
 */
export function readClientSettings(absolutePath: string): unknown {
  return ignoreInputError(
    () => parseJson(stripBom(readTextFile(absolutePath, absolutePath) ?? ''), absolutePath).value,
  );
}

export function getStringList(settings: unknown, keyPath: readonly string[]): string[] {
  const list = getValueAt(settings, keyPath);
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];
}
