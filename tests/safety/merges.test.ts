import { describe, expect, test } from 'vitest';
import { listSharedFiles, listUnmergedPaths, tryGit } from '../support/branches.ts';
import { createProject, NODE_APP } from '../support/project.ts';
import {
  CONFIG,
  expectRefusal,
  GUARD,
  HOOK_CONFIG,
  LOCK,
  runSetupWithYes,
  SETTINGS,
  toSetFlags,
} from '../support/setup.ts';

const REVIEWER = '.claude/agents/reviewer.md';
const TEST_COMMAND = 'commands.test=make check';

function createMainBranchProject(answers = [], files = {}) {
  const project = createProject({ ...NODE_APP, ...files });
  project.git('branch', '-M', 'main');
  runSetupWithYes(project, ...toSetFlags(...answers));
  project.commit('Set up');
  return project;
}

/** Creates diverged `feature` and `main` branches, and leaves `main` checked out. */
function createBranches({ base = [], feature, main, edit = (_project, _branch) => {} }) {
  const project = createMainBranchProject(base);
  project.git('branch', 'feature');
  for (const [branch, answers] of Object.entries({ feature, main })) {
    project.git('checkout', '-q', branch);
    runSetupWithYes(project, ...toSetFlags(...answers));
    edit(project, branch);
    project.commit(`Change ${branch}`);
  }
  return project;
}

/** Resolves only the lock and the config, and stages the other files as git left them. */
function resolveState(project, lockBranch, config) {
  project.write(LOCK, project.git('show', `${lockBranch}:${LOCK}`));
  project.write(CONFIG, config);
  project.git('add', '-A');
}

function expectSameResult(project, expected) {
  runSetupWithYes(project);
  expect(listSharedFiles(project)).toEqual(listSharedFiles(expected));
  expect(project.run('--check').status).toBe(0);
}

function expectCleanRemoval(project) {
  runSetupWithYes(project, 'remove');
  expect(listSharedFiles(project)).toEqual(NODE_APP);
}

const OPERATIONS = {
  'an uncommitted merge': { start: [['merge', 'feature']], finish: [] },
  'a committed merge': { start: [['merge', 'feature']], finish: [['commit', '--no-edit']] },
  'a cherry-pick': { start: [['cherry-pick', 'feature']], finish: [['commit', '--no-edit']] },
  'a rebase': {
    start: [
      ['checkout', 'feature'],
      ['rebase', 'main'],
    ],
    finish: [['-c', 'core.editor=true', 'rebase', '--continue']],
  },
};

describe.each(['main', 'feature'])('with the lock of %s', (lockBranch) => {
  test.each(Object.keys(OPERATIONS))('%s of a pack and a command equals one person making both changes', (name) => {
    const expected = createMainBranchProject(['packs=lifecycle,git', TEST_COMMAND]);
    const project = createBranches({ feature: ['packs=lifecycle,git'], main: [TEST_COMMAND] });
    for (const args of OPERATIONS[name].start) tryGit(project, ...args);
    expect(listUnmergedPaths(project)).toContain(LOCK);
    resolveState(project, lockBranch, expected.read(CONFIG));
    for (const args of OPERATIONS[name].finish) project.git(...args);
    expectSameResult(project, expected);
    expectCleanRemoval(project);
  });

  test('conflicting house rules are regenerated from the config', () => {
    const expected = createMainBranchProject(['houseRules=Amounts are in cents.']);
    const project = createBranches({ feature: ['houseRules=Amounts are in cents.'], main: ['houseRules=Use UTC.'] });
    tryGit(project, '-c', 'merge.conflictStyle=diff3', 'merge', 'feature');
    resolveState(project, lockBranch, expected.read(CONFIG));
    expect(project.read('CLAUDE.md')).toContain('<<<<<<<');
    expect(project.run('--check').status).toBe(1);
    expectSameResult(project, expected);
    expectCleanRemoval(project);
  });

  test('conflicting commands are regenerated in Markdown, the settings and the hook config', () => {
    const expected = createMainBranchProject(['commands.test=make all']);
    const project = createBranches({ feature: ['commands.test=make verify'], main: [TEST_COMMAND] });
    tryGit(project, 'merge', 'feature');
    expect(listUnmergedPaths(project)).toEqual(expect.arrayContaining(['CLAUDE.md', HOOK_CONFIG]));
    resolveState(project, lockBranch, expected.read(CONFIG));
    expectSameResult(project, expected);
  });

  test('a pack that one branch dropped is not saved under omit', () => {
    const expected = createMainBranchProject(['houseRules=Use UTC.']);
    const project = createBranches({ base: ['packs=git'], feature: ['packs='], main: ['houseRules=Use UTC.'] });
    tryGit(project, 'merge', 'feature');
    resolveState(project, lockBranch, expected.read(CONFIG));
    expectSameResult(project, expected);
  });

  test.each(['orchestrator=lead', 'preset=lean'])('a renamed orchestrator merges with %s', (answer) => {
    const expected = createMainBranchProject([answer, 'orchestrator=boss', TEST_COMMAND]);
    const project = createBranches({ feature: ['orchestrator=boss', 'packs=git'], main: [answer, TEST_COMMAND] });
    tryGit(project, 'merge', 'feature');
    resolveState(project, lockBranch, expected.read(CONFIG));
    expectSameResult(project, expected);
  });

  test('two first set-ups merge into one', () => {
    const expected = createMainBranchProject(['packs=git', TEST_COMMAND]);
    const project = createProject();
    project.git('branch', '-M', 'main');
    const start = project.git('rev-parse', 'HEAD').trim();
    for (const [branch, answer] of [
      ['feature', 'packs=git'],
      ['main', TEST_COMMAND],
    ]) {
      project.git('checkout', '-q', '-B', branch, start);
      runSetupWithYes(project, ...toSetFlags(answer));
      project.commit(`Set up ${branch}`);
    }
    tryGit(project, 'merge', 'feature');
    resolveState(project, lockBranch, expected.read(CONFIG));
    expectSameResult(project, expected);
  });

  test("the users' edits and rules survive beside regenerated conflicts", () => {
    const edit = (project, branch) => {
      if (branch === 'main')
        project.edit('CLAUDE.md', (text) => text.replace('\n<!-- plumbline:end', '\nAsk Ann.\n$&'));
      else project.edit(SETTINGS, (text) => text.replace('{\n', '{\n  "model": "opus",\n'));
    };
    const expected = createMainBranchProject([TEST_COMMAND]);
    for (const branch of ['main', 'feature']) edit(expected, branch);
    const project = createBranches({ feature: ['commands.test=make verify'], main: [TEST_COMMAND], edit });
    tryGit(project, 'merge', 'feature');
    resolveState(project, lockBranch, expected.read(CONFIG));
    expect(project.read('CLAUDE.md')).toContain('Ask Ann.');
    expectSameResult(project, expected);
  });

  test('what the discarded config generated is removed', () => {
    const expected = createMainBranchProject([TEST_COMMAND]);
    const project = createBranches({
      feature: ['packs=git', 'houseRules=Use UTC.', 'hooks.reminder=on'],
      main: [TEST_COMMAND],
    });
    tryGit(project, 'merge', 'feature');
    resolveState(project, lockBranch, expected.read(CONFIG));
    expectSameResult(project, expected);
  });
});

