import { describe, expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';

test('the table lists each command with its evidence and its runners-up', () => {
  const scripts = { test: 'mocha', 'test:unit': 'mocha test/unit', lint: 'eslint --fix .' };
  const { stdout, status } = createProject({ ...NODE_APP, 'package.json': JSON.stringify({ scripts }, null, 2) }).run(
    'detect',
  );
  expect(stdout).toMatch(/^test +npm test +package\.json:3\n {2}or +npm run test:unit +package\.json:4$/m);
  expect(stdout).toMatch(/^lint +npm run lint +package\.json:5, changes files$/m);
  expect(stdout).toMatch(/^format +none found$/m);
  expect(status).toBe(0);
});

test('--json applies the saved answers', () => {
  const project = createProject();
  project.run('--yes', '--set', 'commands.test=npx vitest run');
  const { stacks, packageManager, commands } = project.run('detect', '--json').json;
  expect([stacks, packageManager]).toEqual([['node'], 'npm']);
  expect(commands.test).toMatchObject([
    { run: 'npx vitest run', dir: '.', source: { kind: 'user' }, tools: ['vitest'] },
  ]);
});

describe.skipIf(process.platform === 'win32')('--verify (the scripts need a POSIX shell)', () => {
  const createScriptProject = (scripts) => createProject({ ...NODE_APP, 'package.json': JSON.stringify({ scripts }) });

  test('runs nothing without --yes', () => {
    const project = createScriptProject({ test: 'touch ran && node --test' });
    const { status, output } = project.run('detect', '--verify');
    expect([status, project.has('ran')]).toEqual([2, false]);
    expect(output).toContain('--yes');
  });

  test('reports pass, fail and missing tool, and omits commands that change source files', () => {
    const project = createScriptProject({
      build: 'node -e "console.log(\'no entry\'); process.exit(3)"',
      typecheck: 'a-checker-that-is-not-installed',
      test: 'node --test',
      lint: 'touch ran && eslint --fix .',
      format: 'touch ran && prettier --write .',
    });
    const { status, json } = project.run('detect', '--verify', '--yes', '--json');
    expect(json.verified.map((result) => `${result.role}: ${result.status}`)).toEqual([
      'build: fail',
      'typecheck: missing tool',
      'test: pass',
    ]);
    expect(json.verified[0].output).toContain('no entry');
    expect([status, project.has('ran')]).toEqual([1, false]);
  });

  test('terminates a command at the timeout', () => {
    const { status, stdout } = createScriptProject({ build: 'node -e "setInterval(() => {}, 1000)"' }).run(
      'detect',
      '--verify',
      '--yes',
      '--timeout',
      '0.5',
    );
    expect(stdout).toMatch(/\[1\/1\] npm run build\n {2}timed out/);
    expect(status).toBe(1);
  });
});
