import { expect, test } from 'vitest';
import { createHookSession, createInstalledProject } from '../support/hooks.ts';

const project = createInstalledProject({
  'package.json': JSON.stringify({ scripts: { push: 'npm publish', docs: 'typedoc', all: 'run-p docs pu*' } }),
  'Taskfile.dist.yml': 'version: "3"\ntasks:\n  push:\n    cmds:\n      - npm publish {{.FLAGS}}\n  docs: typedoc\n',
  'devbox.json': JSON.stringify({ shell: { scripts: { 'npm:push': ['npm pack', 'npm publish'] } } }),
  'mise.toml': '[tasks.push]\nrun = "npm publish"\n',
  justfile: 'test:\n    vitest run\n\npush:\n    npm publish\n',
  'README.md': '# Shop\n',
});

test.each([
  'npm run push',
  'node --run push',
  'run-s push',
  'npx run-s docs push',
  'npm run all',
  'concurrently npm:docs npm:push',
  'task push',
  'just test push',
  'mise run push',
  'devbox run npm:push',
])('the guard asks about `%s`, which runs `npm publish`', (command) => {
  const { decision, stdout } = createHookSession(project).before(command);
  expect(decision).toBe('ask');
  expect(stdout).toContain('npm publish');
});

test.each(['node --run docs', 'run-s docs', 'task docs', 'just -n push', 'mix release'])(
  'the guard passes `%s`',
  (command) => {
    expect(createHookSession(project).before(command).decision).toBeUndefined();
  },
);

test('doctor reports a missing Devbox script, and accepts an existing one', () => {
  project.edit('CLAUDE.md', (text) => `${text}\nRun \`devbox run npm:push\`, then \`devbox run npm:tag\`.\n`);
  const { findings } = JSON.parse(project.run('doctor', '--json').stdout);
  const messages = findings.map(({ message }) => message).filter((message) => message.includes('devbox.json'));
  expect(messages).toEqual([expect.stringContaining('npm:tag')]);
});