test('a clone of a squashed merge, which has no lock for the pack, updates its files', () => {
  const expected = createMainBranchProject(['packs=lifecycle,git', TEST_COMMAND]);
  const project = createBranches({ feature: ['packs=lifecycle,git'], main: [TEST_COMMAND] });
  tryGit(project, 'merge', '--squash', 'feature');
  resolveState(project, 'main', expected.read(CONFIG));
  project.commit('Squash');
  project.git('branch', '-D', 'feature');
  const clone = project.clone();
  runSetupWithYes(clone);
  const { [LOCK]: _lock, ...expectedFiles } = listSharedFiles(expected);
  expect(listSharedFiles(clone)).toMatchObject(expectedFiles);
});

test('remove directly after a merge deletes what both branches generated', () => {
  const expected = createMainBranchProject(['packs=git', TEST_COMMAND]);
  const project = createBranches({ feature: ['packs=git'], main: [TEST_COMMAND] });
  tryGit(project, 'merge', 'feature');
  resolveState(project, 'main', expected.read(CONFIG));
  expectCleanRemoval(project);
});

test("a conflict in the users' own text is refused with its file and line", () => {
  const edit = (project, branch) => project.edit(REVIEWER, (text) => `${text}Ask ${branch}.\n`);
  const project = createBranches({ feature: [], main: [], edit });
  tryGit(project, 'merge', 'feature');
  const line =
    project
      .read(REVIEWER)
      .split('\n')
      .findIndex((text) => text.startsWith('<<<<<<<')) + 1;
  expectRefusal(project, `${REVIEWER}:${line}: contains a merge conflict`);
  const result = project.run('--check');
  expect(result.stderr).toContain(`${REVIEWER}:${line}`);
  expect(result.status).toBe(1);
});

test("a conflict in the users' own settings is refused", () => {
  const edit = (project, branch) =>
    project.edit(SETTINGS, (text) => text.replace('{\n', `{\n  "model": "${branch}",\n`));
  const project = createBranches({ feature: [], main: [], edit });
  tryGit(project, 'merge', 'feature');
  expectRefusal(project, `${SETTINGS}:2: contains a merge conflict`);
});

test('a line that an earlier run generated, and that the user typed again, stays', () => {
  const project = createMainBranchProject(['houseRules=Use UTC.']);
  runSetupWithYes(project, ...toSetFlags('houseRules=Amounts are in cents.'));
  project.commit('Change the rule');
  project.edit('CLAUDE.md', (text) => text.replace('Amounts are in cents.', 'Use UTC.'));
  runSetupWithYes(project);
  expect(project.read('CLAUDE.md')).toContain('Use UTC.');
});

