import { expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';

const PASSWORD = ['xK9', 'mQ2vLp7w'].join('');
const SCRIPTS = {
  test: 'mocha',
  'test:unit': 'mocha test/unit',
  'test:watch': 'mocha --watch',
  lint: 'eslint --fix .',
};
const FILES = {
  ...NODE_APP,
  'package.json': JSON.stringify({ scripts: SCRIPTS }, null, 2),
  'CONTRIBUTING.md': '# Testing\n\nRun `npm test`, or `npm run test:api`. Never run `npx mocha`.\n',
};

const runExplain = (files, ...args) => createProject(files, { git: false }).run('detect', '--explain', ...args);

test('prints each candidate with its status, score and reasons', () => {
  const { stdout, status } = runExplain(FILES);
  expect(status).toBe(0);
  expect(stdout).toContain(`
test
  selected    npm test
              score 43, CONTRIBUTING.md:3
                 +26 given in the documentation
                  +2 confirmed by another kind of source
                 +15 has the conventional task name
  alternative npm run test:unit
`);
  expect(stdout).toMatch(/^ +-8 changes source files$/m);
  expect(stdout).toMatch(/^dev\n {2}no candidates$/m);
});

test('gives the reason for each rejected candidate', () => {
  const rejected = runExplain(FILES, '--json').json.explanation.test.filter(({ status }) => status === 'rejected');
  expect(Object.fromEntries(rejected.map(({ run, rejection }) => [run, rejection]))).toMatchObject({
    'npm run test:api': 'refers to a missing script',
    'npx mocha': 'the documentation advises against it',
  });
  const { stdout } = runExplain({ ...NODE_APP, 'package.json': '{ "scripts": { "test": "jest --watch" } }' });
  expect(stdout).toMatch(/rejected +npm test\n +package\.json:1\n +reason: never exits/);
});

test('--json adds only the explanation field, in which each score is the sum of its reasons', () => {
  const project = createProject(FILES);
  const { explanation, ...detection } = project.run('detect', '--explain', '--json').json;
  expect(detection).toStrictEqual(project.run('detect', '--json').json);
  expect(explanation.lint[0]).toStrictEqual({
    run: 'npm run lint',
    dir: '.',
    source: { kind: 'script', file: 'package.json', line: 6 },
    status: 'selected',
    score: 27,
    reasons: [
      { points: 20, reason: 'defined by a task or script' },
      { points: 15, reason: 'has the conventional task name' },
      { points: -8, reason: 'changes source files' },
    ],
    rejection: null,
  });
  for (const { score, reasons } of Object.values(explanation).flat())
    expect(reasons.reduce((total, { points }) => total + points, 0)).toBe(score ?? 0);
});

test('a command that the user set is selected without a score', () => {
  const project = createProject(FILES);
  project.run('--yes', '--set', 'commands.test=npx vitest run');
  expect(project.run('detect', '--explain', '--json').json.explanation.test.slice(0, 2)).toMatchObject([
    { run: 'npx vitest run', status: 'selected', score: null, source: { kind: 'user' } },
    { run: 'npm test', status: 'alternative' },
  ]);
});

test('wraps long commands and reasons at 80 columns', () => {
  const options = Array.from({ length: 12 }, (_, index) => `--require setup-${index}`).join(' ');
  const { stdout } = runExplain({ ...FILES, 'CONTRIBUTING.md': `# Testing\n\n\`npx mocha ${options}\`\n` });
  const explanation = stdout.slice(stdout.indexOf('\ninstall\n'));
  expect(explanation).toContain('setup-11');
  expect(explanation.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test.each([
  ['a usable command', 'npx mocha -- $DB_PASSWORD'],
  ['a command with a missing script', 'npm run test:api -- $DB_PASSWORD'],
  ['a command in a missing directory', 'cd api && npx mocha $DB_PASSWORD'],
  ['a working directory', 'cd $DB_PASSWORD && npx mocha'],
])('does not show a secret that a variable inserts into %s', (_, line) => {
  const workflow = `on: push\nenv:\n  DB_PASSWORD: ${PASSWORD}\njobs:\n  check:\n    steps:\n      - run: ${line}\n`;
  const files = { ...NODE_APP, '.github/workflows/ci.yml': workflow };
  const [text, json] = [runExplain(files), runExplain(files, '--json')];
  expect(text.output + json.output).not.toContain(PASSWORD);
  expect(text.stdout).toContain('(not shown: the command contains a secret)');
  expect(json.json.explanation.test.at(-1)).toMatchObject({ run: null, status: 'rejected', source: { line: 7 } });
});
