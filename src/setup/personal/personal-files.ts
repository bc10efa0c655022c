import { LOCAL_ANSWERS_PATH, LOCAL_DIRECTORY, LOCAL_SETTINGS_PATH } from '../../base/project-paths.ts';
import { findTrackedPersonalPaths } from '../../plan/tracked-personal-paths.ts';
import type { WorkingTree } from '../../repo/working-tree.ts';
import type { ProjectState } from '../project-state.ts';

const MAX_LISTED_PATH_COUNT = 3;

/** Returns the reason why the local settings cannot be written and its fix, or undefined if they can be written. */
export function describeUnwritableLocalSettings(workingTree: WorkingTree): string | undefined {
  if (!workingTree.isInside(LOCAL_SETTINGS_PATH)) {
    return `${LOCAL_SETTINGS_PATH} is a link that leads outside the project, so your personal settings were left alone.`;
  }
  const realPath = findTrackedPersonalPaths(workingTree).get(LOCAL_SETTINGS_PATH);
  if (realPath === undefined) return undefined;
  const fix = realPath.toLowerCase().endsWith('/settings.local.json')
    ? `Untrack it and run again: git rm --cached ${realPath}`
    : `Delete the link to ${realPath} and run again.`;
  return `${LOCAL_SETTINGS_PATH} is personal, but git tracks it, so it was left alone. Claude Code still loads it. ${fix}`;
}

export function listPersonalFileWarnings({ workingTree, includesPersonalFiles, damagedPaths }: ProjectState): string[] {
  if (!includesPersonalFiles) return [];
  const trackedState = [...findTrackedPersonalPaths(workingTree)].filter(([name]) => name !== LOCAL_SETTINGS_PATH);
  const trackedNames = trackedState.slice(0, MAX_LISTED_PATH_COUNT).map(([name]) => name);
  return [
    describeUnwritableLocalSettings(workingTree),
    trackedState.length > 0 &&
      `Git tracks personal files (${trackedNames.join(', ')}), so they were neither obeyed nor updated. ` +
        `Untrack them with: git rm -r --cached ${workingTree.resolvePath(LOCAL_DIRECTORY)} and, unless they are yours, delete that directory.`,
    damagedPaths.has(LOCAL_ANSWERS_PATH) &&
      `${LOCAL_ANSWERS_PATH} was damaged. Your answers were recovered from ${LOCAL_SETTINGS_PATH}, except for "local.omit".`,
  ].filter((warning) => typeof warning === 'string');
}
