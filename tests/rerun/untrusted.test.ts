import { mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findImports } from '../../src/clients/claude/imports.ts';
import { parseFrontMatter } from '../../src/formats/front-matter.ts';
import { computeFingerprint } from '../../src/plan/fingerprint.ts';
import { computeChecksum } from '../../src/plan/text.ts';
import { createProject, runPlumbline } from '../support/project.ts';
import {
  applyTestPlan,
  BLOCK_BEGIN,
  BLOCK_END,
  CONFIG,
  createConfiguredProject,
  createNodeProject,
  editJsonFile,
  expectRefusal,
  expectUpToDate,
  formatJson,
  IS_WINDOWS,
  LOCAL_DIRECTORY,
  LOCAL_LOCK,
  LOCAL_SETTINGS,
  LOCK,
  plans,
  runSetupWithYes,
  SETTINGS,
  toSetFlags,
} from '../support/setup.ts';

const TEXT = 'Not yours.\n';
const JOURNAL = `${LOCAL_DIRECTORY}/undo/9.json`;
const PENDING = '.plumbline-run/pending.json';

function createLink(project, path, target) {
  mkdirSync(dirname(project.path(path)), { recursive: true });
  rmSync(project.path(path), { recursive: true, force: true });
  symlinkSync(target, project.path(path));
}

/**
 * Runs `operation` with a project and a temporary directory outside it, and asserts that the directory is unchanged.
 */
async function runWithOutsideDirectory(operation) {
  const outside = createProject({ 'file.md': TEXT }, { git: false });
  const before = outside.snapshot();
  await operation(createNodeProject(), outside);
  expect(outside.snapshot()).toEqual(before);
}

describe('a stored path', () => {
  const hash = computeFingerprint('file.md', TEXT);
  const formatLock = (path) =>
    formatJson({ format: 1, version: '0.0.1', files: { [path]: { kind: 'program', id: 'x', hash } } });
  const stores = [
    ['the config', CONFIG, (path) => formatJson({ issueLog: path.replace('file', 'new') }), []],
    ['the lock', LOCK, formatLock, []],
    ['the lock, on remove,', LOCK, formatLock, ['remove']],
    [
      'the undo journal',
      JOURNAL,
      (path) => formatJson({ format: 1, files: [{ path, after: TEXT }], emptyFolders: [] }),
      ['undo'],
    ],
    [
      "a killed run's journal",
      PENDING,
      (path) => formatJson({ format: 1, files: [{ path, hash: computeChecksum(TEXT) }], newFolders: [] }),
      [],
    ],
  ];
  const escapeRoutes = {
    '..': (project, outside) => relative(project.root, outside.path('file.md')).replaceAll('\\', '/'),
    'an absolute path': (_project, outside) => outside.path('file.md'),
    '.git'(project) {
      project.write('.git/file.md', TEXT);
      return '.git/file.md';
    },
    ...(!IS_WINDOWS && {
      'a link'(project, outside) {
        createLink(project, 'docs', outside.root);
        return 'docs/file.md';
      },
    }),
  };

  test.each(stores.flatMap((store) => Object.keys(escapeRoutes).map((route) => [store[0], route, ...store.slice(1)])))(
    'in %s cannot escape the project through %s',
    (_name, route, file, formatContent, args) =>
      runWithOutsideDirectory((project, outside) => {
        project.write(file, formatContent(escapeRoutes[route](project, outside)));
        const { status, stdout, stderr } = project.run(...args, '--yes');
        if (route === 'a link' && args.length > 0)
          expect([status, stdout]).toEqual([0, expect.stringContaining('skipped')]);
        else
          expect([status, stderr]).toEqual([
            2,
            expect.stringMatching(/path inside the project|where Plumbline never writes/),
          ]);
        expect(project.has('CLAUDE.md')).toBe(false);
      }),
  );

  test('in the shared lock cannot affect personal files, and one in the local lock cannot affect shared files', () => {
    const project = createNodeProject({ [LOCK]: formatLock(LOCAL_SETTINGS), [LOCAL_LOCK]: formatLock('file.md') });
    for (const file of [LOCAL_SETTINGS, 'file.md']) project.write(file, TEXT);
    runSetupWithYes(project, 'remove');
    expect([LOCAL_SETTINGS, 'file.md'].map(project.read)).toEqual([TEXT, TEXT]);
  });

  test.skipIf(IS_WINDOWS)('in a journal cannot create a set-user-id file', () => {
    const files = [{ path: 'tool', before: TEXT, mode: 0o4755 }];
    const project = createNodeProject({ [JOURNAL]: formatJson({ format: 1, files, emptyFolders: [] }) });
    runSetupWithYes(project, 'undo');
    expect(statSync(project.path('tool')).mode & 0o7777).toBe(0o755);
  });
});

