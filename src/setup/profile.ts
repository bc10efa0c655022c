import { join } from 'node:path';
import { parseAnswer } from '../answers/answer-map.ts';
import { PROFILE_QUESTIONS, type ProfileAnswers } from '../answers/profile.ts';
import { getValueAt } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { createFileChange, type Plan } from '../plan/plan.ts';
import { reconcileFiles } from '../plan/reconcile.ts';
import { stripBom } from '../plan/text.ts';
import type { ConflictResolution } from '../plan/three-way.ts';
import { renderProfile } from '../render/markdown/profile.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

/** A user-level rule applies to every agent in every project, and requires no change to the user's CLAUDE.md. */
export const PROFILE_PATH = 'rules/operator-profile.md';
const SAVED_PROFILE_PATH = 'plumbline/profile.json';

export interface SavedProfile {
  readonly answers: ProfileAnswers;
  /** The line hashes of the last generated profile. */
  readonly base: string;
}

/** Returns undefined if the profile file does not exist, so deleting that file resets the answers. */
export function readSavedProfile(workingTree: WorkingTree): SavedProfile | undefined {
  const text = workingTree.exists(PROFILE_PATH) ? workingTree.readText(SAVED_PROFILE_PATH) : undefined;
  if (text === undefined) return undefined;
  const file = join(workingTree.root, SAVED_PROFILE_PATH);
  const { value, getLine } = parseJson(stripBom(text), file);
  const answers = PROFILE_QUESTIONS.flatMap((question) => {
    const path = ['answers', question.key];
    const answer = parseAnswer(question, getValueAt(value, path), { file, line: getLine(path) });
    return answer === undefined ? [] : [[question.key, answer]];
  });
  return { answers: Object.fromEntries(answers), base: `${getValueAt(value, ['base']) ?? ''}` };
}

export function planProfile(
  workingTree: WorkingTree,
  answers: ProfileAnswers,
  resolution: ConflictResolution | undefined,
): Plan {
  const saved = readSavedProfile(workingTree);
  const file = { kind: 'file', id: PROFILE_PATH } as const;
  const desired =
    Object.keys(answers).length > 0 ? [{ ...file, path: PROFILE_PATH, content: renderProfile(answers) }] : [];
  const { files, records } = reconcileFiles(
    workingTree,
    desired,
    new Map(saved && [[PROFILE_PATH, { ...file, base: saved.base }]]),
    () => resolution,
  );
  // The answers are not saved while a conflict prevents the profile from being written.
  if (files.some(({ action }) => action === 'conflict')) return { root: workingTree.root, files, warnings: [] };
  const record = records.get(PROFILE_PATH);
  const content = record?.kind === 'file' ? `${JSON.stringify({ answers, base: record.base }, null, 2)}\n` : undefined;
  const state = createFileChange(
    workingTree.resolvePath(SAVED_PROFILE_PATH),
    workingTree.readText(SAVED_PROFILE_PATH),
    content,
  );
  return {
    root: workingTree.root,
    files: (state.before ?? content) === undefined ? files : [...files, state],
    warnings: [],
  };
}
