import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, utimesSync } from 'node:fs';
import { createRequire } from 'node:module';
import { beforeAll, describe, expect, test } from 'vitest';
import { recoverInterruptedRun } from '../../src/apply/apply.ts';
import { BIN } from '../support/project.ts';
import {
  applyTestPlan,
  CODER,
  createConfiguredProject,
  createNodeProject,
  expectRefusal,
  expectUpToDate,
  IS_WINDOWS,
  LOCAL_DIRECTORY,
  plans,
  runSetupWithYes,
  runWithoutWrites,
  SETTINGS,
  toSetFlags,
} from '../support/setup.ts';

const require = createRequire(import.meta.url);
const FAULT_INJECTOR = require.resolve('./faults.cjs');
const { watchWrites, throwError } = require(FAULT_INJECTOR);

const EXISTING_FILES = { 'CLAUDE.md': 'Amounts are in cents.\n', [SETTINGS]: '{}\n', '.gitignore': 'dist\n' };
const RUN_DIRECTORY = '.plumbline-run';
const MINIMAL_ANSWERS = [
  'preset=lean',
  ...['guard', 'roles', 'evidence', 'context', 'loop'].map((hook) => `hooks.${hook}=off`),
];
const LATER_ANSWERS = ['houseRules=A rule.', 'issueLog=docs/log.md', 'policy=auto'];

const omitRunDirectory = (snapshot) =>
  Object.fromEntries(Object.entries(snapshot).filter(([path]) => !path.startsWith(RUN_DIRECTORY)));

function expectNoPartialFile(snapshot, before, after) {
  for (const [path, content] of Object.entries(omitRunDirectory(snapshot)))
    if (!path.endsWith('.plumbline-tmp')) expect([before[path], after[path]], path).toContain(content);
}

describe.each([
  ['a first run', [], (project) => plans.setup(project, MINIMAL_ANSWERS)],
  ['a later run', [MINIMAL_ANSWERS], (project) => plans.setup(project, LATER_ANSWERS)],
  ['undo', [MINIMAL_ANSWERS, LATER_ANSWERS], plans.undo],
  ['remove', [MINIMAL_ANSWERS], plans.remove],
])('a fault at each write of %s', (_name, earlierRuns, plan) => {
  async function prepareProject() {
    const project = createNodeProject(EXISTING_FILES);
    for (const pairs of earlierRuns) await applyTestPlan(plans.setup(project, pairs));
    return project;
  }

  test.each([
    ['ENOSPC', 'once', (writeIndex, faultIndex) => writeIndex === faultIndex],
    ['EACCES', 'once', (writeIndex, faultIndex) => writeIndex === faultIndex],
    // The rollback fails too, which leaves the same state as a killed process.
    ['ENOSPC', 'and from then on', (writeIndex, faultIndex) => writeIndex >= faultIndex],
  ])('%s %s applies either all changes or none', async (code, _when, shouldFail) => {
    let project = await prepareProject();
    const before = project.snapshot();
    const stopCounting = watchWrites(() => undefined);
    await applyTestPlan(plan(project));
    const writeCount = stopCounting();
    const after = project.snapshot();
    expect(writeCount).toBeGreaterThan(15);

    let error = null;
    for (let faultIndex = 0; faultIndex < writeCount; faultIndex++) {
      if (!error) project = await prepareProject();
      const planned = plan(project);
      const stopWatching = watchWrites((writeIndex) => shouldFail(writeIndex, faultIndex) && (() => throwError(code)));
      error = await applyTestPlan(planned).then(
        () => undefined,
        (thrown) => thrown,
      );
      stopWatching();
      if (error) expect(error.message).toMatch(new RegExp(`^\\S+: could not write \\(${code}`));
      if (error?.message.includes('Nothing was changed')) expect(project.snapshot()).toEqual(before);
      expectNoPartialFile(project.snapshot(), before, after);
      await recoverInterruptedRun(project.root);
      expect(project.snapshot(), `step ${faultIndex}`).toEqual(error ? before : after);
    }
  });
});

test('the fault injector intercepts the writes that go through fs-extra', async () => {
  const project = createNodeProject(EXISTING_FILES);
  const plan = plans.setup(project, MINIMAL_ANSWERS);
  const calls = [];
  const stopWatching = watchWrites((_index, name) => void calls.push(name));
  await applyTestPlan(plan).finally(stopWatching);
  const countCalls = (name) => calls.filter((call) => call === name).length;
  expect(countCalls('renameSync')).toBeGreaterThan(plan.files.length);
  expect(countCalls('writeFileSync')).toBeGreaterThan(countCalls('renameSync'));
  for (const name of ['mkdirSync', 'rmSync', 'rmdirSync', 'unlinkSync']) expect(calls).toContain(name);
});

