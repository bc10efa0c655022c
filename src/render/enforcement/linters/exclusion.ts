import { CONFIG_FILE } from '../../../base/hook-paths.ts';
import {
  CONFIG_PATH,
  getAgentPath,
  HOOK_DIRECTORY,
  LOCAL_SETTINGS_PATH,
  LOCK_PATH,
  SETTINGS_PATH,
} from '../../../base/project-paths.ts';
import type { DesiredFile, DesiredLines, ItemEntry } from '../../../plan/desired-file.ts';

export const MANAGED_DIRECTORY = '.claude';
/** The generated JSON files. Linters skip the hook programs because of their extension. */
export const MANAGED_JSON_FILES: readonly string[] = [
  `${HOOK_DIRECTORY}/${CONFIG_FILE}`,
  SETTINGS_PATH,
  LOCAL_SETTINGS_PATH,
  LOCK_PATH,
];
/** A sample of each type of generated file in `MANAGED_DIRECTORY`. */
export const MANAGED_FILES: readonly string[] = [...MANAGED_JSON_FILES, CONFIG_PATH, getAgentPath('coder')];

/** The changes that make one tool skip the generated files. */
export interface LinterExclusion {
  readonly files?: readonly DesiredFile[];
  /** The comments that disable and re-enable the tool around generated Markdown outside `MANAGED_DIRECTORY`. */
  readonly comments?: readonly [disable: string, enable: string];
  /** The files that get `comments`; by default, all of them. */
  readonly commentedPaths?: readonly string[];
}

const formatReason = (tool: string): string => `so that ${tool} skips our files`;

export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]]/g, '\\$&');
}

/** Creates the lines of the root ignore file `path`: one for `MANAGED_DIRECTORY`, and one for each of `otherPaths`. */
export function createIgnoreLines(path: string, tool: string, otherPaths: readonly string[] = []): DesiredLines {
  const lines = [
    { line: `${MANAGED_DIRECTORY}/`, covers: `${MANAGED_DIRECTORY}/settings.json` },
    ...otherPaths.map((file) => ({ line: `/${escapeGlob(file)}`, covers: file })),
  ];
  const reason = formatReason(tool);
  return { kind: 'lines', path, lines: lines.map((line) => ({ id: `${path}:${line.line}`, reason, ...line })) };
}

/** Creates the entries that add `values` to the list at `keyPath` in the JSON file `path`. */
export function createListItems(
  path: string,
  tool: string,
  keyPath: readonly string[],
  values: readonly string[],
): DesiredFile {
  const entries = values.map((value): ItemEntry => ({ kind: 'item', id: `${path}:${value}`, keyPath, value }));
  return { kind: 'entries', path, entries, reason: formatReason(tool) };
}
