import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openGitVisibleFiles } from '../../src/repo/git-visible-files.ts';
import { createProject } from '../support/project.ts';

const PATHS = ['a/b/c.md', 'a/b/B', 'a/c.md', 'a/.x', 'b/a/b', 'b/a/c.txt', 'c.md', 'd e/a'];
const PATTERNS = [
  '*',
  'a',
  'a/',
  '/a',
  'b',
  'b/',
  'a/b',
  'a/*',
  'a/**',
  '**/b',
  'a/**/c.md',
  '*.md',
  '*.MD',
  'c.*',
  '[ab]',
  '?/',
  '.*',
  '*/',
  '/*',
  'b/a/',
  'd\\ e',
];
const RULE_FILES = ['.gitignore', 'a/.gitignore', '.git/info/exclude', '.git/global'];

test('a path is ignored exactly when git ignores it, and the rule is reported with its location', () => {
  const project = createProject(Object.fromEntries(PATHS.map((path) => [path, ''])));
  project.git('config', 'core.excludesFile', project.path('.git/global'));
  const rule = fc.tuple(fc.constantFrom('', '!'), fc.constantFrom(...PATTERNS)).map((parts) => parts.join(''));
  const ruleLists = fc.array(fc.array(rule, { maxLength: 3 }), { minLength: 4, maxLength: 4 });
  const expectSameResultAsGit = (lists, ignoreCase) => {
    for (const [index, file] of RULE_FILES.entries()) project.write(file, lists[index].join('\r\n'));
    project.git('config', 'core.ignoreCase', `${ignoreCase}`);
    const { stdout } = spawnSync('git', ['check-ignore', '--no-index', ...PATHS], {
      cwd: project.root,
      encoding: 'utf8',
    });
    const repo = openGitVisibleFiles(project.root);
    expect(PATHS.filter((path) => repo.isIgnored(path))).toEqual(stdout.split('\n').slice(0, -1));
    for (const { file, line, pattern } of PATHS.flatMap((path) => repo.findIgnoreRule(path) ?? [])) {
      const index = RULE_FILES.indexOf(file.replace(project.path('.git/global'), '.git/global'));
      expect(lists[index][line - 1]).toBe(pattern);
    }
  };
  fc.assert(fc.property(ruleLists, fc.boolean(), expectSameResultAsGit), { seed: 1, numRuns: 120 });
});
