import { type AnswerMap, createAnswerMap, mergeAnswers } from '../answers/answer-map.ts';
import {
  AGENTS_MD,
  CLAUDE_MD,
  CONFIG_PATH,
  isPersonalPath,
  LOCAL_LOCK_PATH,
  LOCAL_SETTINGS_PATH,
} from '../base/project-paths.ts';
import type { DesiredFile } from '../plan/desired-file.ts';
import type { FileRecord } from '../plan/lock.ts';
import { containsBlock } from '../plan/merge-block.ts';

import { isOverwrittenByGenerator } from '../render/markdown/other-generators.ts';
import { commandContainsSecret } from '../secrets/secrets.ts';
import { wasDiscardedByGit } from './discarded-changes.ts';
import { isHookProgram } from './hook-programs.ts';
import type { ProjectState } from './project-state.ts';
import { isListRecord, listMissingItems } from './recovery/record-content.ts';

/** Returns whether `path` is missing because git ignores it and this is a new clone, and not because it was deleted. */
export function wasNeverCloned(
  { workingTree, repo, includesPersonalFiles, records }: ProjectState,
  path: string,
): boolean {
  const hasLocalLock = includesPersonalFiles && workingTree.exists(LOCAL_LOCK_PATH);
  return records.has(path) && !hasLocalLock && repo.isIgnored(path);
}

function hasBlock({ workingTree }: ProjectState, path: string): boolean {
  const content = workingTree.isInside(path) && workingTree.readContent(path);
  return typeof content === 'string' && containsBlock(path, content);
}

function listIds(file: DesiredFile): string[] {
  const items = file.kind === 'entries' ? file.entries : file.kind === 'lines' ? file.lines : [file];
  return [file.path, ...items.map(({ id }) => id)];
}

function listDeletedIds(project: ProjectState, path: string, record: FileRecord): string[] {
  const { workingTree } = project;
  if (record.kind === 'block' && isOverwrittenByGenerator(project.repo, path)) return [];
  // A missing hook program is restored, because omitting it would disable protection.
  if (isHookProgram(path)) return [];
  if (!workingTree.exists(path)) return wasNeverCloned(project, path) ? [] : ['id' in record ? record.id : path];
  if (record.kind === 'block') return containsBlock(path, workingTree.readText(path) ?? '') ? [] : [record.id];
  return isListRecord(record) ? listMissingItems(path, record, workingTree.readText(path)).map(({ id }) => id) : [];
}

/**
 * Returns the ids of the content that the user has deleted from the shared and the personal files since the last run.
 */
function findDeletions(project: ProjectState): { shared: string[]; local: string[] } {
  const { workingTree, records } = project;
  const shared = [...records].flatMap(([path, record]) => {
    const ids = isPersonalPath(path) || path === CONFIG_PATH ? [] : listDeletedIds(project, path, record);
    return ids.length > 0 && wasDiscardedByGit(project, path) ? [] : ids;
  });
  // If the whole local settings file is missing, as after `git clean`, it is generated again.
  const record = workingTree.exists(LOCAL_SETTINGS_PATH) ? records.get(LOCAL_SETTINGS_PATH) : undefined;
  return {
    shared,
    local: record ? listDeletedIds(project, LOCAL_SETTINGS_PATH, record).filter((id) => !shared.includes(id)) : [],
  };
}

/**
 * Merges `runAnswers` into the saved answers, adds the ids that the user deleted since the last run to `omit`, and
 * removes `returnedIds` from it. Only content that `listDesiredFiles` still generates counts as deleted. Other missing
 * content was removed with an answer or a sub-project, possibly on another branch.
 */
export function addDeletionsToAnswers(
  project: ProjectState,
  runAnswers: AnswerMap,
  returnedIds: readonly string[],
  listDesiredFiles: (answers: AnswerMap) => readonly DesiredFile[],
): AnswerMap {
  const answers = mergeAnswers(project.savedAnswers, runAnswers);
  const { shared: missingIds, local } = findDeletions(project);
  const desiredIds = new Set(missingIds.length > 0 ? listDesiredFiles(answers).flatMap(listIds) : []);
  const shared = missingIds.filter((id) => desiredIds.has(id));
  const createOmitAnswer = (key: string, deleted: readonly string[], restored: readonly string[] = []): AnswerMap => {
    const omittedIds = (answers.get(key)?.value ?? []) as readonly string[];
    const isCleared = runAnswers.has(key) && omittedIds.length === 0;
    const ids = [...new Set([...omittedIds, ...deleted.filter((id) => !commandContainsSecret(id))])].filter(
      (id) => !restored.includes(id),
    );
    return createAnswerMap(
      isCleared || ids.length + omittedIds.length === 0 ? {} : { [key]: ids.length > 0 ? ids : undefined },
    );
  };
  // Two keys of the local settings depend on answers: deleting `agent` sets `defaultAgent=false`, and a new `policy`
  // restores `defaultMode`.
  const hasNewPolicy = answers.get('policy')?.value !== project.savedAnswers.get('policy')?.value;
  const overwrittenPaths = [CLAUDE_MD, AGENTS_MD].filter((path) => isOverwrittenByGenerator(project.repo, path));
  const savedOmit = (project.savedAnswers.get('omit')?.value ?? []) as readonly string[];
  const returnedBlocks = savedOmit.filter(
    (id) => id.endsWith('.md') && !project.records.has(id) && hasBlock(project, id),
  );
  const returned = [...overwrittenPaths, ...returnedIds, ...returnedBlocks];
  return mergeAnswers(
    answers,
    createOmitAnswer('omit', shared, runAnswers.has('omit') ? [] : returned),
    createOmitAnswer(
      'local.omit',
      local.filter((id) => id !== 'agent'),
      hasNewPolicy ? ['defaultMode'] : [],
    ),
    createAnswerMap(local.includes('agent') && !runAnswers.has('defaultAgent') ? { defaultAgent: false } : {}),
  );
}

export function removeOmittedContent(
  desired: readonly DesiredFile[],
  omit: readonly string[],
  localOmit: readonly string[],
): DesiredFile[] {
  const [shared, personal] = [new Set(omit), new Set([...omit, ...localOmit])];
  return desired.flatMap((desiredFile): DesiredFile[] => {
    const omitted = isPersonalPath(desiredFile.path) ? personal : shared;
    const isIncluded = ({ id }: { id: string }): boolean => !omitted.has(id);
    if (omitted.has(desiredFile.path)) return [];
    if (desiredFile.kind === 'entries') return [{ ...desiredFile, entries: desiredFile.entries.filter(isIncluded) }];
    if (desiredFile.kind === 'lines') return [{ ...desiredFile, lines: desiredFile.lines.filter(isIncluded) }];
    return isIncluded(desiredFile) ? [desiredFile] : [];
  });
}
