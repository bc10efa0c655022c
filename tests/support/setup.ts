import { expect } from 'vitest';
import { parseAnswerFlags } from '../../src/answers/answer-map.ts';
import { applyPlan } from '../../src/apply/apply.ts';
import { isWrite } from '../../src/plan/plan.ts';
import { openWorkingTree } from '../../src/repo/working-tree.ts';
import { readProjectState } from '../../src/setup/project-state.ts';
import { planRemove } from '../../src/setup/remove.ts';
import { planSetup, resolveConfiguration } from '../../src/setup/setup.ts';
import { planUndo } from '../../src/setup/undo.ts';
import { createProject, NODE_APP } from './project.ts';

export {
  BLOCK_BEGIN,
  BLOCK_END,
  CONFIG_PATH as CONFIG,
  LOCAL_ANSWERS_PATH as LOCAL_ANSWERS,
  LOCAL_DIRECTORY,
  LOCAL_LOCK_PATH as LOCAL_LOCK,
  LOCAL_SETTINGS_PATH as LOCAL_SETTINGS,
  LOCK_PATH as LOCK,
  SETTINGS_PATH as SETTINGS,
} from '../../src/base/project-paths.ts';
export const CODER = '.claude/agents/coder.md';
export const GUARD = '.claude/hooks/plumbline/guard.hook';
export const HOOK_CONFIG = '.claude/hooks/plumbline/config.json';

/** Windows has no permission bits, and creates symbolic links only in developer mode. */
export const IS_WINDOWS = process.platform === 'win32';

export const formatJson = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;
export const toSetFlags = (...pairs) => pairs.flatMap((pair) => ['--set', pair]);

/** Creates a Node project with the additional `files`. It has no git repository unless `options.git` is true. */
export function createNodeProject(files = {}, options = {}) {
  return createProject({ ...NODE_APP, ...files }, { git: false, ...options });
}

/** Runs the built command with `--yes`, and asserts that it exits with 0. */
export function runSetupWithYes(project, ...args) {
  const result = project.run(...args, '--yes');
  expect(result.status, result.output).toBe(0);
  return result;
}

export function createConfiguredProject(files = {}, ...args) {
  const project = createNodeProject(files);
  runSetupWithYes(project, ...args);
  return project;
}

export function editJsonFile(project, file, change) {
  const value = project.json(file);
  change(value);
  project.write(file, formatJson(value));
}

/** Runs the built command, and asserts that it changes no file. */
export function runWithoutWrites(project, ...args) {
  const before = project.snapshot();
  const result = project.run(...args);
  expect(project.snapshot()).toEqual(before);
  return result;
}

export function expectRefusal(project, message, ...args) {
  const result = runWithoutWrites(project, ...args, '--yes');
  expect(result.stderr).toMatch(message);
  expect(result.stderr).not.toContain('this is a bug');
  expect(result.status).toBe(2);
}

export function expectUpToDate(project) {
  const result = runWithoutWrites(project, '--yes');
  expect(result.stdout).toContain('Nothing to change');
  expect(result.status).toBe(0);
}

/** Creates plans in the test process, for tests that need too many runs to spawn the command. */
export const plans = {
  setup({ root }, pairs = [], resolution = undefined, options = {}) {
    const project = readProjectState(root, options);
    return planSetup(project, resolveConfiguration(project, parseAnswerFlags(pairs)), () => resolution).plan;
  },
  undo: ({ root }) => planUndo(openWorkingTree(root)),
  remove: ({ root }) => planRemove(openWorkingTree(root)),
};

export const listWrites = (plan) => [...plan.files, ...(plan.bookkeeping ?? [])].filter(isWrite);

export async function applyTestPlan(plan) {
  if (listWrites(plan).length > 0) await applyPlan(plan, { undoable: !plan.bookkeeping });
  return plan;
}
