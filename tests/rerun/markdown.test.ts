import { describe, expect, test } from 'vitest';
import {
  BLOCK_BEGIN,
  BLOCK_END,
  CODER,
  CONFIG,
  createConfiguredProject,
  createNodeProject,
  expectRefusal,
  expectUpToDate,
  LOCK,
  runSetupWithYes,
  runWithoutWrites,
  toSetFlags,
} from '../support/setup.ts';

const NOTES = '# Shop\n\nAmounts are in cents.\n';
const toTestCommandFlags = (command) => toSetFlags(`commands.test=${command}`);

describe('the block in CLAUDE.md', () => {
  test("only the block changes, and updates preserve the user's lines in it", () => {
    const project = createConfiguredProject({ 'CLAUDE.md': NOTES }, ...toTestCommandFlags('make one'));
    expect(project.read('CLAUDE.md').startsWith(`${NOTES}\n${BLOCK_BEGIN}\n`)).toBe(true);
    project.edit(
      'CLAUDE.md',
      (text) => `${text.replace(/.*make one.*\n/, '$&- Start the database first.\n')}\nBelow.\n`,
    );
    const edited = project.read('CLAUDE.md');
    expectUpToDate(project);
    runSetupWithYes(project, ...toTestCommandFlags('make two'));
    expect(project.read('CLAUDE.md')).toBe(edited.replaceAll('make one', 'make two'));
  });

  test('a line that the user deleted stays deleted', () => {
    const project = createConfiguredProject({}, ...toSetFlags('houseRules=First rule.', 'houseRules=Second rule.'));
    project.edit('CLAUDE.md', (text) => text.replace('- First rule.\n', ''));
    runSetupWithYes(project, ...toSetFlags('houseRules=First rule.', 'houseRules=Third rule.'));
    expect(project.read('CLAUDE.md').match(/\w+ rule\./g)).toEqual(['Third rule.']);
  });

  test('a line added above its title, with a different bullet, is not drift', () => {
    const project = createConfiguredProject();
    project.edit('CLAUDE.md', (text) => text.replace(`${BLOCK_BEGIN}\n`, '$&* Mine.\n'));
    expectUpToDate(project);
  });

  test('a moved block is updated at its new location', () => {
    const project = createConfiguredProject({ 'CLAUDE.md': NOTES });
    project.edit('CLAUDE.md', (text) => text.slice(NOTES.length + 1) + NOTES);
    runSetupWithYes(project, ...toTestCommandFlags('make two'));
    expect(project.read('CLAUDE.md')).toMatch(new RegExp(`^${BLOCK_BEGIN}[^]+make two[^]+${BLOCK_END}\n${NOTES}$`));
  });

  test('markers in a code fence are ignored', () => {
    const example = `\`\`\`md\n${BLOCK_BEGIN}\nexample\n${BLOCK_END}\n\`\`\`\n`;
    const project = createConfiguredProject({ 'CLAUDE.md': example });
    expect(project.read('CLAUDE.md').startsWith(`${example}\n${BLOCK_BEGIN}`)).toBe(true);
    expectUpToDate(project);
  });

  test.each([
    ['has no end', `a\n${BLOCK_BEGIN}\nMy sentence.\n`, 2],
    ['has no beginning', `a\nb\n${BLOCK_END}\n`, 3],
    ['is reversed', `${BLOCK_END}\n${BLOCK_BEGIN}\n`, 1],
    ['begins twice', `${BLOCK_BEGIN}\n${BLOCK_BEGIN}\n${BLOCK_END}\n`, 2],
    ['is doubled', `${BLOCK_BEGIN}\n${BLOCK_END}\n`.repeat(2), 3],
  ])('a block that %s is refused with its line', (_name, text, line) => {
    expectRefusal(createNodeProject({ 'CLAUDE.md': text }), `CLAUDE.md:${line}: `);
  });

  test('a deleted end marker fails every re-run, and remove', () => {
    const project = createConfiguredProject();
    project.edit('CLAUDE.md', (text) => text.replace(BLOCK_END, 'My sentence.'));
    for (const args of [[], [], ['remove']]) expectRefusal(project, 'CLAUDE.md:1: ', ...args);
  });

  test('each AGENTS.md is imported, and the importing file is removed with its package', () => {
    const project = createConfiguredProject({ 'AGENTS.md': '# Root\n', 'packages/a/AGENTS.md': '# A\n' });
    for (const file of ['CLAUDE.md', 'packages/a/CLAUDE.md']) expect(project.read(file)).toMatch(/^@AGENTS\.md$/m);
    project.delete('packages');
    runSetupWithYes(project);
    expect([project.has('packages'), project.read(CONFIG).includes('omit')]).toEqual([false, false]);
  });
});

