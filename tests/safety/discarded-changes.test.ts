import { expect, test } from 'vitest';
import { listSharedFiles } from '../support/branches.ts';
import { createProject, NODE_APP } from '../support/project.ts';
import { CONFIG, runSetupWithYes, SETTINGS } from '../support/setup.ts';

const FILES = { ...NODE_APP, 'CLAUDE.md': '# Shop\n', '.gitignore': 'dist\n', [SETTINGS]: '{ "model": "opus" }\n' };

test.each([
  ['reset', '--hard'],
  ['restore', '.'],
])('content that git %s %s discards before the first commit is written again', (...args) => {
  const project = createProject(FILES);
  runSetupWithYes(project);
  const expected = listSharedFiles(project);
  project.git(...args);
  runSetupWithYes(project);
  expect(listSharedFiles(project)).toEqual(expected);
  runSetupWithYes(project, 'remove');
  expect(listSharedFiles(project)).toEqual(FILES);
});

test('a committed deletion of the block is saved under omit', () => {
  const project = createProject(FILES);
  runSetupWithYes(project);
  project.write('CLAUDE.md', FILES['CLAUDE.md']);
  project.commit('Set up without the block');
  runSetupWithYes(project);
  expect(project.read('CLAUDE.md')).toBe(FILES['CLAUDE.md']);
  expect(project.read(CONFIG)).toMatch(/omit:\s+- CLAUDE\.md/);
});
