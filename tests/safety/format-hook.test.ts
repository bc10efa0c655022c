import { spawnSync } from 'node:child_process';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { createHookSession, createInstalledProject, HOOKS, POSIX, writeProgram } from '../support/hooks.ts';
import { CHECKOUT } from '../support/project.ts';

const PRETTIER = join(CHECKOUT, 'tests/linters/node_modules/prettier');
const env = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(userInfo().homedir, '.rustup') };
const isInstalled = (program) => spawnSync(program, ['--version'], { env: { ...process.env, ...env } }).status === 0;
const createManifest = (scripts, fields) => JSON.stringify({ name: 'shop', scripts, ...fields });
const createMakefile = (command) => `format:\n\t${command}\n`;

function setUpProject(files) {
  const project = createInstalledProject(files, ['hooks.format=true']);
  const session = createHookSession(project, { env });
  function formatFile(file, content) {
    expect(session.edit(file, content).notice).toBeUndefined();
    return project.read(file);
  }
  return { project, formatFile };
}

describe.runIf(fs.existsSync(PRETTIER))('Prettier', () => {
  const SOURCE = 'let  a = "b"\n';
  function setUpPrettier(files) {
    const { project, formatFile } = setUpProject(files);
    fs.ensureSymlinkSync(PRETTIER, project.path('node_modules/prettier'), 'junction');
    return (file) => formatFile(file, SOURCE);
  }

  test("receives the script's options, and formats only the script's operands", () => {
    const format = `prettier --single-quote --config=style.json --ignore-path skip.txt --write "src/**/*.{js,ts}" lib '!src/old'`;
    const formatFile = setUpPrettier({
      'package.json': createManifest({ format }),
      'style.json': '{"semi":false}',
      'skip.txt': 'lib/generated.js\n',
    });
    expect(['src/a.js', 'lib/deep/a.js'].map(formatFile)).toEqual(Array(2).fill("let a = 'b'\n"));
    expect(['a.js', 'src/a.jsx', 'src/old/a.js', 'lib/generated.js'].map(formatFile)).toEqual(Array(4).fill(SOURCE));
  });

  test('uses the options and glob of lint-staged', () => {
    const fields = { 'lint-staged': { '*.ts': 'prettier --no-semi --write' } };
    const formatFile = setUpPrettier({ 'package.json': createManifest({}, fields), '.prettierrc': '{}' });
    expect(['src/a.ts', 'src/a.js'].map(formatFile)).toEqual(['let a = "b"\n', SOURCE]);
  });

  test("honours the root's .prettierignore from a sub-project", () => {
    const formatFile = setUpPrettier({
      'web/package.json': createManifest({ test: 'node --test', format: 'prettier --write .' }),
      '.prettierignore': 'web/generated/\n',
    });
    expect(['web/a.js', 'web/generated/a.js'].map(formatFile)).toEqual(['let a = "b";\n', SOURCE]);
  });
});

describe.runIf(isInstalled('black'))('Black', () => {
  const SOURCE = "a  = 'b'\n";
  const PROJECT = '[project]\nname = "shop"\n';

  test.each(['exclude', 'extend-exclude'])(
    "receives the project's options, honours %s, and changes one file",
    (key) => {
      const { project, formatFile } = setUpProject({
        'pyproject.toml': `${PROJECT}[tool.black]\n${key} = '''\n(\n  ^/generated/$  # protobuf\n)\n'''\n`,
        Makefile: createMakefile('black -l 100 -S .'),
        'shop/a (1).py': SOURCE,
      });
      expect(formatFile('a (1).py', SOURCE)).toBe("a = 'b'\n");
      expect(formatFile('generated/a.py', SOURCE)).toBe(SOURCE);
      expect(project.read('shop/a (1).py')).toBe(SOURCE);
    },
  );

  test('uses the args and exclusions of the pre-commit hook', () => {
    const { formatFile } = setUpProject({
      'pyproject.toml': PROJECT,
      '.pre-commit-config.yaml': `exclude: ^vendored/
repos:
  - repo: https://example.com/black
    rev: 23.1.0
    hooks:
      - id: black
        args: [-S, --line-length, 100]
        exclude: |
          (?x)^(
            migrations/.*|  # generated
            old\\.py
          )$
`,
    });
    const results = ['a.py', 'migrations/a.py', 'vendored/a.py'].map((file) => formatFile(file, SOURCE));
    expect(results).toEqual(["a = 'b'\n", SOURCE, SOURCE]);
  });
});

test.runIf(isInstalled('rustfmt'))('rustfmt uses the config of cargo fmt, and honours a skipped module', () => {
  const { project, formatFile } = setUpProject({
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    Makefile: createMakefile('cargo fmt --all -- --config-path style/rust.toml'),
    'style/rust.toml': 'tab_spaces = 2\n',
    'src/lib.rs': 'mod a;\n#[rustfmt::skip]\nmod generated;\n',
    'src/generated.rs': '\n',
  });
  const source = 'fn  a() { b(); }\n';
  expect(formatFile('src/a.rs', source)).toBe('fn a() {\n  b();\n}\n');
  expect(formatFile('src/generated.rs', source)).toBe(source);
  expect(project.has('Cargo.lock')).toBe(false);
});

test.runIf(POSIX).each([
  ['shfmt -i 2 -ci -d scripts', 'scripts/a.sh', ['-w', '-i', '2', '-ci']],
  ['ruff format --check --config ci/ruff.toml', 'a.py', ['format', '--force-exclude', '--config', 'ci/ruff.toml']],
])('the options of `%s` are forwarded', (command, file, expected) => {
  const { project, formatFile } = setUpProject({ 'pyproject.toml': '', Makefile: createMakefile(command) });
  const argumentRecorderSource = `require('fs').writeFileSync(process.argv.at(-1), JSON.stringify(process.argv.slice(2, -1)))`;
  writeProgram(project, `.venv/bin/${command.split(' ')[0]}`, argumentRecorderSource);
  expect(JSON.parse(formatFile(file, ''))).toEqual(expected);
});

test.each([
  ['an unknown option', { 'package.json': createManifest({ format: 'prettier --new-option x --write .' }) }],
  ['a variable', { 'package.json': createManifest({ format: 'prettier $STYLE --write .' }) }],
  ['files from a pipe', { 'package.json': createManifest({ format: 'git ls-files src | xargs prettier --write' }) }],
  [
    'a lint-staged config in JavaScript',
    { 'package.json': '{}', '.prettierrc': '{}', 'lint-staged.config.js': "export default { '*': 'prettier -w' };" },
  ],
  ['another toolchain', { 'Cargo.toml': '[package]\nname = "a"\n', Makefile: createMakefile('cargo +nightly fmt') }],
])('a formatter that the project runs with %s is omitted from the hook config', (_, files) => {
  const { project } = setUpProject(files);
  expect(project.run('detect', '--json').json.formatters).toHaveLength(1);
  expect(project.json(`${HOOKS}/config.json`).formatters).toEqual([]);
});
