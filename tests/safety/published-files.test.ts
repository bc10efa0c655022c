import { execSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { createProject } from '../support/project.ts';

const createManifest = (fields = {}) => JSON.stringify({ name: 'shop', version: '1.0.0', ...fields });

function listPackedFiles(project) {
  const output = execSync('npm pack --dry-run --json --offline', { cwd: project.root, stdio: 'pipe' });
  const [{ files }] = Object.values(JSON.parse(output));
  return files.map(({ path }) => path).sort();
}

function setUpProject(files) {
  const project = createProject({ 'index.js': '', ...files });
  const { status, output } = project.run('--yes', '--set', 'policy=auto');
  expect(status, output).toBe(0);
  return project;
}

describe('npm pack', () => {
  const USER_FILES = { '.claude/agents/mine.md': 'Mine.\n', '.claude/settings.json': '{}\n' };

  test.each([
    ['no files field', {}, {}, []],
    ['a wildcard in files', { files: ['**'] }, {}, []],
    ['JSON files at any depth', { files: ['**/*.json'] }, {}, []],
    ["the user's own files", {}, USER_FILES, Object.keys(USER_FILES)],
    ['.claude in files', { files: ['.claude'] }, USER_FILES, Object.keys(USER_FILES)],
    [
      'a nested .gitignore',
      {},
      { ...USER_FILES, '.claude/.gitignore': 'notes.md\n', '.claude/notes.md': 'Private.\n' },
      Object.keys(USER_FILES),
    ],
  ])('with %s publishes from .claude only what it did before', (_, fields, files, expected) => {
    const project = setUpProject({ 'package.json': createManifest(fields), ...files });
    expect(listPackedFiles(project).filter((path) => path.startsWith('.claude/'))).toEqual(expected);
    expect(project.run('--check').status).toBe(0);
  });

  test('with an .npmignore publishes nothing new, and remove restores the file', () => {
    const project = setUpProject({ 'package.json': createManifest(), '.npmignore': 'test\n', '.prettierrc': '{}\n' });
    expect(listPackedFiles(project)).toEqual(['.prettierrc', 'index.js', 'package.json']);
    project.write('.claude/agents/later.md', 'Mine.\n');
    expect(project.run('--check').status).toBe(0);
    project.delete('.claude/agents/later.md');
    project.run('remove', '--yes');
    expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  });

  test.each([[{ private: true }], [{ files: ['dist', '*.js'] }]])(
    'a package with %j needs no ignore file',
    (fields) => {
      expect(setUpProject({ 'package.json': createManifest(fields) }).has('.claude/.npmignore')).toBe(false);
    },
  );
});

test('the ignore files of other packagers exclude the personal files', () => {
  const project = setUpProject({
    '.dockerignore': 'dist\n',
    '.vscodeignore': '.claude/**\n',
    'pyproject.toml': '[build-system]\nbuild-backend = "hatchling.build"\n',
  });
  expect(project.read('.dockerignore')).toBe('dist\n.claude/settings.local.json\n.claude/plumbline/local\n');
  expect(project.read('.vscodeignore')).toBe('.claude/**\n');
  expect(project.read('.gitignore')).toContain('/.claude/plumbline/local\n');
});

test.each([
  ['Jekyll', { '_config.yml': 'title: Shop\n' }],
  ['VitePress', { '.vitepress/config.mts': 'export default {};\n' }],
  ['MkDocs', { 'mkdocs.yml': 'docs_dir: .\n' }],
])('a %s site at the root gets only paths that start with a dot', (_, files) => {
  const project = setUpProject({ ...files, 'CLAUDE.md': '# Mine\n', 'guide/AGENTS.md': '# Guide\n' });
  const changed = project.git('status', '--porcelain').trimEnd().split('\n');
  expect(changed.filter((line) => !/[ /]\.\w/.test(line))).toEqual([]);
  expect(project.read('.claude/CLAUDE.md')).toContain('## Commands to use');
  expect(project.run('--check').status).toBe(0);
});

test.each([
  ['Eleventy', { 'eleventy.config.js': 'export const config = { dir: { input: "src" } };\n' }],
  ['Tailwind 3', { 'package.json': '{ "devDependencies": { "tailwindcss": "^3.4.0" } }\n' }],
  ['Jekyll', { '_config.yml': 'source: docs\n' }],
])('a build with %s that reads a subdirectory needs nothing', (_, files) => {
  const project = setUpProject(files);
  const paths = ['CLAUDE.md', 'KNOWN_ISSUES.md', '.ignore', '.eleventyignore'];
  expect(paths.filter(project.has)).toEqual(['CLAUDE.md', 'KNOWN_ISSUES.md']);
});

describe('Prettier', () => {
  test.each([
    { '.prettierrc': '{"tabWidth":2}' },
    { '.prettierrc': 'proseWrap: preserve\nendOfLine: lf\nuseTabs: true\n' },
    { '.prettierrc': '{"plugins":["prettier-plugin-tailwindcss"]}' },
    { 'prettier.config.js': '/** @type {import("prettier").Config} */\nexport default { semi: false };\n' },
    { '.prettierrc': '{}', '.editorconfig': '[*]\nindent_size = 2\n\n[*.py]\nindent_size = 4\n' },
  ])('with %j ignores only .claude', (files) => {
    expect(setUpProject(files).read('.prettierignore')).toBe('.claude/\n');
  });

  test("with an option that changes Markdown still checks the user's text", () => {
    const project = setUpProject({
      '.prettierrc': '{"proseWrap":"never"}',
      'CLAUDE.md': '# Mine\n',
      'known_issues.md': '',
    });
    expect(project.read('.prettierignore')).toBe('.claude/\n');
    expect(project.read('CLAUDE.md')).toContain('<!-- prettier-ignore-start -->');
  });
});
