import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createHookSession } from '../support/hooks.ts';
import { CHECKOUT, createProject } from '../support/project.ts';

const MODULES_DIRECTORY = join(CHECKOUT, 'tests/linters/node_modules');
const env = { ...process.env, NO_COLOR: '1', DENO_NO_UPDATE_CHECK: '1' };
const formatJson = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;
const formatManifest = (devDependencies, scripts = {}, indent = 2) =>
  formatJson({ name: 'shop', type: 'module', scripts: { test: 'node --test', ...scripts }, devDependencies }, indent);

/** Runs `line`, such as `prettier-2 --check .`, whose first word is the name of an installed package. */
function runTool(project, line) {
  const [name, ...args] = line.split(' ');
  const { bin } = JSON.parse(readFileSync(join(MODULES_DIRECTORY, name, 'package.json'), 'utf8'));
  const script = join(MODULES_DIRECTORY, name, typeof bin === 'string' ? bin : Object.values(bin)[0]);
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], { cwd: project.root, env });
  return { status, output: `${line}\n${stdout}${stderr}` };
}

function createProjectWithTools(files) {
  const project = createProject({ '.gitignore': 'node_modules\n', 'src/sum.js': 'export const sum = 1;\n', ...files });
  symlinkSync(MODULES_DIRECTORY, project.path('node_modules'), 'junction');
  return project;
}

function expectToolsPass(project, lines) {
  for (const { status, output } of lines.map((line) => runTool(project, line))) expect(status, output).toBe(0);
}

/**
 * Asserts that the tool commands `lines` pass before and after set-up, that they still fail on `invalidFile`, and that
 * `remove` restores every byte. Returns the existing files that set-up modified.
 */
function expectToolsUnaffected(files, lines, [invalidFile, invalidText]) {
  const project = createProjectWithTools(files);
  const before = project.snapshot();
  expectToolsPass(project, lines);
  const setupResult = project.run('--yes', '--preset', 'full', '--set', 'local.hooks.loop=false');
  expect(setupResult.status, setupResult.output).toBe(0);
  createHookSession(project).start();
  expectToolsPass(project, lines);
  expect(project.run('--check').status).toBe(0);
  project.write(invalidFile, invalidText);
  for (const { status, output } of lines.map((line) => runTool(project, line))) expect(status, output).toBe(1);
  project.delete(invalidFile);
  const modifiedFiles = project.git('diff', '--name-only').split('\n').filter(Boolean);
  project.run('remove', '--yes');
  expect(project.snapshot()).toEqual(before);
  return modifiedFiles;
}

describe('ESLint', () => {
  const INVALID_FILE = ['src/bad.ts', 'debugger;\n'];
  const ESLINT_COMMANDS = ['eslint . --max-warnings 0', 'eslint-10 . --max-warnings 0'];
  const base = { 'package.json': formatManifest({ eslint: '^9' }) };

  test.each([
    ['rules for every file', "[js.configs.recommended, { files: ['**/*.ts'] }]"],
    ['rules only for TypeScript files', "[{ ...js.configs.recommended, files: ['**/*.ts'] }]"],
  ])('a flat config with %s is not edited', (_, list) => {
    const config = `import js from '@eslint/js';\n\nexport default ${list};\n`;
    expect(expectToolsUnaffected({ ...base, 'eslint.config.js': config }, ESLINT_COMMANDS, INVALID_FILE)).toEqual([
      '.gitignore',
    ]);
  });

  test('a type-aware config is not edited', () => {
    const config = `import js from "@eslint/js";
import tseslint from "typescript-eslint";

export default tseslint.config(
\t{ ignores: ["*.js"] },
\tjs.configs.recommended,
\ttseslint.configs.recommendedTypeChecked,
\t{ languageOptions: { parserOptions: { projectService: true } } },
);
`;
    const files = {
      'package.json': formatManifest({ eslint: '^9' }, {}, '\t'),
      '.prettierrc': '{ "useTabs": true }\n',
      'tsconfig.json': '{ "compilerOptions": { "allowJs": true }, "include": ["src"] }\n',
      'eslint.config.js': config,
    };
    const lines = ['eslint . --max-warnings 0', 'prettier --check .'];
    expect(expectToolsUnaffected(files, lines, ['src/bad.ts', 'debugger\n'])).toEqual(['.gitignore']);
  });

  test('a config that forbids comments, with CRLF', () => {
    const config = `export default [\r\n  { linterOptions: { noInlineConfig: true } },\r\n  { files: ['**/*.ts'], rules: { 'no-debugger': 2 } },\r\n];`;
    expect(expectToolsUnaffected({ ...base, 'eslint.config.mjs': config }, ESLINT_COMMANDS, INVALID_FILE)).toEqual([
      '.gitignore',
    ]);
  });

  describe('a type-aware config whose list opens within a line', () => {
    const formatConfig = (start, end = '') => `import ts from "typescript-eslint";

${start} ts.config(ts.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
});
${end}`;
    const ESLINT = 'eslint . --ignore-pattern eslint.config.js --max-warnings 0';
    const BIOME = { 'biome.json': '{ "formatter": { "indentStyle": "space" } }\n' };

    test.each([
      ['alone', formatConfig('export default'), {}, []],
      ['with Prettier', formatConfig('export default'), { '.prettierrc': '{}\n' }, ['prettier --check .']],
      [
        'in a constant',
        formatConfig('const all =', 'export default all;\n'),
        { '.prettierrc': '{}\n' },
        ['prettier --check .'],
      ],
      ['with Biome', formatConfig('export default'), BIOME, ['@biomejs/biome format .']],
    ])('is not edited: %s', (_, text, otherFiles, lines) => {
      const tsconfig = '{ "compilerOptions": { "allowJs": true }, "include": ["src"] }\n';
      const files = { ...base, ...otherFiles, 'tsconfig.json': tsconfig, 'eslint.config.js': text };
      expect(expectToolsUnaffected(files, [ESLINT, ...lines], ['src/bad.ts', 'var a  = 1\n'])).toEqual(['.gitignore']);
    });
  });

  test('a shared config that forbids comments', () => {
    const files = {
      'package.json': formatManifest({ eslint: '^10' }),
      'shared.js':
        "export default async (rules) => [{ linterOptions: { noInlineConfig: true } }, { files: ['**/*.ts'], rules }];\n",
      'eslint.config.js':
        "import createConfig from './shared.js';\n\nexport default createConfig({ 'no-debugger': 2 });\n",
    };
    expect(expectToolsUnaffected(files, ESLINT_COMMANDS, INVALID_FILE)).toEqual(['.gitignore']);
  });

  test.each([[[]], [['!.*']]])('the eslintrc format, with ignorePatterns %j', (ignorePatterns) => {
    const config = formatJson({ root: true, extends: 'eslint:recommended', ignorePatterns });
    const files = { ...base, '.eslintrc.json': config, 'src/sum.js': 'Math.abs(1);\n' };
    expectToolsUnaffected(files, ['eslint-8 . --ext .js,.cjs,.ts --max-warnings 0'], INVALID_FILE);
  });
});

