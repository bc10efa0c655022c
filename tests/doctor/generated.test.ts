import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { packs } from '#catalog';
import { HOOK_NAMES } from '../../src/answers/answers.ts';
import { summarizeFindings } from '../support/doctor-project.ts';
import { createProject, createTemporaryDirectory, NODE_APP, runPlumbline } from '../support/project.ts';

const toJson = (value) => `${JSON.stringify(value, null, 2)}\n`;

const WORKSPACE = {
  'package.json': toJson({ name: 'shop', private: true, scripts: { test: 'vitest run', lint: 'eslint .' } }),
  'pnpm-lock.yaml': '',
  'AGENTS.md': 'Amounts are in cents.\n',
  'api/go.mod': 'module example.com/api\n',
  'api/main.go': 'package main\n',
  'api/main_test.go': 'package main\n',
  'api/AGENTS.md': 'Handlers stay thin.\n',
};

const STACKS = {
  Python: {
    'pyproject.toml': '[project]\nname = "shop"\n[dependency-groups]\ndev = ["pytest", "ruff"]\n',
    'uv.lock': '',
    'tests/test_a.py': '',
  },
  Go: { 'go.mod': 'module example.com/shop\n', 'a_test.go': 'package shop\n', Makefile: 'test:\n\tgo test ./...\n' },
  Rust: { 'Cargo.toml': '[package]\nname = "shop"\n', 'src/lib.rs': '#[test]\nfn a() {}\n' },
  Gradle: { 'build.gradle': "plugins { id 'java' }\n", gradlew: '#!/bin/sh\n', 'src/test/java/ATest.java': '' },
  Ruby: { Gemfile: "gem 'rspec'\n", 'spec/a_spec.rb': '' },
  'several stacks': WORKSPACE,
  'no stack': {},
};

const FLAG_SETS = [
  ...['lean', 'team', 'full'].map((preset) => ['--preset', preset]),
  ...packs.map(({ name }) => ['--preset', 'lean', '--set', `packs=${name}`]),
  ...['ask', 'auto', 'yolo', 'never'].map((policy) => ['--set', `policy=${policy}`]),
  ['--set', 'instructions=agents'],
  ['--set', 'houseRules=Never run `npm run wipe`.'],
  HOOK_NAMES.flatMap((hook) => ['--set', `hooks.${hook}=true`]),
];

/** Returns a PATH that contains only Node, as in CI without Claude Code or the project's tools. */
function createNodeOnlyPath() {
  if (process.platform === 'win32') return join(process.execPath, '..');
  const directory = createTemporaryDirectory();
  symlinkSync(process.execPath, join(directory, 'node'));
  return directory;
}

/** Appends git's exec path, which contains `git` but none of a project's tools. */
function appendGitDirectory(searchPath) {
  return searchPath + delimiter + execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim();
}

function createConfiguredProject(files, ...flags) {
  const project = createProject(files);
  expect(project.run('--yes', ...flags).status).toBe(0);
  return project;
}

function expectNoFindings(project) {
  expect(summarizeFindings(project)).toEqual([]);
  expect(
    runPlumbline(['doctor', '--strict'], { cwd: project.root, env: { PATH: appendGitDirectory(createNodeOnlyPath()) } })
      .status,
  ).toBe(0);
}

test.each(FLAG_SETS.map((flags) => [flags.slice(0, 4).join(' '), flags]))('%s passes --strict', (_, flags) => {
  expectNoFindings(createConfiguredProject(NODE_APP, ...flags));
});

test.each(Object.entries(STACKS))('the full preset passes --strict for %s, and so does a clone', (_, files) => {
  const project = createConfiguredProject(files, '--preset', 'full');
  expectNoFindings(project);
  project.commit();
  expect(summarizeFindings(project.clone())).toEqual([]);
});

test("a sub-project's renamed script fails, on its line", () => {
  const createWebManifest = (script) => toJson({ name: 'web', scripts: { [script]: 'playwright test' } });
  const project = createConfiguredProject(
    { 'apps/web/package.json': createWebManifest('test:e2e'), 'apps/web/package-lock.json': '{}\n' },
    '--set',
    'commands.test=npm run test:e2e',
  );
  project.write('apps/web/package.json', createWebManifest('e2e'));
  const { status, json: report } = project.run('doctor', '--json');
  const [{ rule, file, line }] = report.findings;
  expect([status, rule]).toEqual([1, 'command-missing']);
  expect(project.read(file).split('\n')[line - 1]).toContain('test:e2e');
});

test('a root script that was removed fails, although a package has a script of the same name', () => {
  const project = createConfiguredProject({
    ...NODE_APP,
    'tools/package.json': toJson({ scripts: { lint: 'eslint .' } }),
  });
  project.edit('package.json', (text) => text.replace('"lint"', '"check"'));
  expect(summarizeFindings(project)).toEqual([expect.stringMatching(/^command-missing CLAUDE\.md/)]);
});

test('hooks that cannot start are found: Node is missing, or their program is', () => {
  const project = createConfiguredProject(STACKS.Python, '--preset', 'lean');
  const { json: report } = runPlumbline(['doctor', '--json'], {
    cwd: project.root,
    env: { PATH: appendGitDirectory(createTemporaryDirectory()) },
  });
  expect(report.findings[0]).toMatchObject({ rule: 'program-missing', message: '"node" is not on the PATH.' });
  project.delete('.claude/hooks/plumbline/run.hook');
  expect(summarizeFindings(project)[0]).toMatch(/^hook-file-missing \S+\/run\.hook/);
  // Each event has one finding, regardless of the Node flags in its launcher.
  const events = Object.keys(project.json('.claude/settings.json').hooks);
  expect(events).toContain('PreToolUse');
  expect(
    summarizeFindings(project).filter((line) => line.startsWith('script-missing .claude/settings.json')),
  ).toHaveLength(events.length);
});

test('a deleted hook file is reported, before and after a run has recorded it', () => {
  const project = createConfiguredProject(NODE_APP);
  project.delete('.claude/hooks/plumbline/unbash.hook');
  const expected = ['hook-file-missing .claude/hooks/plumbline/unbash.hook:1'];
  expect(summarizeFindings(project)).toEqual(expected);
  project.run('--yes', '--set', 'omit=.claude/hooks/plumbline/unbash.hook');
  expect(summarizeFindings(project)).toEqual(expected);
  expect(Object.values(project.json('.claude/hooks/plumbline/config.json').hooks)).not.toContain(true);
});
