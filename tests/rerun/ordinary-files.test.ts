import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { createTemporaryDirectory, NODE_APP, openProject } from '../support/project.ts';
import {
  BLOCK_BEGIN,
  CODER,
  CONFIG,
  createConfiguredProject,
  createNodeProject,
  expectRefusal,
  expectUpToDate,
  formatJson,
  IS_WINDOWS,
  LOCAL_SETTINGS,
  runSetupWithYes,
  SETTINGS,
  toSetFlags,
} from '../support/setup.ts';
import { toCrlf } from '../support/text.ts';

const BASELINE_FILES = {
  'package.json': NODE_APP['package.json'],
  'CLAUDE.md': '# Магазин\n\n金額はセント単位。\n',
  '.gitignore': '# build\ndist\n',
  [SETTINGS]: formatJson({ permissions: { allow: ['Bash(ls)'] } }),
  [CONFIG]: '# Ours.\nhouseRules:\n  - Суммы в копейках.\n',
  '.claude/agents/mine.md': '---\nname: coder\ndescription: Mine.\n---\nMy own.\n',
};
const BOM = '\xef\xbb\xbf';
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/**
 * Returns the content of the committed files without differences in BOM, line endings, whitespace or JSON formatting.
 */
const readNormalizedContent = (project) =>
  mapValues(project.snapshot(), (bytes, path) => {
    const text = bytes
      .replace(BOM, '')
      .replace(/[ \t\r]+$/gm, '')
      .replace(/\n+$/, '');
    if (path.includes('/local/') || path.endsWith('/lock.json')) return '';
    return path.endsWith('.json') ? JSON.parse(text) : text;
  });

let expectedContent = {};
beforeAll(() => {
  expectedContent = readNormalizedContent(createConfiguredProject(BASELINE_FILES));
});

describe('formatting variants give the same result, are preserved, and are restored by remove', () => {
  test.each([
    ['CRLF', toCrlf, (text) => !/(^|[^\r])\n/.test(text)],
    ['a BOM', (text) => `\uFEFF${text}`, (text) => text.lastIndexOf('\uFEFF') === 0],
    ['no final newline', (text) => text.trimEnd(), (text, path) => !path.endsWith('.json') || text.endsWith('}')],
    [
      'trailing space',
      (text) => text.replaceAll('\n', '  \n'),
      (text, path) => path === CONFIG || text.includes('  \n'),
    ],
    [
      'tabs',
      (text, path) => (path.endsWith('.json') ? formatJson(JSON.parse(text), '\t') : text),
      (text, path) => !path.endsWith('.json') || !/^ /m.test(text),
    ],
  ])('%s', (_name, reformat, hasExpectedFormat) => {
    const files = mapValues(BASELINE_FILES, reformat);
    const project = createConfiguredProject(files);
    expect(readNormalizedContent(project)).toEqual(expectedContent);
    for (const path of Object.keys(files)) expect(hasExpectedFormat(project.read(path), path), path).toBe(true);
    expect(project.read('KNOWN_ISSUES.md')).not.toMatch(/[\uFEFF\r]/);
    expectUpToDate(project);
    runSetupWithYes(project, 'remove');
    for (const path of Object.keys(files)) if (path !== CONFIG) expect(project.read(path)).toBe(files[path]);
  });

  test('a checkout that git converted to CRLF is not drift, and updates preserve CRLF', () => {
    const project = createNodeProject({}, { git: true });
    runSetupWithYes(project);
    project.write('.gitattributes', '* text eol=crlf\n');
    project.commit();
    const clone = project.clone();
    expect(clone.run('--check').status).toBe(0);
    const { files } = runSetupWithYes(
      clone,
      '--json',
      ...toSetFlags('commands.test=make check', 'hooks.guard=off'),
    ).json;
    const updated = files.filter(({ action }) => action === 'update');
    expect(updated.length).toBeGreaterThan(5);
    for (const { path, content } of updated) expect(content, path).not.toMatch(/[^\r]\n/);
  });

  test("another tool's configuration keeps its comments", () => {
    const text = '{\n\t// Ours.\n\t"organizeImports": { "enabled": true }, // Why.\n}\n';
    const project = createConfiguredProject({ 'biome.jsonc': text });
    expect(project.read('biome.jsonc')).toMatch(/\/\/ Ours\.[\s\S]+\/\/ Why\.\n\t"extends"/);
    runSetupWithYes(project, 'remove');
    expect(project.read('biome.jsonc')).toBe(text);
  });

  test.each([
    ['readme.md', '## Test\n\n```sh\nmake check\n```\n', { GNUmakefile: 'check:\n\tpytest\n' }],
    [
      '.github/workflows/ci.yaml',
      'on: push\njobs:\n  a:\n    steps:\n      - run: make check\n',
      { makefile: 'check:\n\tpytest\n' },
    ],
  ])('%s is read under that name', (path, text, others) => {
    const project = createConfiguredProject({ 'package.json': '{}', [path]: text, ...others });
    expect(project.read('CLAUDE.md')).toContain('`make check`');
  });
});