describe('Prettier', () => {
  const INVALID_FILE = ['src/bad.js', 'a  =  1'];

  test('with options of its own, and an instruction file that was there', () => {
    const files = {
      'package.json': formatManifest({ prettier: '^3' }, {}, 4),
      '.prettierrc': 'tabWidth: 4\nproseWrap: always\nprintWidth: 60\n',
      'AGENTS.md': '# Agents\n',
      'api/AGENTS.md': '# API\n',
    };
    expectToolsUnaffected(files, ['prettier --check .', 'prettier-2 --check .'], INVALID_FILE);
  });

  test.each([
    ['alone', {}],
    ['beside markdownlint', { '.markdownlint.json': '{}\n' }],
  ])('with its defaults for Markdown, %s, the instructions stay checked', (_, otherFiles) => {
    const files = {
      'package.json': formatManifest({ prettier: '^3' }),
      '.prettierrc': '{ "singleQuote": true }\n',
      ...otherFiles,
    };
    expectToolsUnaffected(
      { ...files, 'CLAUDE.md': '# Mine\n\n- A rule\n' },
      ['prettier --check .', 'prettier-2 --check .'],
      INVALID_FILE,
    );
    const project = createProject(files);
    project.run('--yes');
    expect(project.read('.prettierignore')).toBe('.claude/\n');
  });

  test('with options from .editorconfig', () => {
    const files = {
      'package.json': formatManifest({ prettier: '^3' }, {}, 4),
      '.editorconfig': '[*]\nindent_size = 4\n',
    };
    expectToolsUnaffected(files, ['prettier --check .', 'prettier-2 --check .'], INVALID_FILE);
  });

  test.each(['.gitignore', '.lintignore'])('when it reads only %s', (path) => {
    const line = `prettier --check --ignore-path ${path} .`;
    const files = {
      'package.json': formatManifest({ prettier: '^3' }, { lint: line }, '\t'),
      '.prettierrc': '{ "useTabs": true, "proseWrap": "always" }\n',
      '.lintignore': 'dist\n',
      'CLAUDE.md': '# Mine\n',
    };
    expectToolsUnaffected(files, [line], INVALID_FILE);
  });
});

