import { getRelativePath } from '../../base/paths.ts';
import { HOOK_DIRECTORY, LOCK_PATH } from '../../base/project-paths.ts';
import type { DesiredLines } from '../../plan/desired-file.ts';
import { MANAGED_DIRECTORY } from './linters/exclusion.ts';

const ATTRIBUTES_PATH = `${MANAGED_DIRECTORY}/.gitattributes`;

/** Marks the lock, and with `hasHookFiles` the hook directory, as generated, so that a pull request collapses them. */
export function renderGitAttributes(hasHookFiles: boolean): DesiredLines {
  const patterns = [...(hasHookFiles ? [`${HOOK_DIRECTORY}/**`] : []), LOCK_PATH];
  const lines = patterns.map((pattern) => {
    const relativePattern = getRelativePath(MANAGED_DIRECTORY, pattern);
    return {
      id: `${ATTRIBUTES_PATH}:${relativePattern}`,
      line: `${relativePattern} linguist-generated`,
      reason: 'so that reviews collapse generated files',
    };
  });
  return { kind: 'lines', path: ATTRIBUTES_PATH, lines };
}
