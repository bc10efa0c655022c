import { describe, expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';

const CONFIG = '.claude/plumbline/config.yaml';
const PASSWORD = ['Zq7', 'kX92', 'mWp4t'].join('');
const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const SECRET_COMMAND = `DATABASE_URL=postgres://app:${PASSWORD}@db/app npm test`;

const getAnswer = (project, key) => project.run('show', '--json').json.answers.find((row) => row.key === key).value;
const listFilesContaining = (project, text) =>
  Object.entries(project.snapshot()).flatMap(([path, content]) => (content.includes(text) ? [path] : []));

function expectRefusal(project, args, message) {
  const before = project.snapshot();
  const result = project.run('--yes', ...args);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(project.snapshot()).toEqual(before);
  return result;
}

describe('a secret in an answer', () => {
  const project = createProject({
    ...NODE_APP,
    'answers.yaml': `houseRules:\n  - Be brief.\n  - Push with ${TOKEN}\n`,
  });

  test.each([
    [
      'a command',
      ['--set', `commands.test=${SECRET_COMMAND}`],
      /commands\.test contains a secret.*environment variable/,
    ],
    ['a house rule', ['--set', `houseRules=Push with ${TOKEN}`], /houseRules contains a secret/],
    ['a list of names', ['--set', `omit=${TOKEN}`], /omit contains a secret/],
    ['an answers file', ['--answers', 'answers.yaml'], /answers\.yaml:3: houseRules contains a secret/],
  ])('is refused in %s, and not printed', (_name, args, message) => {
    expect(expectRefusal(project, args, message).output).not.toMatch(new RegExp(`${PASSWORD}|${TOKEN}`));
  });

  test('is refused in the profile', () => {
    const result = project.run('profile', '--yes', '--set', `role=Admin, ${TOKEN}`);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('role contains a secret') });
  });

  test('is refused at a prompt, which stays open', async () => {
    const terminal = openTerminal(['--preset', 'lean', '--set', 'projectType=cli', '--set', 'commitConvention=none'], {
      cwd: project.root,
    });
    await terminal.answer('Is this right?');
    await terminal.answer('Any house rules?', ...Array(5).fill(KEYS.down), ' ');
    await terminal.answer('A house rule', TOKEN);
    await terminal.waitForPrompt('contains a secret');
    expect(terminal.prompt()).toContain('A house rule');
  });

  test.each(['DATABASE_URL=postgres://app:app@localhost/app npm test', 'API_TOKEN=$API_TOKEN npm test'])(
    'is not detected in %s',
    (command) => {
      const { json } = project.run('--dry-run', '--json', '--set', `commands.test=${command}`);
      expect(json.files.find(({ path }) => path === 'CLAUDE.md').content).toContain(command);
    },
  );

  test('that is saved already gets a warning, and reaches no other file', () => {
    const config = `commands:\n  test: ${SECRET_COMMAND}\nhouseRules:\n  - Be brief.\n  - Push with ${TOKEN} only.\n`;
    const project = createProject({ ...NODE_APP, [CONFIG]: `preset: team\n${config}` });
    const { status, json } = project.run('--yes', '--json');
    expect(status).toBe(0);
    expect([listFilesContaining(project, PASSWORD), listFilesContaining(project, TOKEN)]).toEqual([[CONFIG], [CONFIG]]);
    expect(project.read(CONFIG)).toContain(config);
    expect(project.read('CLAUDE.md')).toMatch(/`npm test`[\s\S]*Push with \S+ only\./);
    expect(project.run('--check').status).toBe(0);
    expect(json.warnings).toEqual([
      expect.stringContaining(`${CONFIG}:3: commands.test contains a secret`),
      expect.stringContaining(`${CONFIG}:6: houseRules contains a secret`),
    ]);
  });
});