describe('project directories', () => {
  test.each([
    ['my app (v2)', 'my-app-v2-orchestrator'],
    ['магазин', 'project-orchestrator'],
  ])('one named "%s" is set up', (name, orchestrator) => {
    const project = createNodeProject({}, { name });
    runSetupWithYes(project);
    expect(project.has(`.claude/agents/${orchestrator}.md`)).toBe(true);
    expectUpToDate(project);
  });

  test('a worktree and a directory without git get the same files', () => {
    const main = createNodeProject(BASELINE_FILES, { git: true });
    const worktree = openProject(join(createTemporaryDirectory(), 'topic'));
    main.git('worktree', 'add', '-q', worktree.root);
    runSetupWithYes(worktree);
    expect(readNormalizedContent(worktree)).toEqual(expectedContent);
    expect(main.git('status', '--porcelain')).toBe('');
  });

  test('a file name of the maximum length is written', () => {
    const name = `${'n'.repeat(252)}.md`;
    expect(createConfiguredProject({}, ...toSetFlags(`issueLog=${name}`)).has(name)).toBe(true);
  });
});

describe.skipIf(IS_WINDOWS)('modes and links', () => {
  test('a file keeps its mode', () => {
    const project = createNodeProject({ 'CLAUDE.md': 'Mine.\n', [LOCAL_SETTINGS]: '{}\n' });
    const modes = { 'CLAUDE.md': 0o775, [LOCAL_SETTINGS]: 0o600 };
    for (const [file, mode] of Object.entries(modes)) chmodSync(project.path(file), mode);
    for (const args of [[], ['undo']]) {
      runSetupWithYes(project, ...args);
      expect(mapValues(modes, (_mode, file) => statSync(project.path(file)).mode & 0o777)).toEqual(modes);
    }
  });

  test.each([
    ['CLAUDE.md', 'AGENTS.md'],
    ['AGENTS.md', 'CLAUDE.md'],
  ])('%s as a link to %s remains a link, and the target is written once', (name, target) => {
    const project = createNodeProject({ [target]: 'Mine.\n' });
    symlinkSync(target, project.path(name));
    const original = project.snapshot();
    runSetupWithYes(project, ...toSetFlags('instructions=agents'));
    expect(lstatSync(project.path(name)).isSymbolicLink()).toBe(true);
    expect(project.read(target).match(new RegExp(`${BLOCK_BEGIN}|@AGENTS`, 'g'))).toEqual([BLOCK_BEGIN]);
    expectUpToDate(project);
    runSetupWithYes(project, 'remove');
    expect(project.snapshot()).toEqual(original);
  });

  test('a linked skills directory is written through the link', () => {
    const project = createNodeProject({ '.agents/skills/mine/SKILL.md': 'Mine.\n', [SETTINGS]: '{}\n' });
    symlinkSync('../.agents/skills', project.path('.claude/skills'));
    const original = project.snapshot();
    runSetupWithYes(project);
    expect(project.has('.agents/skills/ideate/SKILL.md')).toBe(true);
    expectUpToDate(project);
    runSetupWithYes(project, 'remove');
    expect(project.snapshot()).toEqual(original);
  });

  test.each(['undo', 'remove'])(
    '.claude as a link keeps personal files out of git, and %s works through it',
    (command) => {
      const project = createNodeProject({ 'tools/ai/readme.txt': 'Mine.\n' }, { git: true });
      symlinkSync('tools/ai', project.path('.claude'));
      project.commit();
      const original = project.snapshot();
      runSetupWithYes(project, '--commit');
      expect(project.git('status', '--porcelain')).toBe('');
      expect(project.git('ls-files')).toContain('tools/ai/agents/coder.md');
      expect(project.git('ls-files')).not.toContain('local');
      expectUpToDate(project);
      runSetupWithYes(project, command);
      expect(project.snapshot()).toEqual(original);
    },
  );
});

describe('a file that cannot be rewritten safely is refused', () => {
  test.each([
    ['CLAUDE.md', 'Latin-1', Buffer.from('Caf\xe9\n', 'latin1'), 'not UTF-8'],
    ['.gitignore', 'UTF-16', Buffer.from('\uFEFFdist\n', 'utf16le'), 'not UTF-8'],
    [SETTINGS, 'UTF-16 without a BOM', Buffer.from('{}\n', 'utf16le'), 'not UTF-8'],
    [SETTINGS, 'a size past the limit', `{}${' '.repeat(2 ** 24)}`, 'larger than the limit of 16 MB'],
  ])('%s in %s', (file, _name, content, message) => {
    expectRefusal(createNodeProject({ [file]: content }), `${file}: ${message}`);
  });

  test('a file that is never rewritten may have any encoding', () => {
    const project = createConfiguredProject({ [CODER]: Buffer.from('Caf\xe9\n', 'latin1') });
    project.write('.claude/agents/tester.md', Buffer.from('Th\xe9\n', 'latin1'));
    runSetupWithYes(project, 'remove');
    expect(project.snapshot()).toMatchObject({ [CODER]: 'Caf\xe9\n', '.claude/agents/tester.md': 'Th\xe9\n' });
  });
});
