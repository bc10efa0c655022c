import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';

const FETCH =
  /\b(npx|pnpx|bunx|uvx|dlx|pipx (run|install)|(npm|pnpm|yarn|bun) (create|init)|npm exec|pip install) (?!--no\b)[-@\w]+|\w@latest/g;

const createWorkflow = (run) => ({
  'package.json': '{ "name": "shop", "devDependencies": { "typescript": "5" } }\n',
  '.github/workflows/ci.yml': `on: pull_request\njobs:\n  check:\n    steps:\n      - run: ${run}\n`,
});

test.each([
  ['no commands', { 'README.md': '# Shop\n' }],
  ['no test command', { 'package.json': '{ "scripts": { "build": "tsc" } }' }],
  ['an undeclared test runner', { 'package.json': '{ "scripts": { "test": "vitest run" } }', 'a.test.js': '' }],
  ['an undeclared linter', createWorkflow('npx eslint .')],
  ['a tag', createWorkflow('npx -y oxlint@latest')],
  ['a launcher that always fetches', createWorkflow('pnpm dlx oxlint')],
])('with %s, no generated file fetches an unpinned package', (_, files) => {
  const project = createProject(files);
  const { files: generated } = project.run('--dry-run', '--json', '--yes', '--preset', 'full').json;
  // The hook programs hold launcher names as data, to parse the agent's commands.
  const fetches = generated.flatMap(({ path, content }) => {
    const text = path.endsWith('.cjs') ? '' : content;
    return (text?.match(FETCH) ?? []).map((match) => `${path}: ${match}`);
  });
  expect(generated.length).toBeGreaterThan(40);
  expect(fetches).toEqual([]);
});

test.each([
  ['npx tsc --noEmit', '`npx tsc --noEmit`'],
  ['npx oxlint@1.2.3', '`npx oxlint@1.2.3`'],
  ['npx eslint .', '`npx --no-install eslint .`'],
])('%s is written as %s', (run, expected) => {
  const project = createProject(createWorkflow(run));
  project.run('--yes');
  expect(project.read('CLAUDE.md')).toContain(expected);
});
