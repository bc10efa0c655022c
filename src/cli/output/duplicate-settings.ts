import { isRecord } from '../../base/is-record.ts';
import { SETTINGS_PATH } from '../../base/project-paths.ts';
import { getValueAt } from '../../formats/document.ts';
import { parseJson } from '../../formats/json.ts';
import { stripBom } from '../../plan/text.ts';

const PLACEHOLDER = `… copied from ${SETTINGS_PATH}`;

function replaceDuplicateLists(localValue: unknown, sharedValue: unknown): unknown {
  if (isRecord(localValue)) {
    const entries = Object.entries(localValue);
    return Object.fromEntries(
      entries.map(([key, child]) => [key, replaceDuplicateLists(child, getValueAt(sharedValue, [key]))]),
    );
  }
  if (!Array.isArray(localValue) || !Array.isArray(sharedValue)) return localValue;
  const sharedItems = new Set(sharedValue.map((item) => JSON.stringify(item)));
  return localValue.every((item) => sharedItems.has(JSON.stringify(item))) ? PLACEHOLDER : localValue;
}

/** Formats `localJson` for display, with a placeholder for each list whose items are all in `sharedJson` too. */
export function collapseDuplicateSettings(localJson: string, sharedJson: string): string {
  const value = replaceDuplicateLists(JSON.parse(localJson), parseJson(stripBom(sharedJson), SETTINGS_PATH).value);
  return JSON.stringify(value, null, 2).replaceAll(`"${PLACEHOLDER}"`, PLACEHOLDER);
}
