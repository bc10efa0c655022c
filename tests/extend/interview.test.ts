import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';

const FIRST_ANSWERS = {
  agent: ['Checks the API'],
  skill: ['Drafts notes'],
  hook: [],
  rule: ['Amounts are in cents.'],
  mcp: ['The tracker', 'https://mcp.example.com'],
};

test.each(Object.entries(FIRST_ANSWERS))('add %s asks 3 to 7 questions, then shows the plan', async (kind, answers) => {
  const project = createProject();
  const terminal = openTerminal(['add', kind, 'mine'], { cwd: project.root });
  for (const answer of answers) await terminal.answer('◆', answer);
  const asked = await terminal.acceptAll();
  expect(asked.pop()).toBe('Write these changes?');
  expect(answers.length + asked.length).toSatisfy((count) => count >= 3 && count <= 7);
  expect(await terminal.exit()).toBe(0);
  expect(terminal.overflows()).toEqual([]);
  expect(project.git('status', '--short', '-uall')).toMatch(/mine|\.mcp\.json/);
  expect(project.run('doctor', '--strict').status).toBe(0);
});

test('it asks for the kind and a good name, and not for what a flag gave', async () => {
  const project = createProject();
  const terminal = openTerminal(['add', '--description', 'Says hello'], { cwd: project.root });
  await terminal.pick('What do you want to add?', 'hook');
  await terminal.answer('Its name', '../up');
  await terminal.answer('lower-case', KEYS.clearLine, 'hello');
  await terminal.pick('When does it run?', 'before_tool');
  await terminal.answer('Only for some?', 'Bash');
  await terminal.answer('shell command', 'echo hello');
  await terminal.pick('Write these changes?', 'Write');
  expect(await terminal.exit()).toBe(0);
  expect(project.json('.claude/settings.json').hooks.PreToolUse[0].matcher).toBe('Bash');
  expect(project.read('.claude/hooks/hello.cjs')).toMatch(/Says hello.*"echo hello"/s);
});

test('Ctrl-C exits 130 and writes nothing', async () => {
  const project = createProject();
  const before = project.snapshot();
  const terminal = openTerminal(['add', 'agent', 'mine'], { cwd: project.root });
  await terminal.answer('delegate', 'Checks');
  await terminal.waitForPrompt('Which tools');
  await terminal.press(KEYS.ctrlC);
  expect(await terminal.exit()).toBe(130);
  expect(project.snapshot()).toEqual(before);
});

test('pack asks for its name and output directory', async () => {
  const project = createProject({ '.claude/commands/ship.md': 'Ship it\n' });
  const terminal = openTerminal(['pack'], { cwd: project.root });
  await terminal.answer("plugin's name", 'kit');
  await terminal.answer('directory', 'out');
  await terminal.pick('Write these changes?', 'Write');
  expect(await terminal.exit()).toBe(0);
  expect(project.has('out/kit.zip')).toBe(true);
});