describe('the built command', () => {
  const runWithFault = (project, kind, call, count, ...args) =>
    spawnSync(process.execPath, ['--require', FAULT_INJECTOR, BIN, ...args, '--yes'], {
      cwd: project.root,
      encoding: 'utf8',
      env: { ...process.env, FAULT_KIND: kind, FAULT_CALL: call, FAULT_COUNT: count },
    });
  let expectedSnapshot = {};
  beforeAll(() => {
    expectedSnapshot = createConfiguredProject(EXISTING_FILES).snapshot();
  });

  test.each([
    ['taking the lock', 'writeFileSync', 2],
    ['writing its journal', 'writeFileSync', 3],
    ['staging', 'writeFileSync', 12],
    ['replacing files', 'renameSync', 12],
    ['replacing the last files', 'renameSync', 34],
    ['finishing', 'unlinkSync', 1],
    ['releasing the lock', 'rmdirSync', 1],
  ])('killed while %s leaves no partially written file, and the next run completes', (_name, call, count) => {
    const project = createNodeProject(EXISTING_FILES);
    const before = project.snapshot();
    expect(runWithFault(project, 'SIGKILL', call, count).status).not.toBe(0);
    expect(project.has(RUN_DIRECTORY)).toBe(true);
    expectNoPartialFile(project.snapshot(), before, expectedSnapshot);
    runSetupWithYes(project);
    expect(project.snapshot()).toEqual(expectedSnapshot);
  });

  test('killed during remove, and again during the rollback, preserves all content and an edit made in between', () => {
    const project = createNodeProject(EXISTING_FILES);
    const original = project.snapshot();
    runSetupWithYes(project);
    runWithFault(project, 'SIGKILL', 'unlinkSync', 20, 'remove');
    expect(project.has(CODER)).toBe(false);
    expect(runWithoutWrites(project, '--dry-run').stderr).toContain('interrupted');
    runWithFault(project, 'SIGKILL', 'renameSync', 5, 'remove');
    project.edit('CLAUDE.md', (text) => `First.\n${text}`);
    expect(runSetupWithYes(project, 'remove').stderr).toContain('rolled back');
    expect(project.snapshot()).toEqual({ ...original, 'CLAUDE.md': `First.\n${EXISTING_FILES['CLAUDE.md']}` });
  });

  test.skipIf(IS_WINDOWS).each(['SIGINT', 'SIGTERM'])('completes the transaction when it receives %s', (signal) => {
    const project = createNodeProject(EXISTING_FILES);
    runWithFault(project, signal, 'renameSync', 12);
    expect(project.snapshot()).toEqual(expectedSnapshot);
  });

  test('names the file when the disk is full, and exits 2', () => {
    const project = createNodeProject(EXISTING_FILES);
    const before = project.snapshot();
    const { status, stderr } = runWithFault(project, 'ENOSPC', 'writeFileSync', 6);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^plumbline: \S+\.md: could not write \(ENOSPC.*Nothing was changed/),
    ]);
    expect(project.snapshot()).toEqual(before);
  });

  test('stops at a read-only file', () => {
    const project = createNodeProject(EXISTING_FILES);
    chmodSync(project.path('.gitignore'), 0o444);
    expectRefusal(project, '.gitignore: read-only');
  });
});

describe('the run lock', () => {
  async function startRun(project, ...args) {
    const child = spawn(process.execPath, [BIN, '--yes', ...args], {
      cwd: project.root,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let stderr = '';
    child.stderr.on('data', (data) => (stderr += data));
    const [status] = await once(child, 'close');
    return { status, stderr };
  }

  test('each of several concurrent runs is applied completely or not at all', async () => {
    const project = createNodeProject(EXISTING_FILES);
    const original = project.snapshot();
    const results = await Promise.all(
      [1, 2, 3, 4].map((n) => startRun(project, ...toSetFlags(`houseRules=Rule ${n}.`))),
    );
    const refused = results.filter(({ status }) => status !== 0);
    for (const { status, stderr } of refused)
      expect([status, stderr]).toEqual([2, expect.stringMatching(/Run again|Try again/)]);
    const journals = Object.keys(project.snapshot()).filter((path) => path.startsWith(`${LOCAL_DIRECTORY}/undo/`));
    expect(journals).toHaveLength(results.length - refused.length);
    expect(project.read('CLAUDE.md').match(/Rule \d/g)).toHaveLength(1);
    expectUpToDate(project);
    runSetupWithYes(project, 'remove');
    expect(project.snapshot()).toEqual(original);
  });

  test('the lock of a running process blocks another run', async () => {
    const project = createNodeProject({ [`${RUN_DIRECTORY}/${process.pid}.lock`]: '' });
    const before = project.snapshot();
    expect(await startRun(project)).toEqual({ status: 2, stderr: expect.stringContaining('another Plumbline run') });
    expect(project.snapshot()).toEqual(before);
  });

  test.runIf(process.platform === 'linux')('the lock of a zombie process is ignored', () => {
    // Node reaps a child only between callbacks, so this one is a zombie while the command runs.
    const { pid } = spawn(process.execPath, ['-e', '0']);
    runSetupWithYes(createNodeProject({ [`${RUN_DIRECTORY}/${pid}.lock`]: '' }));
  });

  test('a stale lock is ignored even if its process id has been reused', () => {
    const lock = `${RUN_DIRECTORY}/${process.pid}.lock`;
    const project = createNodeProject({ [lock]: '' });
    utimesSync(project.path(lock), 1, 1);
    runSetupWithYes(project);
    expect(project.has(RUN_DIRECTORY)).toBe(false);
  });

  test.each([
    ['changes', 'CLAUDE.md'],
    ['appears', CODER],
  ])('a file that %s during the preview stops the write', async (_name, file) => {
    const project = createNodeProject(EXISTING_FILES);
    const plan = plans.setup(project);
    project.write(file, 'Just typed.\n');
    const before = project.snapshot();
    await expect(applyTestPlan(plan)).rejects.toThrow(`${file}: changed since the preview`);
    expect(project.snapshot()).toEqual(before);
  });
});
