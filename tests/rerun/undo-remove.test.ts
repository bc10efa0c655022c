import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createFileChange } from '../../src/plan/plan.ts';
import {
  applyTestPlan,
  BLOCK_END,
  CODER,
  CONFIG,
  createConfiguredProject,
  createNodeProject,
  editJsonFile,
  expectRefusal,
  expectUpToDate,
  GUARD,
  IS_WINDOWS,
  LOCAL_ANSWERS,
  LOCAL_DIRECTORY,
  LOCAL_SETTINGS,
  LOCK,
  plans,
  runSetupWithYes,
  runWithoutWrites,
  SETTINGS,
  toSetFlags,
} from '../support/setup.ts';
import { toCrlf } from '../support/text.ts';

const EXISTING_FILES = {
  'CLAUDE.md': '# Shop\n\nAmounts are in cents.',
  '.gitignore': 'dist',
  [SETTINGS]: '{ "permissions": { "allow": ["Bash(ls)"], "deny": [ ] } }',
};

describe.each(['undo', 'remove'])('%s, after a first run', (command) => {
  test('previews, restores the original files and directories, and then has nothing to do', () => {
    const project = createNodeProject(EXISTING_FILES);
    mkdirSync(project.path('.claude/agents'));
    const original = project.snapshot();
    runSetupWithYes(project, '--preset', 'full', ...toSetFlags('policy=auto', 'local.hooks.loop=off'));
    project.write(`${LOCAL_DIRECTORY}/sessions/one/loop.json`, '{}');
    const preview = runWithoutWrites(project, command);
    expect([preview.status, preview.stdout]).toEqual([2, expect.stringContaining(`delete   ${CODER}`)]);
    runSetupWithYes(project, command);
    expect(project.snapshot()).toEqual(original);
    expect(runSetupWithYes(project, command).stdout).toContain(`Nothing to ${command}`);
  });

  test('keeps and lists what the user has edited or added since', () => {
    const project = createConfiguredProject(EXISTING_FILES);
    const added = { '.claude/agents/mine.md': 'Mine.\n', '.claude/skills/ideate/data/keep.txt': 'Keep.\n' };
    for (const [file, text] of Object.entries(added)) project.write(file, text);
    const edited = [CODER, GUARD, 'KNOWN_ISSUES.md', CONFIG];
    for (const file of edited) project.edit(file, (text) => `${text}# Mine.\n`);
    project.edit('CLAUDE.md', (text) => text.replace(BLOCK_END, 'Inside.\n$&'));
    editJsonFile(project, SETTINGS, ({ permissions }) => permissions.deny.push('Read(mine)'));

    const { stdout } = runSetupWithYes(project, command);
    for (const file of edited) expect(stdout).toContain(`keep     ${file} (you edited it`);
    const remainingFiles = Object.entries(project.snapshot()).filter(
      ([path, text]) => path.startsWith('.claude') && text !== '(directory)',
    );
    expect(remainingFiles.map(([path]) => path).sort()).toEqual(
      [...Object.keys(added), CODER, GUARD, CONFIG, SETTINGS].sort(),
    );
    expect(project.read('CLAUDE.md')).toBe(`${EXISTING_FILES['CLAUDE.md']}\n\nInside.\n`);
    expect(project.json(SETTINGS)).toEqual({ permissions: { allow: ['Bash(ls)'], deny: ['Read(mine)'] } });
    expect(project.read('.gitignore')).toBe('dist');
    expect(runSetupWithYes(project, command).stdout).toContain(`Nothing to ${command}`);
  });

  test.each(['', 'api/'])(
    'keeps importing %sAGENTS.md from a generated CLAUDE.md that the user has edited',
    (directory) => {
      const project = createConfiguredProject({ [`${directory}AGENTS.md`]: 'Amounts are in cents.\n' });
      project.edit(`${directory}CLAUDE.md`, (text) => `${text}Use tabs.\n`);
      expect(runSetupWithYes(project, command).stdout).toContain('still imports AGENTS.md');
      expect(project.read(`${directory}CLAUDE.md`)).toBe('@AGENTS.md\n\nUse tabs.\n');
    },
  );

  test('leaves no import of an AGENTS.md that it deletes', () => {
    const project = createNodeProject({});
    runSetupWithYes(project, ...toSetFlags('instructions=agents'));
    project.edit('CLAUDE.md', (text) => `${text}Use tabs.\n`);
    runSetupWithYes(project, command);
    expect([project.read('CLAUDE.md'), project.has('AGENTS.md')]).toEqual(['Use tabs.\n', false]);
  });

  test('leaves personal files ignored', () => {
    const project = createConfiguredProject();
    editJsonFile(project, LOCAL_SETTINGS, ({ permissions }) => Object.assign(permissions, { allow: ['Bash(ls)'] }));
    project.write(`${LOCAL_DIRECTORY}/notes.txt`, 'Mine.\n');
    runSetupWithYes(project, command);
    expect(project.json(LOCAL_SETTINGS)).toEqual({ permissions: { allow: ['Bash(ls)'] } });
    expect(project.read('.gitignore')).toBe(`${LOCAL_SETTINGS}\n`);
    expect([project.read(`${LOCAL_DIRECTORY}/notes.txt`), project.read(`${LOCAL_DIRECTORY}/.gitignore`)]).toEqual([
      'Mine.\n',
      '*\n',
    ]);
  });

  test('keeps personal answers that were edited manually', () => {
    const project = createConfiguredProject({}, ...toSetFlags('policy=auto'));
    project.edit(LOCAL_ANSWERS, (text) => `${text}# Mine.\n`);
    expect(runSetupWithYes(project, command).stdout).toContain(`keep     ${LOCAL_ANSWERS} (you edited it`);
    expect([project.read(LOCAL_ANSWERS), project.has(`${LOCAL_DIRECTORY}/.gitignore`)]).toEqual([
      expect.stringContaining('# Mine.'),
      true,
    ]);
  });

  test('does not treat changed line endings as an edit', () => {
    const project = createConfiguredProject({ 'CLAUDE.md': 'Mine.\n' });
    for (const [path, text] of Object.entries(project.snapshot()))
      if (text !== '(directory)') project.edit(path, toCrlf);
    runSetupWithYes(project, command);
    expect([project.has('.claude'), project.has('.gitignore'), project.read('CLAUDE.md')]).toEqual([
      false,
      false,
      'Mine.\r\n',
    ]);
  });
});

