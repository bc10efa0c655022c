import { homedir } from 'node:os';
import { join, parse, relative, sep } from 'node:path';
import { LOCAL_SETTINGS_PATH, SETTINGS_PATH } from '../../base/project-paths.ts';
import { createIgnoreMatcher } from '../../formats/ignore-rules.ts';
import type { DesiredFile, ItemEntry, JsonEntry } from '../../plan/desired-file.ts';
import { openJsonDraft } from '../../plan/json-draft.ts';
import { narrowRecord } from '../../plan/lock.ts';
import { SANDBOX_DENIED_FILES } from '../../plan/merge-entries.ts';
import { SANDBOX_ALLOW_READ } from '../../render/enforcement/permissions.ts';
import type { ProjectState } from '../project-state.ts';
import { getStringList, getUserSettingsPath, readClientSettings } from './client-settings.ts';

const ID_PREFIX = 'sandbox:';

/** Takes a path relative to the project root. */
type PathPredicate = (path: string) => boolean;

function isSandboxEntry(entry: JsonEntry): entry is ItemEntry {
  return entry.kind === 'item' && entry.id.startsWith(ID_PREFIX);
}

function getEntryPath({ id }: ItemEntry): string {
  return id.slice(ID_PREFIX.length);
}

/** Matches patterns in the syntax of `Read(…)` rules, with a relative one anchored at `root`, as in the sandbox. */
function createPathPredicate(root: string, patterns: readonly string[]): PathPredicate {
  const toPortablePath = (path: string): string => relative(parse(path).root, path).replaceAll(sep, '/');
  const toAbsolutePattern = (pattern: string): string => {
    if (pattern.startsWith('!')) return `!${toAbsolutePattern(pattern.slice(1))}`;
    if (pattern.startsWith('//')) return pattern.slice(1);
    const directory = toPortablePath(pattern.startsWith('~/') ? homedir() : root).replace(/[*?[\]\\]/g, '\\$&');
    return `/${directory}/${pattern.replace(/^(~\/|\.$|\.?\/)/, '') || '**'}`;
  };
  const isMatch = createIgnoreMatcher(patterns.map(toAbsolutePattern));
  return (path) => isMatch(toPortablePath(join(root, path)));
}

/** Returns a predicate for the paths that the user-defined entries in `settings` deny to sandboxed commands. */
function readUserDenials({ workingTree, records }: ProjectState, settings: unknown, lockPath = ''): PathPredicate {
  const managedEntries = narrowRecord('entries', records.get(lockPath))?.entries ?? [];
  const managedValues = new Set(managedEntries.flatMap((entry) => (entry.kind === 'item' ? [entry.value] : [])));
  // `delete` drops one occurrence, so the user's duplicate of a managed rule remains.
  const listUserValues = (keyPath: readonly string[]): string[] =>
    getStringList(settings, keyPath).filter((value) => !managedValues.delete(value));
  const matchSandboxList = (keyPath: readonly string[]): PathPredicate =>
    createPathPredicate(
      workingTree.root,
      listUserValues(keyPath).map((path) => path.replace(/^\/+/, '//')),
    );
  const patterns = listUserValues(['permissions', 'deny']).flatMap((rule) => /^Read\((.+)\)$/.exec(rule)?.[1] ?? []);
  const isDeniedByRule = createPathPredicate(workingTree.root, patterns);
  const isDeniedBySandbox = matchSandboxList(['sandbox', 'filesystem', 'denyRead']);
  const isAllowedBySandbox = matchSandboxList(SANDBOX_ALLOW_READ);
  return (path) => isDeniedByRule(path) || (isDeniedBySandbox(path) && !isAllowedBySandbox(path));
}

/**
 * Removes the `allowRead` entries for paths that the user has denied, because `allowRead` overrides the deny rules of
 * every settings file. The shared file cannot depend on personal rules, so for those the local file gets a denial that
 * overrides `allowRead`.
 */
export function applyUserReadDenials(
  project: ProjectState,
  desiredFiles: readonly DesiredFile[],
): readonly DesiredFile[] {
  if (!desiredFiles.some((file) => file.kind === 'entries' && file.entries.some(isSandboxEntry))) return desiredFiles;
  const { root } = project.workingTree;
  // Read through `workingTree`, in which merge conflicts between managed entries are resolved.
  const shared = openJsonDraft(SETTINGS_PATH, project.workingTree.readText(SETTINGS_PATH), undefined);
  const isDeniedByTeam = readUserDenials(
    project,
    { permissions: shared.getValue(['permissions']), sandbox: shared.getValue(['sandbox']) },
    SETTINGS_PATH,
  );
  const personalDenials = project.includesPersonalFiles
    ? [
        readUserDenials(project, readClientSettings(join(root, LOCAL_SETTINGS_PATH)), LOCAL_SETTINGS_PATH),
        readUserDenials(project, readClientSettings(getUserSettingsPath())),
      ]
    : [];
  return desiredFiles.map((file) => {
    if (file.kind !== 'entries') return file;
    const entries = file.entries.flatMap((entry): JsonEntry[] => {
      if (!isSandboxEntry(entry)) return [entry];
      const path = getEntryPath(entry);
      if (isDeniedByTeam(path)) return [];
      const isDeniedByPerson = file.path === LOCAL_SETTINGS_PATH && personalDenials.some((isDenied) => isDenied(path));
      return [isDeniedByPerson ? { ...entry, keyPath: SANDBOX_DENIED_FILES } : entry];
    });
    return { ...file, entries };
  });
}
