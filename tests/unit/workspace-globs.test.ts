import { expect, test } from 'vitest';
import { openGitVisibleFiles } from '../../src/repo/git-visible-files.ts';
import { createManifestReader } from '../../src/repo/manifest-reader.ts';
import { expandDirectoryGlob } from '../../src/repo/walk.ts';
import { createProject } from '../support/project.ts';

const DIRECTORIES = ['apps/web', 'libs/a1', 'libs/b1/core', 'libs/vendor'];

test.each([
  ['libs/*', ['libs/a1', 'libs/b1']],
  ['./libs/*/', ['libs/a1', 'libs/b1']],
  ['libs/**', ['libs/a1', 'libs/b1', 'libs/b1/core']],
  ['libs/*/core', ['libs/b1/core']],
  ['{apps,libs}/*', ['apps/web', 'libs/a1', 'libs/b1']],
  ['libs/[a]?', ['libs/a1']],
  ['libs/vendor', ['libs/vendor']],
  ['.', ['.']],
  ['missing', []],
  ['missing/*', []],
  ['!libs/*', []],
])('the workspace pattern %s matches %j', (pattern, expected) => {
  const project = createProject(Object.fromEntries(DIRECTORIES.map((dir) => [`${dir}/index.js`, ''])), { git: false });
  const files = createManifestReader(openGitVisibleFiles(project.root));
  expect(expandDirectoryGlob(files, '.', pattern).sort()).toEqual(expected);
});