describe.skipIf(IS_WINDOWS)('a symbolic link', () => {
  test.each([
    ['CLAUDE.md', 'file.md'],
    ['KNOWN_ISSUES.md', 'missing.md'],
    [SETTINGS, 'missing.json'],
    ['.claude', '.'],
    ['.claude/agents', '.'],
    [LOCAL_DIRECTORY, '.'],
    ['.plumbline-run', '.'],
  ])('at %s that leads outside is refused', (path, target) =>
    runWithOutsideDirectory((project, outside) => {
      createLink(project, path, outside.path(target));
      expectRefusal(project, 'leads outside the project');
    }),
  );

  test('at the local settings that points outside is skipped with a warning', () =>
    runWithOutsideDirectory((project, outside) => {
      createLink(project, LOCAL_SETTINGS, outside.path('file.md'));
      expect(runSetupWithYes(project, '--json').json.warnings).toEqual([expect.stringContaining('were left alone')]);
      runSetupWithYes(project, 'remove');
    }));

  test('that appears during the preview is refused', () =>
    runWithOutsideDirectory(async (project, outside) => {
      const plan = plans.setup(project);
      createLink(project, '.claude', outside.root);
      await expect(applyTestPlan(plan)).rejects.toThrow('leads outside the project');
    }));

  test('at the path of a staged file is not written through', () =>
    runWithOutsideDirectory((project, outside) => {
      createLink(project, `.${computeChecksum('CLAUDE.md')}.plumbline-tmp`, outside.path('file.md'));
      runSetupWithYes(project);
    }));

  test.each([
    [LOCAL_DIRECTORY, '../../src'],
    [`${LOCAL_DIRECTORY}/cache`, '../../../src'],
  ])("at %s can't make remove delete the project's own files", (path, target) => {
    const project = createConfiguredProject({ 'src/cache/keep.js': TEXT });
    createLink(project, path, target);
    expectRefusal(project, 'must not be behind a link', 'remove');
  });

  test('that loops is refused', () => {
    const project = createNodeProject();
    createLink(project, 'CLAUDE.md', 'CLAUDE.md');
    const { status, stderr } = project.run('--yes');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^plumbline: .*CLAUDE\.md/)]);
  });
});

describe('a lock', () => {
  test.each([
    ['of a newer format', (text) => text.replace('"format": 1', '"format": 2'), ':2: written by a newer release'],
    ['of a newer release', (text) => text.replace(/"version": ".*"/, '"version": "99.0.0"'), ':3: written by a newer'],
    ['that is truncated', (text) => text.slice(0, 16), ':2:15: not valid JSON'],
    [
      'with an unknown record',
      (text) => text.replace('"files": {', '$&\n"a": {"kind":"x"},'),
      ':5: invalid value at "files.a.kind"',
    ],
    ['with a merge conflict', (text) => text.replace('  "files"', '<<<<<<< HEAD\n$&'), ':4: contains a merge conflict'],
  ])('%s is refused with its line', (_name, change, message) => {
    const project = createConfiguredProject();
    project.edit(LOCK, change);
    for (const args of [[], ['remove']]) expectRefusal(project, LOCK + message, ...args);
  });
});

test('the home directory is never written to, and is refused as a project', () => {
  const home = createProject({ '.claude/CLAUDE.md': TEXT }, { git: false });
  const before = home.snapshot();
  const env = { HOME: home.root, USERPROFILE: home.root };
  expect(runPlumbline(['--yes'], { cwd: createNodeProject().root, env }).status).toBe(0);
  for (const args of [[], ['undo'], ['remove'], ['.claude']]) {
    const { status, stderr } = runPlumbline([...args, '--yes'], { cwd: home.root, env });
    expect([status, stderr]).toEqual([2, expect.stringContaining('user-level')]);
  }
  expect(home.snapshot()).toEqual(before);
});

test('a name, a script and a house rule are escaped in every output', () => {
  const injections = [
    BLOCK_END,
    BLOCK_BEGIN,
    '@notes.md',
    '!`echo run`',
    '```!',
    '---',
    'hooks: none',
    '\u001b[2J',
    '~~~',
  ];
  const project = createNodeProject({ 'notes.md': TEXT }, { name: '@notes.md !`echo run` --' });
  editJsonFile(project, 'package.json', (manifest) => {
    manifest.name = injections.join('\n');
    manifest.scripts = { 'test:*) @notes.md': 'node --test', 'lint:\u001b[2J': 'eslint .' };
  });
  const rules = [...injections, injections.join('\n')].map((injection) => `houseRules=${injection}`);
  const args = [
    '--preset',
    'full',
    ...toSetFlags(...rules, 'commands.build=make * `x` @notes.md !`echo run`', 'policy=auto'),
  ];
  const original = project.snapshot();
  expect(
    project.run(...args, '--dry-run').output + runSetupWithYes(project, ...args).output + project.run('show').output,
  ).not.toContain('\u001b');

  const written = Object.entries(project.snapshot()).filter(([path]) => path.endsWith('.md') && !(path in original));
  for (const [path, text] of written) {
    // Claude Code follows no import in an agent's body.
    if (!path.includes('/agents/')) expect(findImports(text, path), path).toEqual([]);
    expect(parseFrontMatter(text, path).value, path).not.toHaveProperty('hooks');
    if (path.endsWith('SKILL.md')) expect(text, path).not.toMatch(/(^|\s)!`echo run`|^\s*```!/m);
  }
  expect(
    project
      .read('CLAUDE.md')
      .match(/^\s*<!-- plumbline:.*/gm)
      .map((line) => line.trim()),
  ).toEqual([BLOCK_BEGIN, BLOCK_END]);
  expect(project.json(LOCAL_SETTINGS).permissions.allow.filter((rule) => /^Bash\((?!git ).*\*/.test(rule))).toEqual([]);
  expectUpToDate(project);
  runSetupWithYes(project, 'remove');
  expect(project.snapshot()).toEqual(original);
});
