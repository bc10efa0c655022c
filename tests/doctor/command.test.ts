import { statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  AGENT,
  createAgent,
  createDoctorProject,
  createHooks,
  createMarkdown,
  SETTINGS,
  summarizeFindings,
  TOKEN,
} from '../support/doctor-project.ts';
import { createTemporaryDirectory, runPlumbline } from '../support/project.ts';

const isWindows = process.platform === 'win32';
const FILES_WITH_ERROR = { [AGENT]: createMarkdown('name: helper') };
const FILES_WITH_WARNING = { [AGENT]: createAgent('model: sonet') };

describe('output', () => {
  test('text names the location, the rule and the fix, and totals what is always loaded', () => {
    const { status, stdout } = createDoctorProject({
      ...FILES_WITH_ERROR,
      'CLAUDE.md': '<!-- Unseen -->\nUse cents.\n',
    }).run('doctor');
    expect(status).toBe(1);
    expect(stdout).toBe(`.claude/agents/helper.md:1  error  agent-incomplete
    This agent has no description, so Claude Code drops it.
    Fix: Start the file with front matter that sets both to a string.

Always loaded: 10 characters (CLAUDE.md 100%).
1 error and 0 warnings in 2 files.
`);
  });

  test('JSON is one value, under either flag', () => {
    const project = createDoctorProject(FILES_WITH_WARNING);
    const { json } = project.run('doctor', '--format', 'json');
    expect(json.findings).toEqual([
      {
        rule: 'model-unknown',
        severity: 'warning',
        file: AGENT,
        line: 4,
        message: '"sonet" is not a known model. Did you mean "sonnet"?',
        fix: expect.stringContaining('inherit'),
        fixable: false,
      },
    ]);
    expect(project.run('doctor', '--json').json).toEqual(json);
  });

  test('annotation paths are relative to the git root, and are escaped', () => {
    const project = createDoctorProject(
      { 'app/.claude/agents/a,b%.md': createMarkdown('name: helper') },
      { git: true },
    );
    const { stdout } = project.run('doctor', 'app', '--format', 'github');
    expect(stdout).toMatch(
      /^::error file=app\/\.claude\/agents\/a%2Cb%25\.md,line=1,title=agent-incomplete::This agent/,
    );
  });

  test('a directory without a set-up is reported as such', () => {
    expect(createDoctorProject({}).run('doctor')).toMatchObject({
      status: 0,
      stdout: 'No Claude Code set-up or plugin found here.\n',
    });
  });

  test('no format shows a secret, not even a fix of the file that contains it', () => {
    const permissions = { allow: [`Bash(login ${TOKEN}`, `Login ${TOKEN}`, TOKEN], deny: ['Write(.env)'] };
    const project = createDoctorProject({
      [SETTINGS]: { permissions, agent: TOKEN },
      'CLAUDE.md': `[Key](${TOKEN}.md)`,
    });
    for (const flags of [
      [],
      ['--json'],
      ['--format', 'github'],
      ['--fix', '--dry-run'],
      ['--fix', '--dry-run', '--json'],
    ])
      expect(project.run('doctor', ...flags).output).not.toContain(TOKEN.slice(4, 16));
  });
});

describe('exit code', () => {
  test('warnings fail only under --strict', () => {
    const project = createDoctorProject(FILES_WITH_WARNING);
    expect([project.run('doctor').status, project.run('doctor', '--strict').status]).toEqual([0, 1]);
  });

  test.each(['doctor:\n  off: [agent-incomplete]\n', 'doctor.off:\n  - agent-incomplete\n'])(
    '%j disables a rule',
    (config) => {
      expect(
        createDoctorProject({ ...FILES_WITH_ERROR, '.claude/plumbline/config.yaml': config }).run('doctor', '--strict')
          .status,
      ).toBe(0);
    },
  );

  test('a missing directory is a usage error', () => {
    expect(createDoctorProject({}).run('doctor', 'gone')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('gone'),
    });
  });
});

test('an agent in the user directory is resolved', () => {
  const project = createDoctorProject({ '.claude/settings.local.json': { agent: 'helper' } });
  const getExitCode = (directory) =>
    runPlumbline(['doctor'], { cwd: project.root, env: { CLAUDE_CONFIG_DIR: directory } }).status;
  expect([
    getExitCode(createDoctorProject({ 'agents/helper.md': createAgent() }).root),
    getExitCode(createTemporaryDirectory()),
  ]).toEqual([0, 1]);
});

