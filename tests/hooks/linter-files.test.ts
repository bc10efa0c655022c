import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';

test.each([
  ['eslint.config.mjs', "import base from 'shared-config';\n\nexport default [...base];\n", 'eslint'],
  ['eslint.config.js', "import antfu from '@antfu/eslint-config'\n\nexport default antfu()\n", '@antfu/eslint-config'],
  ['.eslintrc.json', '{ "ignorePatterns": ["!.*"] }\n', 'eslint'],
  ['.oxlintrc.json', '{ "categories": { "restriction": "error" } }\n', 'oxlint'],
])('a project with %s gets no exclusion and no warning', (configPath, config, packageName) => {
  const manifest = JSON.stringify({ devDependencies: { [packageName]: '*' } });
  const project = createProject({ 'package.json': manifest, [configPath]: config });
  expect(project.run('--yes', '--json').json.warnings).toEqual([]);
  expect(project.git('status', '--porcelain', '-uall')).not.toMatch(/eslint|oxlint/);
});

test.each([
  ['named directories', {}, false],
  ['a directory that gets a block', { 'web/AGENTS.md': 'Mine.\n' }, true],
  ['more paths in CI', { '.github/workflows/ci.yml': 'jobs: { a: { steps: [{ run: npx prettier -c . }] } }\n' }, true],
  ['more paths in a commit hook', { '.husky/pre-commit': 'npx prettier -c .\n' }, true],
])('Prettier that runs on %s gets an ignore file only if it reaches generated files', (_, files, needsIgnoreFile) => {
  const project = createProject({
    '.prettierrc': '{}',
    Makefile: 'format:\n\t@npx prettier web/js --write\n',
    ...files,
  });
  project.run('--yes');
  expect(project.has('.prettierignore')).toBe(needsIgnoreFile);
});

test.each([
  [['**/*.md'], '.claude/\n'],
  [['dist'], '.claude/\n'],
  [['*.md', '.claude/**'], false],
])('oxfmt that ignores %j gets only the lines that it lacks, with the reason', (ignorePatterns, lines) => {
  const project = createProject({
    'package.json': JSON.stringify({ devDependencies: { oxfmt: '*' } }),
    '.oxfmtrc.json': JSON.stringify({ ignorePatterns }),
  });
  expect(project.run('--yes').stdout.includes('.prettierignore (so that oxfmt skips')).toBe(!!lines);
  expect(project.has('.prettierignore') && project.read('.prettierignore')).toBe(lines);
});

test("an edit of Biome's config is previewed with its reason", () => {
  const project = createProject({ 'biome.json': '{ "organizeImports": {} }\n' });
  expect(project.run('--yes').stdout).toContain('update   biome.json (so that Biome skips our files)');
  expect(project.run('remove', '--yes').stdout).not.toContain('so that');
});
