import { spawnSync } from 'node:child_process';
import { userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { createHookSession, createInstalledProject, HOOKS, POSIX, writeProgram } from '../support/hooks.ts';
import { BIN, createProject, NODE_APP } from '../support/project.ts';

const CALL_RECORDER_SOURCE = `require('fs').appendFileSync(process.env.CALLS, JSON.stringify([process.cwd(), ...process.argv.slice(2)]) + '\\n')`;
const RUST_ENV = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(userInfo().homedir, '.rustup') };
const hasRustfmt = spawnSync('rustfmt', ['--version'], { env: { ...process.env, ...RUST_ENV } }).status === 0;

let templateProject: ReturnType<typeof createInstalledProject>;
beforeAll(() => {
  templateProject = createInstalledProject(NODE_APP, ['hooks.format=true', 'hooks.lint=true', 'hooks.doctor=true']);
});

/** Clones the project and merges `tools` into its hook config. `readCalls` returns the recorded program calls. */
function setUpHooks(tools, env = {}) {
  const project = templateProject.clone();
  project.edit(`${HOOKS}/config.json`, (text) => JSON.stringify({ ...JSON.parse(text), ...tools }));
  project.write('calls.log', '');
  const readCalls = () => project.read('calls.log').split('\n').filter(Boolean).map(JSON.parse);
  return {
    project,
    readCalls,
    session: createHookSession(project, { env: { CALLS: project.path('calls.log'), ...env } }),
  };
}

describe.runIf(POSIX)('format', () => {
  test("runs only the innermost subproject's formatter, on only the edited file", () => {
    const formatters = [
      { name: 'black', dir: '.' },
      { name: 'ruff', dir: 'api' },
    ];
    const { project, session, readCalls } = setUpHooks({ formatters });
    writeProgram(project, 'api/.venv/bin/ruff', CALL_RECORDER_SOURCE);
    expect(session.edit('api/--a $(b).py', 'import math\n').stdout).toBe('');
    session.edit('api/notes.md', 'text');
    session.call('PostToolUse', 'Write', { file_path: project.path('../outside.py') });
    expect(readCalls()).toEqual([[project.path('api'), 'format', '--force-exclude', project.path('api/--a $(b).py')]]);
  });

  test('prints nothing when the formatter fails, and never runs a global Prettier', () => {
    const globalBin = createProject({}, { git: false });
    writeProgram(globalBin, 'prettier', CALL_RECORDER_SOURCE);
    const PATH = globalBin.root + delimiter + process.env.PATH;
    const { project, session, readCalls } = setUpHooks({ formatters: [{ name: 'prettier', dir: '.' }] }, { PATH });
    session.edit('src/a.js', '(');
    writeProgram(project, 'node_modules/.bin/prettier', 'console.error("SyntaxError"); process.exit(2)');
    expect(session.edit('src/a.js', '(').stdout).toBe('');
    expect(readCalls()).toEqual([]);
  });

  test('finds a package that has no link in .bin, as on Windows', () => {
    const { project, session, readCalls } = setUpHooks({ formatters: [{ name: 'biome', dir: '.' }] });
    project.write('node_modules/@biomejs/biome/package.json', '{"bin":{"biome":"start.js"}}');
    project.write('node_modules/@biomejs/biome/start.js', CALL_RECORDER_SOURCE);
    session.edit('src/a.js', '1');
    expect(readCalls()[0].slice(1, 3)).toEqual(['format', '--write']);
  });

  test.runIf(hasRustfmt)(
    "rustfmt keeps an unused import, uses the crate's edition, and does not change declared modules",
    () => {
      const { project, session } = setUpHooks({ formatters: [{ name: 'rustfmt', dir: '.' }] }, RUST_ENV);
      project.write('Cargo.toml', '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n');
      project.write('src/other.rs', 'fn  b( ){}');
      session.edit('src/lib.rs', 'mod other;\nuse std::fmt;\nasync fn  a( ){}');
      expect(project.read('src/lib.rs')).toBe('mod other;\nuse std::fmt;\nasync fn a() {}\n');
      expect(project.read('src/other.rs')).toBe('fn  b( ){}');
    },
  );
});

test.runIf(POSIX)('lint returns truncated findings for the edited file, and no output for a valid file', () => {
  const { project, session } = setUpHooks({ linters: [{ name: 'eslint', dir: '.' }] });
  const linterSource = `if (process.argv[2].endsWith('bad.js')) { console.log('no-undef\\n'.repeat(900)); process.exitCode = 1; }`;
  writeProgram(project, 'node_modules/.bin/eslint', linterSource);
  expect(session.edit('src/good.js', '1').stdout).toBe('');
  const { context } = session.edit('src/bad.js', 'a');
  expect(context).toMatch(/^eslint reports on src\/bad.js:\nno-undef/);
  expect(context.length).toBeLessThan(3100);
});

test('doctor returns the findings of the edited file only', () => {
  const { project, session } = setUpHooks({});
  project.write('node_modules/create-plumbline/package.json', '{"bin":{"plumbline":"start.cjs"}}');
  project.write('node_modules/create-plumbline/start.cjs', `require(${JSON.stringify(BIN)})`);
  const { context } = session.edit('.claude/agents/broken.md', '---\nname: broken\n---\nBody\n');
  expect(context).toMatch(/^Plumbline's doctor reports on .claude\/agents\/broken.md:\n- line \d+, error.*description/);
  expect(
    session.edit('.claude/agents/fine.md', '---\nname: fine\ndescription: Use for tidying.\n---\nBody\n').stdout,
  ).toBe('');
});
