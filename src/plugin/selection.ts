import { findClosestMatch } from '../base/closest-match.ts';
import { InputError } from '../base/input-error.ts';

export const PLUGIN_PARTS = ['agents', 'skills', 'commands', 'hooks'] as const;
export type PluginPart = (typeof PLUGIN_PARTS)[number];

/** The selected names in each part. An absent part selects all of its members. */
export type Selection = Readonly<Partial<Record<PluginPart, readonly string[]>>>;

export function assertKnownSelection(part: PluginPart, selection: Selection, known: readonly string[]): void {
  const unknown = selection[part]?.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const hint = known.length > 0 ? `Did you mean "${findClosestMatch(unknown, known)}"?` : 'There are none.';
  throw new InputError(`--${part}: "${unknown}" is not among this project's ${part}. ${hint}`);
}