describe('text in an answer file', () => {
  test('is read as typed, and survives a rewrite of the file', () => {
    const rules = ['Never reopen issue #12', '#13 is closed', '1.10', '010', 'no', 'null', '0x1F', 'Use C# 12'];
    const items = rules.map((rule) => `  - ${rule}\n`).join('');
    const config = `preset: lean # small\nissueLog: LOG.md # ours\ncommands:\n  test: make test # slow\nhouseRules:\n${items}  - Be brief. # why\n`;
    const project = createProject({ ...NODE_APP, [CONFIG]: config });
    expect(project.run('--yes', '--set', 'stack=node').status).toBe(0);
    expect(getAnswer(project, 'houseRules')).toEqual([...rules, 'Be brief.']);
    expect(project.read('CLAUDE.md')).toMatch(/`make test`[\s\S]*Never reopen issue \\?#12/);
    expect(project.read(CONFIG).match(/# (small|ours|slow|why)$|#1\d/gm)).toHaveLength(6);
  });

  const project = createProject();

  test.each([
    'houseRules:\n  - Be brief.\n  - Start comments with # and a space',
    'houseRules:\n  - Be brief.\n  - No suppressions, e.g. # noqa',
    'houseRules:\n  - Be brief.\n  - Announce it in #releases',
    'houseRules:\n  - Be brief.\n  - Note: no tabs',
    'houseRules:\n  - Be brief.\n  - *.ts files are generated',
    'houseRules:\n  - Be brief.\n  - @team reviews',
    'houseRules:\n  - Be brief.\n  - !important is banned',
    'houseRules:\n  - Be brief.\n  - &str over String',
    'houseRules:\n  - Be brief.\n  - One\n    - Two',
    'commands:\n  lint: make lint\n  test: pytest -k "issue #12"',
    'commands:\n  test: make test\n  lint: ! grep -r TODO src',
  ])('that YAML would misread is refused with its line and the fix: %j', (text) => {
    project.write('answers.yaml', `${text}\n`);
    expectRefusal(project, ['--answers', 'answers.yaml'], /answers\.yaml:3\b[\s\S]*in quotes/);
  });

  test('that is ambiguous in the saved config stops a run, but neither a new answer nor remove', () => {
    const project = createProject();
    project.run('--yes', '--preset', 'lean');
    project.edit(CONFIG, (text) => `${text}houseRules:\n  - Use # for comments\n`);
    expectRefusal(project, [], /config\.yaml:\d+: houseRules[\s\S]*in quotes/);
    expect(project.run('--dry-run', '--set', 'houseRules=Use # for comments').status).toBe(0);
    expect(project.run('remove', '--yes').status).toBe(0);
  });

  const RULE = 'houseRules:\n  - Beträge in Cent.\n';

  test.each([
    ['answers.yaml', ['--answers', 'answers.yaml']],
    [CONFIG, []],
  ])('in Latin-1 is refused with the name %s and the encoding', (file, args) => {
    const project = createProject({ ...NODE_APP, [file]: Buffer.from(RULE, 'latin1') });
    expectRefusal(project, args, new RegExp(`${file}.*UTF-8`));
  });

  test('in UTF-16 gives the same answer as in UTF-8', () => {
    project.write('answers.yaml', Buffer.from(`\uFEFF${RULE}`, 'utf16le'));
    expect(project.run('--dry-run', '--answers', 'answers.yaml').stdout).toContain('- Beträge in Cent.');
  });

  test('with no-break spaces gives a command that runs', () => {
    project.write('answers.yaml', 'commands:\n  test: make test\n'.replaceAll(' ', '\u00a0'));
    expect(project.run('--dry-run', '--answers', 'answers.yaml').stdout).toContain('`make test`');
  });

  test('from a flag that was not UTF-8 is refused', () => {
    expectRefusal(project, ['--set', 'houseRules=Betr\uFFFDge'], /houseRules is not valid UTF-8/);
  });
});

describe('the default orchestrator name', () => {
  test.each([
    ['.gitignore', 'shop-*', 'main-orchestrator'],
    ['.git/info/exclude', '*-orchestrator.md', 'team-coordinator'],
    ['.gitignore', '.claude/', 'shop-orchestrator'],
  ])('with %s containing %s is %s', (file, pattern, name) => {
    const project = createProject();
    project.write(file, `${pattern}\n`);
    project.run('--yes');
    expect(project.has(`.claude/agents/${name}.md`)).toBe(true);
  });

  test('is overridden by a saved name', () => {
    const project = createProject({ ...NODE_APP, '.gitignore': 'shop-*\n', [CONFIG]: 'orchestrator: shop-lead\n' });
    expect(getAnswer(project, 'orchestrator')).toBe('shop-lead');
  });
});

describe('the commit convention', () => {
  test('is none in a repository without commits', () => {
    const project = createProject(NODE_APP, { git: false });
    project.git('init', '-q');
    expect(getAnswer(project, 'commitConvention')).toBe('none');
  });

  test('is not saved from a log that git fails to read', () => {
    const project = createProject();
    const commitId = project.git('rev-parse', 'HEAD').trim();
    project.commit('feat: add sums');
    project.delete(`.git/objects/${commitId.slice(0, 2)}/${commitId.slice(2)}`);
    expectRefusal(project, [], /git failed/);
  });
});