describe('a conflict between an edit and an update', () => {
  function createConflictedProject() {
    const project = createConfiguredProject({}, '--preset', 'lean', ...toTestCommandFlags('make one'));
    project.edit('CLAUDE.md', (text) => text.replace('make one', 'make mine'));
    project.edit(CONFIG, (text) => text.replace('make one', 'make two'));
    return project;
  }

  test("keeps the user's version, shows the diff, writes the other files and exits 1 until it is resolved", () => {
    const project = createConflictedProject();
    const userText = project.read('CLAUDE.md');
    const { status, stdout, stderr } = project.run('--yes');
    expect([status, project.read('CLAUDE.md')]).toEqual([1, userText]);
    expect(stdout).toMatch(/^-.*make mine.*\n\+.*make two/m);
    expect(stderr).toContain('--on-conflict');
    expect(project.read('.claude/hooks/plumbline/config.json')).toContain('make two');
    for (const flag of ['--yes', '--check']) expect(runWithoutWrites(project, flag).status).toBe(1);
  });

  test.each([
    ['keep', 'make mine'],
    ['replace', 'make two'],
  ])('--on-conflict %s resolves it, and the resolution persists', (resolution, expectedCommand) => {
    const project = createConflictedProject();
    runSetupWithYes(project, '--on-conflict', resolution, ...toSetFlags('houseRules=A new rule.'));
    expect(project.read('CLAUDE.md').match(/make \w+|A new rule|<{7}/g)).toEqual([expectedCommand, 'A new rule']);
    expectUpToDate(project);
    expect(project.run('--check').status).toBe(0);
  });

  test('undo restores what replace overwrote', () => {
    const project = createConflictedProject();
    const before = project.snapshot();
    runSetupWithYes(project, '--on-conflict', 'replace');
    runSetupWithYes(project, 'undo');
    expect(project.snapshot()).toEqual(before);
  });
});

describe('agents and skills', () => {
  test("updates are merged with the user's edits", () => {
    const project = createConfiguredProject();
    project.edit(CODER, (text) => `${text.replace('name: coder\n', '$&color: red\n')}\nPrefer small commits.\n`);
    const edited = project.read(CODER);
    runSetupWithYes(project, ...toSetFlags('models.coder=opus'));
    expect(project.read(CODER)).toBe(edited.replace(/^model: .*/m, 'model: opus'));
  });

  test('a front-matter key is never duplicated', () => {
    const project = createConfiguredProject();
    project.edit(CODER, (text) => text.replace(/^model: .*\n/m, '').replace('name: coder\n', 'model: haiku\n$&'));
    project.run('--yes', '--on-conflict', 'replace', ...toSetFlags('models.coder=opus'));
    expect(project.read(CODER).match(/^model: .*/gm)).toEqual(['model: opus']);
  });

  test.each([
    ['with the generated file name', CODER],
    ['with another file name', '.claude/agents/team/mine.md'],
  ])('a user-defined agent %s is preserved and referenced', (_name, path) => {
    const userText = '---\nname: coder\ndescription: Mine.\n---\nMy own.\n';
    const skill = '.claude/skills/ideate/SKILL.md';
    const project = createConfiguredProject({ [path]: userText, [skill]: 'My skill.\n' });
    expect(project.has(CODER)).toBe(path === CODER);
    expect(project.read('.claude/agents/shop-orchestrator.md')).toContain('`coder`');
    runSetupWithYes(project, 'remove');
    expect([project.read(path), project.read(skill)]).toEqual([userText, 'My skill.\n']);
  });

  test('an agent that was moved to another file becomes user-defined, and is still referenced', () => {
    const project = createConfiguredProject();
    project.write('.claude/agents/team/mine.md', project.read(CODER));
    project.delete(CODER);
    runSetupWithYes(project);
    expect([project.has(CODER), project.read(CONFIG).includes('omit')]).toEqual([false, false]);
    expect(project.read('CLAUDE.md')).toContain('`coder`');
    expectUpToDate(project);
  });

  test('a file that is no longer generated is deleted only if it is unedited', () => {
    const project = createConfiguredProject();
    project.edit(CODER, (text) => `${text}Mine.\n`);
    project.edit('.claude/agents/tester.md', (text) => `${text.replaceAll('\n', ' \r\n')}\r\n`);
    expect(runSetupWithYes(project, '--preset', 'lean').stdout).toContain(`${CODER} (you edited it, so it stays)`);
    expect(Object.keys(project.snapshot()).filter((path) => /agents\/|skills/.test(path))).toEqual([CODER]);
    expectUpToDate(project);
  });
});

