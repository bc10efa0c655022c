import { expect, test } from 'vitest';
import { phrases } from '#templates';
import { PROFILE_QUESTIONS } from '../../src/answers/profile.ts';
import { createProject, createTemporaryDirectory, openProject, runPlumbline } from '../support/project.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';

const PROFILE = 'claude/rules/operator-profile.md';

function createUser() {
  const home = openProject(createTemporaryDirectory());
  const options = { cwd: createTemporaryDirectory(), env: { CLAUDE_CONFIG_DIR: home.path('claude') } };
  const runProfile = (...args) => runPlumbline(['profile', ...args], options);
  return {
    ...home,
    options,
    run: runProfile,
    set: (...pairs) => runProfile('--yes', ...pairs.flatMap((pair) => ['--set', pair])),
  };
}

test('every choice has its sentence', () => {
  for (const { key, choices } of PROFILE_QUESTIONS) {
    expect(Object.keys(phrases.profile[key] ?? {}).sort()).toEqual(Object.keys(choices ?? {}).sort());
  }
});

test('writes only what was answered, and a second run changes nothing', () => {
  const me = createUser();
  expect(me.set('role=SRE, see @notes.md', 'tone=direct').status).toBe(0);
  expect(me.read(PROFILE)).toBe(
    `# How I like to work\n\n- My role: SRE, see \`@notes.md\`\n- ${phrases.profile.tone.direct}\n`,
  );
  const before = me.snapshot();
  expect(me.set().stdout).toContain('Nothing to change');
  expect(me.snapshot()).toEqual(before);
});

test('goes under the home directory when CLAUDE_CONFIG_DIR is unset', () => {
  const home = openProject(createTemporaryDirectory());
  const env = { HOME: home.root, USERPROFILE: home.root };
  runPlumbline(['profile', '--yes', '--set', 'language=Deutsch'], { cwd: createTemporaryDirectory(), env });
  expect(home.read('.claude/rules/operator-profile.md')).toContain('in Deutsch');
});

test.each([
  [['--dry-run', '--set', 'tone=direct'], 0, 'Be direct'],
  [['--set', 'tone=direct'], 2, '--yes'],
  [['--yes'], 2, '--set'],
  [['--yes', '--set', 'tone=drect'], 2, '"direct"'],
  [['--yes', '--set', 'langauge=x'], 2, '"language"'],
])('%j writes nothing', (args, status, message) => {
  const me = createUser();
  expect(me.run(...args)).toMatchObject({ status, output: expect.stringContaining(message) });
  expect(me.snapshot()).toEqual({});
});

test("a changed answer is merged with the user's lines", () => {
  const me = createUser();
  me.set('role=SRE', 'tone=direct');
  me.edit(PROFILE, (text) => `${text.replace('SRE', 'SRE, on call')}- No emoji.\n`);
  expect(me.set('tone=formal').status).toBe(0);
  expect(me.read(PROFILE)).toMatch(/SRE, on call\n- Be formal.*\n- No emoji/);
});

test('a line that both changed stays until the user resolves the conflict', () => {
  const me = createUser();
  me.set('tone=direct');
  me.edit(PROFILE, (text) => text.replace('Be direct', 'Be blunt'));
  const before = me.snapshot();
  expect(me.set('tone=formal').status).toBe(1);
  expect(me.snapshot()).toEqual(before);
  expect(me.run('--yes', '--set', 'tone=formal', '--on-conflict', 'replace').status).toBe(0);
  expect(me.read(PROFILE)).toContain('Be formal');
});

test("a file of the user's at that path is left alone", () => {
  const me = createUser();
  me.write(PROFILE, 'Mine.\n');
  expect(me.set('tone=direct').output).toContain('left alone');
  expect(me.read(PROFILE)).toBe('Mine.\n');
});

test('taking back the last answer removes an unedited profile', () => {
  const me = createUser();
  me.set('tone=direct');
  me.set('tone=');
  expect(me.has(PROFILE)).toBe(false);
});

test('asks in a terminal, then offers keep or reconfigure with the answers prefilled', async () => {
  const me = createUser();
  const first = openTerminal(['profile'], me.options);
  await first.answer('role', 'Data engineer');
  await first.acceptAll();
  expect(await first.exit()).toBe(0);
  const written = me.read(PROFILE);
  expect(written).toContain('Data engineer');

  const second = openTerminal(['profile'], me.options);
  await second.pick('already', 'Reconfigure');
  await second.answer('role');
  await second.answer('explained');
  await second.pick('tone', 'formal');
  await second.acceptAll();
  expect(me.read(PROFILE)).toBe(written.replace(phrases.profile.tone.direct, phrases.profile.tone.formal));
});

test('Ctrl-C writes nothing', async () => {
  const me = createUser();
  const terminal = openTerminal(['profile'], me.options);
  await terminal.answer('role', 'SRE');
  await terminal.waitForPrompt('explained');
  await terminal.press(KEYS.ctrlC);
  expect(await terminal.exit()).toBe(130);
  expect(me.snapshot()).toEqual({});
});

test('a set-up under --yes never writes one', () => {
  const me = createUser();
  expect(runPlumbline(['--yes'], { ...me.options, cwd: createProject().root }).status).toBe(0);
  expect(me.snapshot()).toEqual({});
});
