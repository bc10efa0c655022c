import { chmodSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createProject, createTemporaryDirectory, NODE_APP, runPlumbline } from '../support/project.ts';
import {
  CODER,
  editJsonFile,
  formatJson,
  GUARD,
  IS_WINDOWS,
  LOCAL_DIRECTORY,
  LOCAL_SETTINGS,
  runSetupWithYes,
} from '../support/setup.ts';

const FAULT_INJECTOR = fileURLToPath(new URL('../rerun/faults.cjs', import.meta.url));
const TOKEN = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
const PASSPHRASE = 'correct horse battery';
const SETTINGS_WITH_SECRETS = formatJson({ env: { GH: TOKEN, PHRASE: PASSPHRASE } });
const FIRST_JOURNAL = `${LOCAL_DIRECTORY}/undo/1.json`;
const EXCLUDE_FILE = '.git/info/exclude';

const listFilesContaining = (project, text) =>
  Object.entries(project.snapshot()).flatMap(([path, content]) => (content.includes(text) ? [path] : []));

const runWithFault = (project, kind, callCount) =>
  runPlumbline(['--yes'], {
    cwd: project.root,
    env: {
      NODE_OPTIONS: `--require "${FAULT_INJECTOR}"`,
      FAULT_CALL: 'renameSync',
      FAULT_COUNT: `${callCount}`,
      FAULT_KIND: kind,
    },
  });

test('undo restores what remove deleted, and then the original bytes', () => {
  const project = createProject();
  const original = [project.snapshot(), project.read(EXCLUDE_FILE)];
  runSetupWithYes(project, '--set', 'houseRules=Amounts are in cents.');
  const installed = [project.snapshot(), project.read(EXCLUDE_FILE)];
  for (const [command, expected] of [
    ['remove', original],
    ['undo', installed],
    ['undo', original],
  ]) {
    runSetupWithYes(project, command);
    expect([project.snapshot(), project.read(EXCLUDE_FILE)]).toEqual(expected);
  }
  expect(project.has('.git/plumbline')).toBe(false);
});

test('without git, the preview of remove shows the answers', () => {
  const project = createProject(NODE_APP, { git: false });
  runSetupWithYes(project, '--set', 'houseRules=Amounts are in cents.');
  expect(project.run('remove').stdout).toMatch(/will be lost:.*Amounts are in cents\./s);
});

test('no journal contains a secret, and undo works after a secret is deleted', () => {
  const project = createProject(NODE_APP, { git: false });
  project.write(LOCAL_SETTINGS, SETTINGS_WITH_SECRETS);
  runSetupWithYes(project);
  for (const secret of [TOKEN, PASSPHRASE]) expect(listFilesContaining(project, secret)).toEqual([LOCAL_SETTINGS]);
  editJsonFile(project, LOCAL_SETTINGS, ({ env }) => delete env.GH);
  runSetupWithYes(project, 'undo');
  expect(project.json(LOCAL_SETTINGS)).toEqual({ env: { PHRASE: PASSPHRASE } });
});

test('the next run redacts the journal of an earlier release', () => {
  const files = [{ path: LOCAL_SETTINGS, before: SETTINGS_WITH_SECRETS, after: `${SETTINGS_WITH_SECRETS}\n` }];
  const project = createProject(
    { [FIRST_JOURNAL]: formatJson({ format: 1, files, emptyFolders: [] }) },
    { git: false },
  );
  runSetupWithYes(project);
  expect(listFilesContaining(project, TOKEN)).toEqual([]);
});

test('a kill leaves no copy of a secret, and no temporary file that git would stage', () => {
  const project = createProject();
  project.write(LOCAL_SETTINGS, SETTINGS_WITH_SECRETS);
  expect(runWithFault(project, 'SIGKILL', 4).status).not.toBe(0);
  expect(listFilesContaining(project, TOKEN)).toEqual([LOCAL_SETTINGS]);
  expect(project.git('add', '-A', '--dry-run')).not.toMatch(/plumbline-(tmp|run)|settings\.local/);
  runSetupWithYes(project);
  runSetupWithYes(project, 'undo');
  expect(project.read(LOCAL_SETTINGS)).toBe(SETTINGS_WITH_SECRETS);
});