describe('content that the user deleted', () => {
  const listReferencingFiles = (project, name) =>
    Object.entries(project.snapshot()).flatMap(([path, text]) =>
      path.endsWith('.md') && new RegExp(`[\`-]${name}\\b`).test(text) ? path : [],
    );

  test('an agent stays deleted, references to it are removed, and removing it from omit restores it', () => {
    const project = createConfiguredProject();
    const referencingFiles = listReferencingFiles(project, 'reviewer');
    expect(referencingFiles).toContain('CLAUDE.md');
    project.delete('.claude/agents/reviewer.md');
    runSetupWithYes(project);
    expect(project.read(CONFIG)).toContain('omit:\n  - reviewer\n');
    expect([project.has('.claude/agents/reviewer.md'), listReferencingFiles(project, 'reviewer')]).toEqual([false, []]);
    expectUpToDate(project);
    project.edit(CONFIG, (text) => text.replace('  - reviewer\n', ''));
    runSetupWithYes(project);
    expect([project.has('.claude/agents/reviewer.md'), listReferencingFiles(project, 'reviewer')]).toEqual([
      true,
      referencingFiles,
    ]);
  });

  test('a block, a skill, the issue log and an ignore line stay deleted until omit is cleared', () => {
    const project = createConfiguredProject({ 'CLAUDE.md': NOTES, '.gitignore': 'dist\n' });
    const listSharedEntries = () =>
      Object.entries(project.snapshot()).filter(([path]) => !/plumbline\/(local|config\.y)/.test(path));
    const complete = listSharedEntries();
    const files = ['.claude/skills/ideate', 'KNOWN_ISSUES.md'];
    for (const file of files) project.delete(file);
    project.write('CLAUDE.md', NOTES);
    project.write('.gitignore', 'dist\n');
    runSetupWithYes(project);
    expect(files.filter(project.has)).toEqual([]);
    expect([project.read('CLAUDE.md'), project.read('.gitignore')]).toEqual([NOTES, 'dist\n']);
    expectUpToDate(project);
    runSetupWithYes(project, ...toSetFlags('omit='));
    const isSettings = ([path]) => path.includes('settings') || path === LOCK;
    expect(listSharedEntries().filter((file) => !isSettings(file))).toEqual(
      complete.filter((file) => !isSettings(file)),
    );
  });

  test('the issue log is seeded once, and is then preserved in any encoding', () => {
    const project = createConfiguredProject();
    project.write('KNOWN_ISSUES.md', Buffer.from('## Caf\xe9 prices\n', 'latin1'));
    runSetupWithYes(project, ...toSetFlags('commitConvention=scoped'));
    runSetupWithYes(project, 'remove');
    expect(project.snapshot()['KNOWN_ISSUES.md']).toBe('## Caf\xe9 prices\n');
  });
});