describe('text that an unmerged branch also generated', () => {
  test.each([
    ['CLAUDE.md', 'houseRules=Use UTC.'],
    ['.gitignore', 'packs=lifecycle'],
    [SETTINGS, 'readableEnvFiles=.env.test'],
  ])('is preserved when the user types it into %s', (path, answer) => {
    const project = createBranches({ feature: [answer], main: ['models.coder=opus'] });
    const typedText = project.git('show', `feature:${path}`);
    expect(typedText).not.toBe(project.read(path));
    project.write(path, typedText);
    // An edited file makes the run read the history.
    project.edit(REVIEWER, (text) => `${text}Check the cents.\n`);
    runSetupWithYes(project);
    expect(project.read(path)).toBe(typedText);
  });

  test('is removed after a cherry-pick if the config no longer generates it', () => {
    const expected = createMainBranchProject(['models.coder=opus']);
    const project = createBranches({ feature: ['houseRules=Use UTC.'], main: ['models.coder=opus'] });
    tryGit(project, 'cherry-pick', 'feature');
    resolveState(project, 'main', expected.read(CONFIG));
    project.git('commit', '--no-edit');
    expect(project.read('CLAUDE.md')).toContain('Use UTC.');
    expectSameResult(project, expected);
  });
});

test('content that was stashed during a run is managed again after git stash pop', () => {
  const files = { ...NODE_APP, 'CLAUDE.md': '# Shop\n', [SETTINGS]: '{}\n', '.gitignore': 'dist\n' };
  const [project, expected] = [createProject(files), createProject(files)];
  runSetupWithYes(expected);
  runSetupWithYes(expected, ...toSetFlags(TEST_COMMAND));
  runSetupWithYes(project);
  project.git('stash');
  runSetupWithYes(project);
  project.git('stash', 'pop');
  runSetupWithYes(project, ...toSetFlags(TEST_COMMAND));
  expect(listSharedFiles(project)).toEqual(listSharedFiles(expected));
  runSetupWithYes(project, 'remove');
  expect(listSharedFiles(project)).toEqual(files);
});

test('an edited agent has its role, its edits and its updates after a round trip through lean', () => {
  const project = createProject(NODE_APP, { git: false });
  runSetupWithYes(project);
  const { agents } = project.json(HOOK_CONFIG);
  project.edit(REVIEWER, (text) => `${text}Check the cents.\n`);
  runSetupWithYes(project, '--preset', 'lean');
  runSetupWithYes(project, '--preset', 'team', ...toSetFlags(TEST_COMMAND));
  expect(project.json(HOOK_CONFIG).agents).toEqual(agents);
  expect(project.read(REVIEWER)).toBe(`${createMainBranchProject([TEST_COMMAND]).read(REVIEWER)}Check the cents.\n`);
});

describe('--check', () => {
  test('fails on a modified hook program, which a run offers to restore', () => {
    const project = createMainBranchProject();
    const original = project.read(GUARD);
    project.write(GUARD, 'module.exports = {};\n');
    const result = project.run('--check');
    expect(result.stderr).toMatch(/guard\.\w+\. Run ".*--on-conflict replace"/);
    expect(result.status).toBe(1);
    expect(runSetupWithYes(project).output).toContain('--on-conflict');
    expect(project.read(GUARD)).toBe('module.exports = {};\n');
    runSetupWithYes(project, '--on-conflict', 'replace');
    expect(project.read(GUARD)).toBe(original);
  });

  test.each([
    ['deleted', (project) => project.delete(GUARD)],
    ['emptied', (project) => project.write(GUARD, '')],
    ['zeroed', (project) => project.write(GUARD, Buffer.alloc(64))],
    ['truncated', (project) => project.write(HOOK_CONFIG, '{ "hooks"')],
  ])('fails on a %s hook file, which a run restores', (_name, damage) => {
    const project = createMainBranchProject();
    const expected = listSharedFiles(project);
    damage(project);
    expect(project.run('--check').status).toBe(1);
    runSetupWithYes(project);
    expect(listSharedFiles(project)).toEqual(expected);
  });

  test('passes when a hook program has only gained a BOM and CRLF line endings', () => {
    const project = createMainBranchProject();
    project.edit(GUARD, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(project.run('--check').status).toBe(0);
  });

  test('fails on a shared file that git ignores', () => {
    const project = createProject();
    runSetupWithYes(project);
    project.write('.git/info/exclude', 'reviewer.md\n');
    const result = project.run('--check');
    expect(result.stderr).toContain(REVIEWER);
    expect(result.status).toBe(1);
  });

  test.each([LOCK, CONFIG])('fails on a conflict marker in %s', (path) => {
    const project = createMainBranchProject();
    project.edit(path, (text) => `<<<<<<< HEAD\n${text}=======\n>>>>>>> feature\n`);
    const result = project.run('--check');
    expect(result.stderr).toContain(`${path}:1: contains a merge conflict`);
    expect(result.status).toBe(1);
  });

  test('passes when the markers are an example in a code fence', () => {
    const project = createMainBranchProject([], { 'CLAUDE.md': '```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n```\n' });
    expect(project.run('--check').status).toBe(0);
  });
});
