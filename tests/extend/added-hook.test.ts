import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';

/** Adds a hook, and returns a function that runs its registered command from a subdirectory. */
function addHook(flags, files = {}) {
  const project = createProject({ ...NODE_APP, ...files }, { name: 'my app (v2)' });
  expect(project.run('add', 'hook', 'mine', ...flags, '--yes').status).toBe(0);
  const [[{ hooks }]] = Object.values(project.json('.claude/settings.json').hooks);
  const sendEvent = (event) =>
    spawnSync(hooks[0].command, {
      shell: true,
      cwd: project.path('src'),
      env: { ...process.env, CLAUDE_PROJECT_DIR: project.path('src') },
      input: event && JSON.stringify(event),
      encoding: 'utf8',
    });
  return { project, fire: sendEvent };
}

describe("the user's command", () => {
  const report = `const input = require('fs').readFileSync(0, 'utf8');
    console.log(JSON.stringify({ ...process.env, cwd: process.cwd(), inputLength: input.length }));`;
  const addReportingHook = (event) =>
    addHook(['--event', event, '--command', 'node report.cjs'], { 'report.cjs': report });

  test('gets the event in variables, in the root', () => {
    const { project, fire: sendEvent } = addReportingHook('before_tool');
    const input = { file_path: 'a b.js', content: '"$HOME" 説明\n' };
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: input, cwd: project.path('src') };
    expect(JSON.parse(sendEvent(event).stdout)).toMatchObject({
      HOOK_TRIGGER: 'before_tool',
      HOOK_EVENT: 'PreToolUse',
      HOOK_TOOL_NAME: 'Write',
      HOOK_TOOL_INPUT: JSON.stringify(input),
      HOOK_FILE: 'a b.js',
      HOOK_PROMPT: '',
      HOOK_CWD: project.path('src'),
      HOOK_SHORTENED: '',
      cwd: project.root,
    });
  });

  test('still runs on 5 MB of input, which stays valid JSON and is whole on standard input', () => {
    const content = '説'.repeat(5_000_000 / 3);
    const event = { tool_input: { content, file_path: 'big.txt' }, prompt: `a\0b${content}` };
    const seen = JSON.parse(addReportingHook('before_tool').fire(event).stdout);
    expect(JSON.parse(seen.HOOK_TOOL_INPUT)).toEqual({ content: expect.stringMatching(/^説+$/), file_path: 'big.txt' });
    expect(seen.HOOK_PROMPT).toMatch(/^ab説+$/);
    expect(seen).toMatchObject({
      HOOK_SHORTENED: 'HOOK_TOOL_INPUT HOOK_PROMPT',
      inputLength: JSON.stringify(event).length,
    });
  });

  test('never runs its data, nor its description', () => {
    const description = 'a\nprocess.exit(9)\u2028process.exit(9)';
    const command = 'printf %s "$HOOK_PROMPT"\n\n\n# `{{x}}`';
    const { project, fire: sendEvent } = addHook([
      '--event',
      'before_agent',
      '--description',
      description,
      '--command',
      command,
    ]);
    const prompt = `'; touch made; '"; $(touch made) \`touch made\``;
    expect(sendEvent({ prompt })).toMatchObject({ status: 0, stdout: prompt });
    expect(project.has('made')).toBe(false);
  });

  test('can block without reading its input, but blocks Stop only once', () => {
    const { fire: sendEvent } = addHook(['--event', 'after_agent', '--command', 'echo no >&2; exit 2']);
    expect(sendEvent({ last_assistant_message: 'x'.repeat(1e6) })).toMatchObject({ status: 2, stderr: 'no\n' });
    expect(sendEvent({ stop_hook_active: true }).status).toBe(1);
  });
});

describe('the starter script', () => {
  test('is an ordinary module, which may have a #! line and load sibling modules', () => {
    const { project, fire: sendEvent } = addHook([], { '.claude/hooks/lib.cjs': "module.exports = 'loaded';" });
    project.write('.claude/hooks/mine.cjs', "#!/usr/bin/env node\nconsole.log(require('./lib.cjs'));");
    expect(sendEvent({}).stdout).toBe('loaded\n');
  });

  test.each([
    ['before_tool', { tool_input: { file_path: 'a.lock' } }, { status: 2, stderr: 'Lock files are generated.\n' }],
    ['before_agent', { prompt: 'deploy' }, { status: 0, stdout: expect.stringContaining('"additionalContext"') }],
    ['after_agent', { cwd: '.' }, { status: 0, stdout: expect.stringContaining('"systemMessage"') }],
  ])('on %s is silent, until its example is switched on', (trigger, event, answer) => {
    const { project, fire: sendEvent } = addHook(['--event', trigger]);
    for (const input of [event, '']) expect(sendEvent(input)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    project.edit('.claude/hooks/mine.cjs', (text) => text.replace(/^ {2}\/\/ /m, '  '));
    expect(sendEvent(event)).toMatchObject(answer);
  });
});