describe('undo', () => {
  test('reverts the runs in reverse order, up to the last 20', async () => {
    const project = createNodeProject();
    const states = [];
    for (let run = 0; run < 22; run++) {
      await applyTestPlan(plans.setup(project, ['preset=lean', `houseRules=Rule ${run}.`]));
      states.push(project.read('CLAUDE.md'));
    }
    for (const state of states.slice(1, -1).reverse()) {
      await applyTestPlan(plans.undo(project));
      expect(project.read('CLAUDE.md')).toBe(state);
    }
    expect(plans.undo(project).files).toEqual([]);
  });

  test('reverts a later run and preserves the edits made since', () => {
    const project = createConfiguredProject({}, ...toSetFlags('commands.test=make one'));
    const settings = project.json(SETTINGS);
    const [claude, config] = ['CLAUDE.md', CONFIG].map(project.read);
    runSetupWithYes(project, ...toSetFlags('commands.test=make two', 'hooks.guard=off', 'readableEnvFiles=.env'));
    const editSettings = ({ permissions, hooks }) => {
      permissions.deny = [...permissions.deny.filter((rule) => rule !== 'Read(~/.ssh/*_rsa)'), 'Read(mine)'];
      hooks.PreToolUse[0].hooks[0].timeout = 5;
    };
    editJsonFile(project, SETTINGS, editSettings);
    project.edit('CLAUDE.md', (text) => `${text}Mine.\n`);
    project.edit(CONFIG, (text) => text.replace('commitConvention: none', 'commitConvention: scoped # ours'));

    runSetupWithYes(project, 'undo');
    editSettings(settings);
    expect(project.json(SETTINGS)).toEqual(settings);
    expect(project.read('CLAUDE.md')).toBe(`${claude}Mine.\n`);
    expect(project.read(CONFIG)).toBe(config.replace('commitConvention: none', 'commitConvention: scoped # ours'));
  });

  test('reverts a command that records nothing in the lock, and leaves personal files ignored', () => {
    const project = createNodeProject({}, { git: true });
    runSetupWithYes(project, 'add', 'hook', 'notify');
    editJsonFile(project, LOCAL_SETTINGS, (settings) => Object.assign(settings, { model: 'opus' }));
    runSetupWithYes(project, 'undo');
    expect(project.json(LOCAL_SETTINGS)).toEqual({ model: 'opus' });
    expect(project.git('status', '--porcelain')).toBe('?? .gitignore\n');
  });

  test("is refused after a teammate's run has been pulled", () => {
    const project = createNodeProject({}, { git: true });
    runSetupWithYes(project);
    project.commit();
    const teammate = project.clone();
    runSetupWithYes(teammate, ...toSetFlags('packs=git'));
    teammate.commit();
    project.git('pull', '-q', '--ff-only', teammate.root);
    expectRefusal(project, `${LOCK}: changed since the last run here`, 'undo');
  });

  test.skipIf(IS_WINDOWS)('restores binary content, and the mode of a deleted file', async () => {
    const project = createNodeProject({ 'a.zip': Buffer.from([0xff, 0, 1]), 'run.sh': 'true\n' });
    chmodSync(project.path('run.sh'), 0o750);
    const original = project.snapshot();
    const files = [
      createFileChange('a.zip', Buffer.from([0xff, 0, 1]), Buffer.from([0xfe, 0])),
      createFileChange('b.zip', undefined, Buffer.from([0xfd])),
      createFileChange('run.sh', 'true\n', undefined),
    ];
    await applyTestPlan({ root: project.root, files, warnings: [] });
    runSetupWithYes(project, 'undo');
    expect(project.snapshot()).toEqual(original);
    expect(statSync(project.path('run.sh')).mode & 0o777).toBe(0o750);
  });
});