describe('Biome', () => {
  const INVALID_FILE = ['src/bad.js', 'debugger;\n'];
  const createBiomeManifest = (range) => ({
    'package.json': formatManifest({ '@biomejs/biome': range }, { lint: 'biome ci .' }, '\t'),
  });

  test.each([
    ['no config', {}],
    ['an empty config', { 'biome.json': '{}\n' }],
    [
      'its own file list',
      {
        'dist/a.js': 'debugger',
        'gen/a.js': 'debugger;\n',
        'biome.jsonc':
          '{\n\t// Built.\n\t"files": { "ignore": ["dist"] },\n\t"overrides": [{ "include": ["gen"], "linter": { "enabled": false } }]\n}\n',
      },
    ],
  ])('version 1 with %s', (_, config) => {
    expectToolsUnaffected({ ...createBiomeManifest('^1.9.4'), ...config }, ['biome-1 ci .'], INVALID_FILE);
  });

  test.each([
    [{ include: ['./src/**/*.js'] }, false],
    [{ include: ['*.js'] }, false],
    [{ ignore: ['.claude'] }, false],
    [{ include: ['src', '*.json'] }, true],
    [{ include: ['src', 'hooks/**'] }, true],
  ])('version 1 with files %j is edited only if it includes generated files', (files, isEdited) => {
    const config = `{\n\t"files": ${JSON.stringify(files).replace(/[{:,]/g, '$& ').replace('}', ' }')}\n}\n`;
    const modifiedFiles = expectToolsUnaffected(
      { ...createBiomeManifest('^1.9.4'), 'biome.json': config },
      ['biome-1 ci .'],
      INVALID_FILE,
    );
    expect(modifiedFiles.includes('biome.json')).toBe(isEdited);
  });

  test.each([
    ['no config', {}],
    ['its own file list', { 'biome.json': '{\n\t"files": { "includes": ["**", "!dist"] }\n}\n' }],
    ['git', { 'biome.json': formatJson({ vcs: { enabled: true, clientKind: 'git', useIgnoreFile: true } }, '\t') }],
  ])('version 2 with %s', (_, config) => {
    expect(
      expectToolsUnaffected({ ...createBiomeManifest('^2.0.0'), ...config }, ['@biomejs/biome ci .'], INVALID_FILE),
    ).toEqual(['.gitignore']);
  });
});

describe('markdownlint', () => {
  const INVALID_FILE = ['bad.md', 'No title\n'];
  const STRICT_RULES = { MD013: { line_length: 40 }, MD004: { style: 'asterisk' }, MD003: { style: 'setext' } };

  test('cli', () => {
    const files = {
      'package.json': formatManifest({ 'markdownlint-cli': '*' }),
      '.markdownlint.json': formatJson(STRICT_RULES),
    };
    expectToolsUnaffected(
      { ...files, 'CLAUDE.md': 'Mine\n====\n' },
      ['markdownlint-cli --dot *.md .claude'],
      INVALID_FILE,
    );
  });

  test("the user's own text after the managed block is still checked", () => {
    const project = createProjectWithTools({ '.markdownlint.json': '{}' });
    project.run('--yes', '--set', `commands.test=node --test ${'long '.repeat(20)}line`);
    expectToolsPass(project, ['markdownlint-cli CLAUDE.md']);
    project.edit('CLAUDE.md', (text) => `${text}\n#Mine\n`);
    expect(runTool(project, 'markdownlint-cli CLAUDE.md').output).toContain('MD018');
  });

  test.each([
    ['.markdownlint-cli2.yaml', formatJson({ config: STRICT_RULES })],
    ['.markdownlint.json', formatJson(STRICT_RULES)],
  ])('cli2, known only by %s', (name, config) => {
    expectToolsUnaffected(
      { [name]: config, 'AGENTS.md': 'Mine\n====\n' },
      ['markdownlint-cli2 **/*.md #node_modules'],
      INVALID_FILE,
    );
  });
});

test.each([{ fmt: { singleQuote: true } }, { exclude: ['dist'] }])('Deno with %j', (config) => {
  const files = { 'deno.json': formatJson(config), 'CLAUDE.md': '# Mine\n' };
  expectToolsUnaffected(files, ['deno fmt --check', 'deno lint'], ['src/bad.ts', 'debugger']);
});

test('a project that uses none of them gets no file for them', () => {
  const project = createProject();
  project.run('--yes');
  expect(project.git('status', '--porcelain', '-uall')).not.toMatch(/prettier|biome|eslint|markdownlint/);
});

describe('the format and lint hooks', () => {
  const UNUSED_IMPORT = 'import   fs from "node:fs"\n';

  test.each([
    ['prettier', { '.prettierrc': '{}' }, { prettier: '^3' }, 'prettier --check .'],
    ['biome', { 'biome.json': '{}' }, { '@biomejs/biome': '^2' }, 'biome ci .'],
  ])('%s formats the edited file alone, and an unused import survives', (_, config, dependencies, lint) => {
    const project = createProjectWithTools({
      ...config,
      'package.json': formatManifest(dependencies, { lint }),
      'src/b.js': UNUSED_IMPORT,
    });
    project.run('--yes');
    expect(createHookSession(project).edit('src/a.js', UNUSED_IMPORT).stdout).toBe('');
    expect([project.read('src/a.js'), project.read('src/b.js')]).toEqual([
      'import fs from "node:fs";\n',
      UNUSED_IMPORT,
    ]);
  });

  test("ESLint's findings reach the model, and nothing is fixed", () => {
    const config = "export default [{ rules: { 'no-unused-vars': 2, semi: 2 } }];\n";
    const project = createProjectWithTools({
      'package.json': formatManifest({ eslint: '^9' }),
      'eslint.config.js': config,
    });
    project.run('--yes', '--set', 'hooks.lint=true');
    expect(createHookSession(project).edit('src/a.js', UNUSED_IMPORT).context).toContain('no-unused-vars');
    expect(project.read('src/a.js')).toBe(UNUSED_IMPORT);
  });
});