test('damaged journals block no run, and undo reports the damage', () => {
  const files = { [FIRST_JOURNAL]: '', '.plumbline-run/pending.json': '{"format":1,\0\0\0\0' };
  const project = createProject({ ...NODE_APP, ...files }, { git: false });
  runSetupWithYes(project);
  runSetupWithYes(project, 'undo');
  const { status, stdout } = project.run('undo', '--yes');
  expect([status, stdout]).toEqual([1, expect.stringContaining('is damaged')]);
});

test('journals that git tracks are ignored', () => {
  const files = [{ path: 'planted.txt', before: 'Planted.\n' }];
  const project = createProject({
    [FIRST_JOURNAL]: formatJson({ format: 1, files, emptyFolders: [] }),
    '.plumbline-run/pending.json': formatJson({ format: 1, files, newFolders: [] }),
  });
  expect(runSetupWithYes(project, 'undo').stdout).toContain('Nothing to undo');
  expect(project.has('planted.txt')).toBe(false);
});

test('personal files stay ignored on a branch without the set-up', () => {
  const project = createProject();
  project.git('checkout', '-q', '-b', 'set-up');
  expect(runSetupWithYes(project, '--commit').stdout).toContain(`/${LOCAL_SETTINGS}`);
  project.git('checkout', '-q', '-');
  expect([project.has(LOCAL_SETTINGS), project.git('status', '--porcelain')]).toEqual([true, '']);
});

test('the exclude patterns stay until the last worktree is removed', () => {
  const project = createProject();
  const worktree = join(createTemporaryDirectory(), 'worktree');
  project.git('worktree', 'add', '-q', worktree);
  runSetupWithYes(project);
  runSetupWithYes(project, worktree);
  runSetupWithYes(project, 'remove');
  expect(project.read(EXCLUDE_FILE)).toContain(LOCAL_SETTINGS);
  runSetupWithYes(project, 'remove', worktree);
  expect(project.read(EXCLUDE_FILE)).not.toContain(LOCAL_SETTINGS);
});

test('a commit that a hook refused is made by the next run', () => {
  const project = createProject({ ...NODE_APP, 'CLAUDE.md': 'Amounts are in cents.\n' });
  project.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n');
  chmodSync(project.path('.git/hooks/pre-commit'), 0o755);
  expect(project.run('--yes', '--commit').status).toBe(1);
  project.delete('.git/hooks/pre-commit');
  expect(runSetupWithYes(project, '--commit').stdout).toContain('Committed');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('no commit is made when .claude is a submodule', () => {
  const project = createProject();
  const { root } = createProject({ 'README.md': 'Shared.\n' });
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', root, '.claude');
  project.commit();
  const { status, stdout } = project.run('--yes', '--commit');
  expect([status, stdout]).toEqual([1, expect.stringContaining('.claude is a submodule')]);
  expect(project.git('rev-list', '--count', 'HEAD')).toBe('2\n');
});

test.skipIf(IS_WINDOWS).each(['remove', 'undo'])('%s skips and lists files that are linked outside', (command) => {
  const project = createProject();
  runSetupWithYes(project);
  const target = join(createTemporaryDirectory(), 'agents');
  renameSync(project.path('.claude/agents'), target);
  symlinkSync(target, project.path('.claude/agents'));
  expect(runSetupWithYes(project, command).stdout).toContain(`${CODER} (skipped`);
  expect([CODER, GUARD].map(project.has)).toEqual([true, false]);
});

test.each(['EPERM', 'EBUSY', 'EXDEV'])('a rename that fails once with %s still completes', (code) => {
  const project = createProject(NODE_APP, { git: false });
  expect(runWithFault(project, code, 5).status).toBe(0);
  expect(Object.keys(project.snapshot()).filter((path) => /plumbline-(tmp|run)/.test(path))).toEqual([]);
});

test('undo on a branch without the last run is refused, and still works on the branch that has it', () => {
  const project = createProject(NODE_APP);
  runSetupWithYes(project);
  project.commit();
  const expected = project.read('CLAUDE.md');
  project.git('switch', '-q', '-c', 'feature');
  runSetupWithYes(project, '--set', 'houseRules=Be brief.');
  project.commit();
  project.git('switch', '-q', '-');
  expect(project.run('undo', '--yes')).toMatchObject({ status: 2, stderr: expect.stringContaining('branch') });
  project.git('switch', '-q', 'feature');
  runSetupWithYes(project, 'undo');
  expect(project.read('CLAUDE.md')).toBe(expected);
});