test('no hook, server or front matter is run', () => {
  const writeScript = "require('fs').writeFileSync('ran', '')";
  const command = { command: 'node', args: ['-e', writeScript] };
  const project = createDoctorProject({
    [SETTINGS]: createHooks('SessionStart', command),
    '.mcp.json': { mcpServers: { a: command } },
    [AGENT]: `---js\n${writeScript}\n---\n`,
  });
  const before = project.snapshot();
  expect(project.run('doctor').status).toBe(1);
  expect(project.snapshot()).toEqual(before);
});

describe('--fix', () => {
  const FIXABLE_FILES = {
    'CLAUDE.md': '\uFEFF# Shop\r\n',
    'AGENTS.md': 'Use cents.\n',
    [AGENT]: `\n${createAgent()}`,
    '.claude/rules/style.md': createMarkdown('globs: src/**'),
    '.mcp.json': '{ "mcpServers": { "a": { "command": "node", "args": [",]",], }, } }\n',
    [SETTINGS]: `{
\t"permissions": { "deny": ["Write(.env)", "Write(a)"] },
\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "node $CLAUDE_PROJECT_DIR/a.js", "timeout": 30000 }] }] }
}\n`,
    'a.js': '',
  };

  test('changes only what it names, leaves nothing to report, and can be undone', () => {
    const project = createDoctorProject(FIXABLE_FILES, { git: true });
    project.write('.claude/settings.local.json', '{}');
    expect(project.run('doctor', '--fix', '--yes', '--strict')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No problems'),
    });
    expect(project.read('CLAUDE.md')).toBe('\uFEFF@AGENTS.md\r\n\r\n# Shop\r\n');
    expect(project.read(AGENT)).toBe(createAgent());
    expect(project.read('.gitignore')).toBe('.claude/settings.local.json\n');
    expect(project.read('.mcp.json')).toBe('{ "mcpServers": { "a": { "command": "node", "args": [",]"] } } }\n');
    expect(project.read(SETTINGS)).toBe(
      FIXABLE_FILES[SETTINGS].replaceAll('Write', 'Edit').replace('30000', '30').replace(/\$\w+/, '\\"$&\\"'),
    );
    expect(project.run('undo', '--yes').status).toBe(0);
    // Undo keeps the ignore line while the personal file that it hides exists.
    expect(project.git('status', '--short')).toBe('?? .gitignore\n');
    expect(project.read('.gitignore')).toBe('.claude/settings.local.json\n');
  });

  test('writes nothing in a dry run, or without consent', () => {
    const project = createDoctorProject(FIXABLE_FILES);
    const before = project.snapshot();
    expect(project.run('doctor', '--fix', '--dry-run', '--format', 'json').json.files).toHaveLength(5);
    expect(project.run('doctor', '--fix').status).toBe(2);
    expect(project.snapshot()).toEqual(before);
  });

  test('never widens an allow list', () => {
    const project = createDoctorProject({ [SETTINGS]: { permissions: { allow: ['Write(src/**)'] } } });
    expect(project.run('doctor', '--fix', '--yes').stdout).toContain('Nothing here has a safe automatic fix.');
  });

  test.skipIf(isWindows)('sets the executable bit', () => {
    const project = createDoctorProject({
      [SETTINGS]: createHooks('Stop', { command: '"$CLAUDE_PROJECT_DIR"/a.sh' }),
      'a.sh': '#!/bin/sh\n',
    });
    expect(project.run('doctor', '--fix', '--yes').status).toBe(0);
    expect(statSync(project.path('a.sh')).mode & 0o100).toBe(0o100);
  });

  test.skipIf(isWindows)('does not modify a file outside the project', () => {
    const [project, outside] = [
      createDoctorProject({ 'AGENTS.md': 'Use cents.' }),
      createDoctorProject({ 'notes.md': 'Mine' }),
    ];
    symlinkSync(outside.path('notes.md'), project.path('CLAUDE.md'));
    expect(project.run('doctor', '--fix', '--yes').stdout).toContain('Not fixed');
    expect(outside.read('notes.md')).toBe('Mine');
  });
});

test.skipIf(isWindows)('cyclic and dangling symlinks end the traversal, and unreadable files are reported', () => {
  const project = createDoctorProject({ [AGENT]: createAgent() });
  for (const [target, path] of [
    ['.', 'again'],
    ['..', 'up'],
    ['self.md', 'self.md'],
    ['gone.md', 'lost.md'],
  ])
    symlinkSync(target, project.path(`.claude/agents/${path}`));
  expect(summarizeFindings(project)).toEqual([
    'file-unreadable .claude/agents/lost.md:1',
    'file-unreadable .claude/agents/self.md:1',
  ]);
});
