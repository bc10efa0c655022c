import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listSharedFiles } from '../support/branches.ts';
import { createProject, createTemporaryDirectory, NODE_APP, openProject } from '../support/project.ts';
import {
  BLOCK_BEGIN,
  CODER,
  expectRefusal,
  expectUpToDate,
  IS_WINDOWS,
  runSetupWithYes,
  toSetFlags,
} from '../support/setup.ts';

const ALLOW_LOCAL_SUBMODULES = ['-c', 'protocol.file.allow=always'];

function cloneWithOptions(project, ...options) {
  const target = join(createTemporaryDirectory(), 'shop');
  project.git('clone', '-q', ...options, project.root, target);
  return openProject(target);
}

describe('a sparse checkout', () => {
  test('is refused until the managed files are checked out', () => {
    const project = createProject({ ...NODE_APP, 'api/AGENTS.md': '# API\n' });
    runSetupWithYes(project, ...toSetFlags('houseRules=Use UTC.'));
    project.commit();
    const clone = cloneWithOptions(project, '--sparse');
    expectRefusal(clone, 'git sparse-checkout add .claude"');
    clone.git('sparse-checkout', 'add', '.claude');
    expectRefusal(clone, /api\/CLAUDE\.md: .*sparse-checkout add api"/);
    expectRefusal(clone, 'outside the sparse checkout', 'remove');
    clone.git('sparse-checkout', 'add', 'api');
    runSetupWithYes(clone);
    expect(clone.git('status', '--porcelain')).toBe('');
  });

  test("never replaces the team's settings on a first run", () => {
    const project = createProject({ ...NODE_APP, '.claude/settings.json': '{ "model": "opus" }\n' });
    expectRefusal(cloneWithOptions(project, '--sparse'), '.claude/settings.json: is tracked');
  });
});

describe.each(['.claude', '.claude/skills'])('with %s as a submodule', (directory) => {
  function createProjectWithSubmodule() {
    const project = createProject();
    const submodule = createProject({ 'README.md': '# Shared\n' }, { name: 'shared' });
    project.git(...ALLOW_LOCAL_SUBMODULES, 'submodule', 'add', '-q', submodule.root, directory);
    project.commit();
    return project;
  }

  test('set-up is idempotent, and remove gives the original files', () => {
    const project = createProjectWithSubmodule();
    const original = listSharedFiles(project);
    runSetupWithYes(project);
    expectUpToDate(project);
    expect(project.run('--check').status).toBe(0);
    runSetupWithYes(project, 'remove');
    expect(listSharedFiles(project)).toEqual(original);
  });

  test('nothing is written until it is initialised', () => {
    const clone = createProjectWithSubmodule().clone();
    expectRefusal(clone, `git submodule update --init ${directory}"`);
    clone.git(...ALLOW_LOCAL_SUBMODULES, 'submodule', 'update', '-q', '--init');
    runSetupWithYes(clone);
  });
});

test.skipIf(IS_WINDOWS).each([
  ['CLAUDE.md', 'AGENTS.md', 'AGENTS.md'],
  ['AGENTS.md', 'CLAUDE.md', 'CLAUDE.md'],
  ['.claude/skills', '../skills', 'skills/README.md'],
])('the link %s gives the same commit with core.symlinks=false', (link, target, file) => {
  const project = createProject({ ...NODE_APP, '.claude/README.md': '# Claude\n', [file]: '# Notes\n' });
  symlinkSync(target, project.path(link));
  project.commit();
  const clone = cloneWithOptions(project, '-c', 'core.symlinks=false');
  const [expectedTree, actualTree] = [project, clone].map((checkout) => {
    runSetupWithYes(checkout);
    checkout.commit();
    return checkout.git('ls-tree', '-r', 'HEAD');
  });
  expect(actualTree).toBe(expectedTree);
  expect(clone.read(link)).toBe(target);
  expectUpToDate(clone);
});

test('the block is found between a fence in a list item and a later fence', () => {
  const [before, after] = ['# Shop\n\n1. ```sh\n   make\n   ```\n', '\n```\nmake clean\n```\n'];
  const project = createProject({ ...NODE_APP, 'CLAUDE.md': before });
  runSetupWithYes(project);
  project.edit('CLAUDE.md', (text) => text + after);
  expectUpToDate(project);
  expect(project.read('CLAUDE.md').split(BLOCK_BEGIN)).toHaveLength(2);
  runSetupWithYes(project, 'remove');
  expect(project.read('CLAUDE.md')).toBe(before + after);
});

test.each([['--depth=1'], ['--filter=blob:none'], ['--filter=tree:0']])(
  'a clone with %s keeps edits and passes the check',
  (option) => {
    const project = createProject();
    project.git('config', 'uploadpack.allowFilter', 'true');
    for (const rule of ['Use UTC.', 'Amounts are in cents.']) {
      runSetupWithYes(project, ...toSetFlags(`houseRules=${rule}`));
      project.edit(CODER, (text) => `${text}${rule}\n`);
      project.commit();
    }
    const result = cloneWithOptions(project, '--no-local', option).run('--check');
    expect(result.status, result.output).toBe(0);
  },
);

test('a repository without commits keeps edits and passes the check', () => {
  const project = createProject(NODE_APP, { git: false });
  project.git('init', '-q');
  runSetupWithYes(project);
  project.edit(CODER, (text) => `${text}Use UTC.\n`);
  for (const state of ['unborn', 'unborn beside another branch']) {
    const result = project.run('--check');
    expect(result.status, `${state}: ${result.output}`).toBe(0);
    project.commit();
    project.git('checkout', '-q', '--orphan', state.replaceAll(' ', '-'));
    runSetupWithYes(project, ...toSetFlags('houseRules=Amounts are in cents.'));
  }
});
