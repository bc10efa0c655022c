import { expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';
import { runSetupWithYes } from '../support/setup.ts';

test.each(['```sh', '~~~'])('the block is not appended inside the unclosed fence %s', (fence) => {
  const project = createProject({ ...NODE_APP, 'CLAUDE.md': `# Shop\n${fence}\nnpm test\n` });
  const before = project.snapshot();
  expect(project.run('--yes')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('CLAUDE.md:2: this code fence is not closed'),
  });
  expect(project.snapshot()).toEqual(before);
});

test('a fence that ends with its list item is accepted', () => {
  const project = createProject({ ...NODE_APP, 'CLAUDE.md': '1. ```sh\n   npm test\n' });
  runSetupWithYes(project);
  expect(project.run('--check').status).toBe(0);
});
