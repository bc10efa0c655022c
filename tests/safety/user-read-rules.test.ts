import { describe, expect, test } from 'vitest';
import { createProject, NODE_APP } from '../support/project.ts';
import {
  createConfiguredProject,
  editJsonFile,
  expectUpToDate,
  formatJson,
  LOCAL_SETTINGS,
  runSetupWithYes,
  SETTINGS,
} from '../support/setup.ts';

/** Asserts that `rule` follows every `Read(!…)` exception in `file`, since an exception cancels only earlier rules. */
function expectRuleAfterExceptions(project, file, rule) {
  const { deny } = project.json(file).permissions;
  expect(deny.lastIndexOf(rule)).toBeGreaterThan(deny.findLastIndex((other) => other.startsWith('Read(!')));
}

describe.each([SETTINGS, LOCAL_SETTINGS])("a user's deny rule in %s", (file) => {
  test.each(['Read(.env.*)', 'Read(**/.env*)', 'Read(./.env.example)'])('%s follows the managed exceptions', (rule) => {
    const original = formatJson({ permissions: { deny: ['Bash(rm *)', rule] } });
    const project = createConfiguredProject({ [file]: original });
    expectRuleAfterExceptions(project, file, rule);
    expectUpToDate(project);
    runSetupWithYes(project, 'remove');
    expect(project.read(file)).toBe(original);
  });

  test('that precedes the managed exceptions, as earlier releases left it, follows them after a run', () => {
    const project = createConfiguredProject();
    editJsonFile(project, file, ({ permissions }) => permissions.deny.unshift('Read(.env*)'));
    runSetupWithYes(project, '--set', 'readableEnvFiles=.env.test');
    expectRuleAfterExceptions(project, file, 'Read(.env*)');
    expectUpToDate(project);
  });
});

describe("the sandbox's allowRead", () => {
  const FILES = {
    ...NODE_APP,
    '.gitignore': '.env\n',
    '.env': 'A=1\n',
    '.env.example': 'A=\n',
    'web/.env.test': 'A=2\n',
  };

  test('lists the tracked files that the managed deny rules match, and no ignored file', () => {
    const project = createProject(FILES);
    const original = project.snapshot();
    runSetupWithYes(project);
    expect(project.json(SETTINGS).sandbox).toEqual({
      filesystem: { allowRead: ['./.env.example', './web/.env.test'] },
    });
    expectUpToDate(project);
    runSetupWithYes(project, 'remove');
    expect(project.snapshot()).toEqual(original);
  });

  test.each([
    [{ permissions: { deny: ['Read(.env.*)'] } }],
    [{ sandbox: { filesystem: { denyRead: ['./.env.example'] } } }],
  ])('omits a file that the team denies with %j', (settings) => {
    const project = createProject({ ...FILES, [SETTINGS]: formatJson(settings) });
    runSetupWithYes(project);
    for (const file of [SETTINGS, LOCAL_SETTINGS]) {
      expect(project.json(file).sandbox.filesystem.allowRead).toEqual([expect.stringMatching(/web\/\.env\.test$/)]);
    }
    expectUpToDate(project);
  });
});
