import { createListItems, type LinterExclusion, MANAGED_DIRECTORY } from './exclusion.ts';
import type { RootTools } from './root-tools.ts';

/** Adds to the top-level `exclude`, which both `deno fmt` and `deno lint` read. */
export function getDenoExclusion(tools: RootTools): LinterExclusion {
  const path = tools.findFile(/^deno\.jsonc?$/);
  if (!path || !tools.usesTool('deno')) return {};
  return {
    files: [createListItems(path, 'Deno', ['exclude'], [MANAGED_DIRECTORY])],
    comments: ['deno-fmt-ignore-start', 'deno-fmt-ignore-end'],
  };
}
