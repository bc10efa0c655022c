import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { createHookSession, createInstalledProject, POSIX, writeProgram } from './support/hooks.ts';
import { CHECKOUT } from './support/project.ts';

const DENO = join(CHECKOUT, 'tests/linters/node_modules/.bin/deno');

describe.runIf(POSIX)('hooks.lint=true', () => {
  test.each([
    { linter: 'deno', files: { 'deno.json': '{}' }, file: 'main.ts', command: 'deno lint' },
    {
      linter: 'dart',
      files: { 'pubspec.yaml': 'name: shop\n', 'lib/shop.dart': '' },
      file: 'lib/cart.dart',
      command: 'dart analyze',
    },
    {
      linter: 'standardrb',
      files: { Gemfile: "gem 'standard'\n", 'lib/shop.rb': '' },
      file: 'lib/cart.rb',
      command: 'bundle exec standardrb --no-fix --force-exclusion',
    },
  ])('runs $linter on the edited file', ({ linter, files, file, command }) => {
    const project = createInstalledProject(files, ['hooks.lint=true', 'hooks.format=false']);
    const [program, ...args] = command.split(' ');
    writeProgram(
      project,
      `vendor/bin/${program}`,
      `console.log(process.argv.slice(2).join(' ')); process.exitCode = 1;`,
    );
    expect(createHookSession(project).edit(file, 'source').context).toBe(
      `${linter} reports on ${file}:\n${args.join(' ')} ${project.path(file)}`,
    );
  });

  test.runIf(fs.existsSync(DENO))('reports the findings of the real Deno, and none for an excluded file', () => {
    const config = JSON.stringify({ lint: { exclude: ['generated'] } });
    const project = createInstalledProject({ 'deno.json': config }, ['hooks.lint=true', 'hooks.format=false']);
    fs.ensureSymlinkSync(DENO, project.path('vendor/bin/deno'));
    const session = createHookSession(project, { env: { DENO_NO_UPDATE_CHECK: '1' } });
    expect(session.edit('main.ts', 'debugger;\n').context).toContain('no-debugger');
    expect(session.edit('main.ts', 'export const count = 1;\n').stdout).toBe('');
    expect(session.edit('generated/api.ts', 'debugger;\n').stdout).toBe('');
  });
});

test.each([
  { assignment: 'GOLDEN_UPDATE=1', changesSource: true },
  { assignment: 'UPDATE=1', changesSource: true },
  { assignment: 'GOLDEN_UPDATE=0', changesSource: false },
])('a test script with $assignment has changesSource $changesSource', ({ assignment, changesSource }) => {
  const manifest = JSON.stringify({ name: 'shop', scripts: { test: `${assignment} node --test` } });
  const project = createInstalledProject({ 'package.json': manifest, 'cart.test.js': '' }, ['preset=team']);
  expect(project.run('detect', '--json').json.commands.test[0]).toMatchObject({ run: 'npm test', changesSource });
  const allowRules = ['.claude/settings.json', '.claude/settings.local.json']
    .filter(project.has)
    .flatMap((file) => project.json(file).permissions?.allow ?? []);
  expect(allowRules.some((rule) => rule.includes('npm test'))).toBe(!changesSource);
  const { decision } = createHookSession(project).before('npm test', { agent_id: 'a1', agent_type: 'reviewer' });
  expect(decision).toBe(changesSource ? 'deny' : undefined);
});