describe('remove', () => {
  test('works in a fresh clone, where there is nothing to undo', () => {
    const project = createNodeProject(EXISTING_FILES, { git: true });
    const original = project.snapshot();
    runSetupWithYes(project, ...toSetFlags('instructions=agents'));
    project.commit();
    const clone = project.clone();
    expect(runSetupWithYes(clone, 'undo').stdout).toContain('Nothing to undo');
    runSetupWithYes(clone, 'remove');
    expect(clone.snapshot()).toEqual(original);
  });

  test('deletes local settings that were copied without their lock and contain only managed entries', () => {
    const project = createConfiguredProject();
    project.delete(LOCAL_DIRECTORY);
    runSetupWithYes(project, 'remove');
    expect(project.has(LOCAL_SETTINGS)).toBe(false);
  });

  test('leaves an adopted issue log, and a project that can be set up again', () => {
    const project = createConfiguredProject({ 'TODO.md': '' });
    runSetupWithYes(project, 'remove');
    expect(project.has('TODO.md')).toBe(true);
    runSetupWithYes(project);
    expectUpToDate(project);
  });
});

test.each([
  ['line endings', toCrlf],
  ['a BOM', (text) => `\uFEFF${text}`],
  ['trailing space', (text) => text.replaceAll('\n', ' \n')],
])('undo deletes a new script that differs only by %s', (_, reformat) => {
  const project = createNodeProject(EXISTING_FILES);
  const original = project.snapshot();
  runSetupWithYes(project, 'add', 'hook', 'greet', '--event', 'SessionStart');
  const script = Object.keys(project.snapshot()).find((path) => path.endsWith('greet.cjs'));
  project.write(script, reformat(project.read(script)));
  runSetupWithYes(project, 'undo');
  expect(project.snapshot()).toEqual(original);
});
