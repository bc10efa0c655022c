import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';

const SETTINGS = '.claude/settings.json';
const EXISTING_FILES = {
  ...NODE_APP,
  'CLAUDE.md': 'Amounts are in cents.\n',
  '.gitignore': 'dist\n',
  [SETTINGS]: '{\n  "env": { "TOKEN": "hunter2" }\n}\n',
};

test('--dry-run prints every file that --yes then writes, except the hook programs, and writes nothing', () => {
  const project = createProject();
  const before = project.snapshot();
  const { stdout } = project.run('--dry-run');
  const { files } = project.run('--dry-run', '--json').json;
  expect(project.snapshot()).toEqual(before);
  project.run('--yes');
  for (const { path, action, content, note } of files) {
    expect(stdout).toContain(`${action.padEnd(9)}${path}${note ? ` (${note})` : ''}\n`);
    // A control character is printed as its escape sequence.
    const isPrinted = content.split(/(?!\n)\p{Cc}/u).every((part) => stdout.includes(part));
    expect(isPrinted, path).toBe(!path.endsWith('.hook'));
    expect(project.read(path)).toBe(content);
  }
});

test('--yes prints the list, CLAUDE.md, the settings and each change to an existing file, but no agent', () => {
  const { stdout } = createProject(EXISTING_FILES).run('--yes');
  expect(stdout).toMatch(/── CLAUDE\.md \(update\)\n@@.*\n Amounts are in cents\.\n\+\n\+<!-- plumbline:begin/);
  expect(stdout).toContain('+.claude/settings.local.json');
  expect(stdout).toContain('── .claude/settings.local.json (create)');
  expect(stdout).toContain('create   .claude/agents/coder.md');
  expect(stdout).not.toContain('name: coder');
});

test("the user's env values are masked in the output and unchanged on disk", () => {
  const project = createProject(EXISTING_FILES);
  const outputs = [['--dry-run'], ['--check'], ['--yes'], ['remove', '--dry-run']].map(
    (args) => project.run(...args).output,
  );
  expect(outputs[0]).toContain('"TOKEN": "********"');
  expect(outputs.join()).not.toContain('hunter2');
  expect(project.json(SETTINGS).env.TOKEN).toBe('hunter2');
});

test('the always-loaded total counts imports, and the issue log is not one', () => {
  const getTotal = (files) =>
    Number(
      /\(([\d,]+)\s+characters\s+in\s+all/.exec(createProject(files).run('--dry-run').stdout)[1].replaceAll(',', ''),
    );
  const filesWithLog = { ...NODE_APP, 'KNOWN_ISSUES.md': 'A trade-off.\n'.repeat(2000) };
  expect(getTotal(filesWithLog)).toBe(getTotal(NODE_APP));
  expect(getTotal({ ...filesWithLog, 'CLAUDE.md': '@KNOWN_ISSUES.md\n' })).toBeGreaterThan(
    getTotal(filesWithLog) + 25_000,
  );
});

test("a repository's text cannot send escape codes to the terminal", () => {
  const project = createProject({
    ...NODE_APP,
    'CLAUDE.md': 'Mine \u001b]0;title\u0007 \u009b2J\n',
    '.claude/plumbline/config.yaml': 'houseRules: ["red \\e[31m"]\n',
  });
  const outputs = [['--dry-run'], ['--dry-run', '--json'], ['show'], ['--set', 'preset=\u001b[2J']].map(
    (args) => project.run(...args).output,
  );
  expect(outputs[0]).toContain('Mine \\u001b]0;title');
  expect(outputs.join().replace(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
});

test.skipIf(process.platform === 'win32')(
  'the always-loaded total follows a symbolic link from CLAUDE.md to AGENTS.md',
  () => {
    const project = createProject({ ...NODE_APP, 'AGENTS.md': 'Amounts are in cents.\n' });
    symlinkSync('AGENTS.md', project.path('CLAUDE.md'));
    expect(project.run('--dry-run', '--preset', 'lean').stdout).toMatch(/Always-loaded text: \+\d{3} /);
  },
);

test('a deletion is announced once, that of a vital file every time, and a rename warns of teammates', () => {
  const project = createProject();
  const getWarnings = (...args) => project.run('--yes', '--json', ...args).json.warnings.join();
  project.run('--yes');
  project.delete('.claude/agents/tester.md');
  project.delete('CLAUDE.md');
  expect(getWarnings()).toMatch(/Left out.*tester, CLAUDE\.md/);
  expect(getWarnings()).toMatch(/again: CLAUDE\.md\./);
  expect(getWarnings('--set', 'orchestrator=lead')).toContain('Teammates whose default agent is shop-orchestrator');
});

test('--yes ends on CLAUDE.md, prints the shared settings exactly, and does not repeat them', () => {
  const project = createProject();
  const { stdout } = project.run('--yes');
  expect(stdout.match(/^(──|create) .*/gm).at(-1)).toBe('── CLAUDE.md (create)');
  expect(stdout).toContain(project.read(SETTINGS));
  expect(stdout).toContain('"Stop": … copied from .claude/settings.json');
  expect(stdout).toContain('"Bash(npm test)"');
  expect(stdout.split('CLAUDE_PROJECT_DIR').length).toBe(project.read(SETTINGS).split('CLAUDE_PROJECT_DIR').length);
});

test('local settings that the shared ones lack are printed', () => {
  const { stdout } = createProject().run(
    '--yes',
    '--set',
    'omit=hook:Stop',
    '--set',
    'hooks.guard=false',
    '--set',
    'local.hooks.guard=true',
  );
  expect(stdout.split('settings.local.json (create)')[1]).toContain('"PreToolUse": [');
});

test('unchanged files are counted, and listed by --dry-run', () => {
  const project = createProject();
  project.run('--yes');
  const listKeepLines = (flag) => project.run(flag, '--set', 'houseRules=Be brief.').stdout.match(/^keep .*/gm);
  expect(listKeepLines('--dry-run')).toContain('keep     .claude/agents/coder.md');
  expect(listKeepLines('--yes')).toEqual([expect.stringMatching(/^keep +\d+ unchanged files$/)]);
});

test('the first run reports that user-defined agents are kept', () => {
  const filesWithAgent = {
    ...NODE_APP,
    '.claude/agents/helper.md': '---\nname: helper\ndescription: Helps\n---\nHelp.\n',
  };
  const printsAgentNote = (files, ...args) =>
    createProject(files)
      .run('--yes', ...args)
      .stdout.includes('Your own agents stay');
  expect([
    printsAgentNote(filesWithAgent),
    printsAgentNote(filesWithAgent, '--preset', 'lean'),
    printsAgentNote(NODE_APP),
  ]).toEqual([true, false, false]);
});

test('the issue log does not end in a code fence, after which some formatters require a blank line', () => {
  const project = createProject();
  project.run('--yes');
  expect(project.read('KNOWN_ISSUES.md')).toMatch(/```\n\n\w.*\n$/);
});
