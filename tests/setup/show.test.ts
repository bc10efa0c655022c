import { expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';

const listAnswerRows = (project, key) => project.run('show', '--json').json.answers.filter((row) => row.key === key);

test('packs that the preset enables have the origin "preset"', () => {
  const project = createProject();
  project.run('--yes', '--preset', 'full');
  const [{ line }] = listAnswerRows(project, 'preset');
  expect(listAnswerRows(project, 'packs')).toMatchObject([
    { value: expect.arrayContaining(['git']), origin: 'preset', line },
  ]);
});

test('every command of a kind is shown, with its directory', () => {
  const project = createProject({ ...NODE_APP, 'api/go.mod': 'module api\n', 'api/a_test.go': 'package api\n' });
  expect(listAnswerRows(project, 'commands.test').map(({ value }) => value)).toEqual([
    'npm test',
    'cd api && go test ./...',
  ]);
});

test('a deleted issue log is none, before and after the next run', () => {
  const project = createProject();
  project.run('--yes');
  project.delete('KNOWN_ISSUES.md');
  expect(listAnswerRows(project, 'issueLog')).toMatchObject([{ value: 'none', origin: 'omit' }]);
  project.run('--yes');
  expect(project.run('show').stdout).toMatch(/issueLog +none +\(omit: config\.yaml:\d+\)/);
});
