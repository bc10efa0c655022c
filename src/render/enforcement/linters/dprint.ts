import { createListItems, type LinterExclusion, MANAGED_DIRECTORY } from './exclusion.ts';
import type { RootTools } from './root-tools.ts';

export function getDprintExclusion(tools: RootTools): LinterExclusion {
  const path = tools.findFile(/^\.?dprint\.jsonc?$/);
  if (!path) return {};
  return {
    files: [createListItems(path, 'dprint', ['excludes'], [MANAGED_DIRECTORY])],
    comments: /markdown|"extends"/.test(tools.readText(path))
      ? ['dprint-ignore-start', 'dprint-ignore-end']
      : undefined,
  };
}
