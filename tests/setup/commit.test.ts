import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';

const countCommits = (project) => Number(project.git('rev-list', '--count', 'HEAD'));

test('only the generated shareable files are committed; personal files and staged work are not', () => {
  const project = createProject({ ...NODE_APP, '.claude/settings.local.json': '{}\n' });
  project.write('src/staged.js', '');
  project.git('add', 'src/staged.js');
  const { files } = project.run('--yes', '--commit', '--json').json;
  const shareable = files.map(({ path }) => path).filter((path) => !/settings\.local|\/local\//.test(path));
  expect(project.git('show', '--name-only', '--format=').trim().split('\n').sort()).toEqual(shareable.sort());
  expect(project.git('status', '--porcelain')).toBe('A  src/staged.js\n');
});

test('a re-run commits its deletions, in a project below the root of the repository', () => {
  const project = createProject({ 'my app/package.json': NODE_APP['package.json'] });
  project.run('my app', '--yes', '--commit');
  project.run('my app', '--yes', '--commit', '--preset', 'lean');
  expect([countCommits(project), project.git('status', '--porcelain')]).toEqual([3, '']);
});

test.each([
  ['modified', { 'CLAUDE.md': 'Old.\n' }],
  ['untracked', {}],
])('the commit is skipped, with the reason, when a generated file was %s', (_, files) => {
  const project = createProject({ ...NODE_APP, ...files });
  project.write('CLAUDE.md', 'Unfinished.\n');
  const { status, stdout } = project.run('--yes', '--commit');
  expect(stdout).toContain('Skipped the commit: CLAUDE.md already held uncommitted work');
  expect([status, countCommits(project)]).toEqual([1, 1]);
  expect(project.read('CLAUDE.md')).toContain('plumbline:begin');
});

test.each(['.gitignore', '.git/info/exclude'])(
  'a partly ignored set-up is not committed, and prints no teammate hint: %s',
  (file) => {
    const project = createProject();
    project.write(file, 'dist\n.claude/\nCLAUDE.md\n');
    project.commit();
    const { status, stdout } = project.run('--yes', '--commit');
    expect(stdout.replace(/\s+/g, ' ')).toMatch(`Delete "CLAUDE.md" at ${file}:3 and ".claude/" at ${file}:2`);
    expect(stdout).not.toContain('opts in');
    expect([status, countCommits(project), project.has('CLAUDE.md')]).toEqual([1, 2, true]);
  },
);

test('an ignored set-up prints no teammate hint without --commit either', () => {
  const { stdout } = createProject({ ...NODE_APP, '.gitignore': '.claude\n' }).run('--yes');
  expect(stdout).toContain('.gitignore:1');
  expect(stdout).not.toContain('opts in');
});

test('outside git the files are written and the commit is skipped', () => {
  const project = createProject(NODE_APP, { git: false });
  expect(project.run('--yes', '--commit')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('not a git repository'),
  });
});

test('a commit hook that fails gives exit code 1, with nothing left staged', () => {
  const project = createProject();
  project.write('.git/hooks/pre-commit', '#!/bin/sh\necho "Not today"\nexit 1\n');
  chmodSync(project.path('.git/hooks/pre-commit'), 0o755);
  expect(project.run('--yes', '--commit')).toMatchObject({ status: 1, stdout: expect.stringContaining('Not today') });
  expect(project.git('diff', '--cached', '--name-only')).toBe('');
});

test('a set-up that git tracks despite an ignore rule is committed, without a warning', () => {
  const project = createProject();
  project.run('--yes', '--commit');
  project.edit('.gitignore', (text) => `${text}.claude\n`);
  project.commit();
  const { commit, warnings } = project.run('--yes', '--commit', '--json', '--set', 'houseRules=Be brief.').json;
  expect([commit.state, warnings, project.git('status', '--porcelain')]).toEqual(['committed', [], '']);
});
