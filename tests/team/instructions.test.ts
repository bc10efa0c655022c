import { describe, expect, test } from 'vitest';
import { parseFrontMatter } from '../../src/formats/front-matter.ts';
import { createCommand, renderTestMarkdown } from '../support/render.ts';

const renderBlock = (options) => renderTestMarkdown(options).text['CLAUDE.md'];
const renderBlocks = (options) =>
  renderTestMarkdown(options).files.flatMap(({ kind, path }) => (kind === 'block' ? path : []));

describe('the block', () => {
  test('fits 40 lines with every command, every pack, an import and house rules', () => {
    const text = renderBlock({
      detection: { generatedDirectories: ['dist', 'src/gen'] },
      answers: {
        preset: 'full',
        houseRules: ['Amounts are in cents.', 'No default exports.', 'Dates are UTC.', 'No classes.'],
      },
      userFiles: { 'AGENTS.md': 'Be kind.\n' },
    });
    const markersAndPadding = 4;
    expect(text.trimEnd().split('\n').length + markersAndPadding).toBeLessThanOrEqual(40);
    for (const fact of ['`pnpm test`', '<file>', '`src/gen/`', 'in cents', '@agent-reviewer', 'Not covered']) {
      expect(text).toContain(fact);
    }
  });

  test('says that no command was found, and how to set one', () => {
    expect(renderBlock({ detection: { commands: {} } })).toMatch(
      /None found.*\n.*`commands\.test` in `.*config\.yaml`/,
    );
    expect(renderBlock({ detection: { commands: { build: [createCommand('make')] } } })).toMatch(
      /Test: none found.*`commands\.test`/,
    );
  });

  test("has a title only in a file of its own, and follows the user's bullets", () => {
    expect(renderBlock()).toMatch(/^# /);
    const text = renderBlock({ userFiles: { 'CLAUDE.md': '# Shop\n\n* * *\n\n* Be kind.\n' } });
    expect(text).not.toMatch(/^(# |- )/m);
    expect(text).toContain('\n* Test: ');
  });

  test('keeps its style when the user later writes around it', () => {
    const first = renderBlock();
    const file = `* Mine.\n\n<!-- plumbline:begin -->\n\n${first}\n<!-- plumbline:end -->\n\nMore.\n`;
    expect(renderBlock({ userFiles: { 'CLAUDE.md': file } })).toBe(first);
  });

  test('switches off the line-length rule only around a line that needs it', () => {
    expect(renderBlock()).not.toContain('markdownlint');
    expect(renderBlock({ answers: { houseRules: ['word '.repeat(30)] } })).toMatch(
      /disable MD013[\s\S]*markdownlint-restore/,
    );
  });

  test('goes into .claude/CLAUDE.md when that is the only one', () => {
    const { text } = renderTestMarkdown({ userFiles: { '.claude/CLAUDE.md': 'Mine.\n', 'AGENTS.md': 'Shared.\n' } });
    expect(text).not.toHaveProperty(['CLAUDE.md']);
    expect(text['.claude/CLAUDE.md']).toMatch(/^@\.\.\/AGENTS\.md$/m);
    expect(renderBlocks({ userFiles: { '.claude/CLAUDE.md': 'Mine.\n', 'CLAUDE.md': 'Too.\n' } })).toEqual([
      'CLAUDE.md',
    ]);
  });
});

describe('AGENTS.md', () => {
  test.each([
    ['', true],
    ['@AGENTS.md\r\n', false],
    ['Follow @./AGENTS.md.\n', false],
    ['See `@AGENTS.md`.\n', true],
    ['```\n@AGENTS.md\n```\n', true],
    ['<!-- @AGENTS.md -->\n', true],
    ['@docs/AGENTS.md\n', true],
    ['Read AGENTS.md\n', true],
  ])('beside a CLAUDE.md of %j, is imported: %s', (own, isImported) => {
    expect(/^@AGENTS\.md$/m.test(renderBlock({ userFiles: { 'CLAUDE.md': own, 'AGENTS.md': 'x\n' } }))).toBe(
      isImported,
    );
  });

  test('is not imported when there is none', () => {
    expect(renderBlock()).not.toContain('AGENTS.md');
  });

  test('a nested one gets a sibling CLAUDE.md, unless that imports it already', () => {
    const { text } = renderTestMarkdown({
      detection: { nestedAgentsDirectories: ['a', 'b'] },
      userFiles: { 'a/AGENTS.md': 'x\n', 'b/AGENTS.md': 'x\n', 'b/CLAUDE.md': '@AGENTS.md\n' },
    });
    expect(text['a/CLAUDE.md']).toMatch(/^@AGENTS\.md$/m);
    expect(text).not.toHaveProperty(['b/CLAUDE.md']);
  });

  test('receives the project section with instructions=agents, and nothing that only Claude Code can use', () => {
    const { text } = renderTestMarkdown({ answers: { instructions: 'agents' } });
    expect(text['AGENTS.md']).toContain('pnpm test');
    expect(text['AGENTS.md']).not.toContain('orchestrator');
    expect(text['CLAUDE.md']).toMatch(/^@AGENTS\.md$[\s\S]*orchestrator/m);
    expect(text['CLAUDE.md']).not.toContain('pnpm test');
  });

  test('returns the project section to CLAUDE.md when it is omitted', () => {
    const text = renderBlock({ answers: { instructions: 'agents', omit: ['AGENTS.md'] } });
    expect(text).toContain('pnpm test');
    expect(text).not.toContain('AGENTS.md');
  });
});

describe('a monorepo', () => {
  const createMonorepoOptions = (commands) => ({
    detection: { projects: commands.map(({ dir }) => ({ dir, stack: 'node' })), commands: { test: commands } },
  });
  const renderRules = (options) =>
    renderTestMarkdown(options).files.filter(({ path }) => path.startsWith('.claude/rules/'));
  const createPackageCommands = (run) =>
    Array.from({ length: 500 }, (_, n) => createCommand(run(n), { dir: `packages/p${n}` }));

  test("keeps the main project's commands, with their directory, in the block", () => {
    const options = createMonorepoOptions([
      createCommand('pytest', { dir: 'api' }),
      createCommand('npm test', { dir: 'web' }),
    ]);
    expect(renderBlock(options)).toContain('`pytest` in `api/`');
    expect(renderBlock(options)).not.toContain('npm test');
    const [rule] = renderRules(options);
    expect(parseFrontMatter(rule.content, rule.path).value).toEqual({ paths: ['web/**'] });
    expect(rule.content).toContain('`npm test`');
  });

  test('names a few sub-projects, and has the same block with 500 as with 4', () => {
    const root = createCommand('pnpm -r test');
    const all = createPackageCommands((n) => `make t${n}`);
    expect(renderBlock(createMonorepoOptions([root, ...all.slice(0, 2)]))).toContain('`packages/p0/`, `packages/p1/`');
    expect(renderBlock(createMonorepoOptions([root, ...all]))).toBe(
      renderBlock(createMonorepoOptions([root, ...all.slice(0, 4)])),
    );
  });

  test('names the package manager of each stack whose sub-projects agree', () => {
    const createInputUsing = (...pairs) => ({
      detection: { projects: pairs.map(([stack, packageManager], n) => ({ dir: `p${n}`, stack, packageManager })) },
    });
    expect(renderBlock(createInputUsing(['node', 'pnpm'], ['python', 'uv']))).toMatch(
      /Node\.js .*`pnpm`.*\n.*Python .*`uv`/,
    );
    expect(renderBlock(createInputUsing(['node', 'pnpm'], ['node', 'yarn'], ['go', 'go']))).not.toContain(
      'packages with',
    );
  });

  test('gives packages with the same commands one rule', () => {
    const [rule, ...others] = renderRules(
      createMonorepoOptions([createCommand('pnpm -r test'), ...createPackageCommands(() => 'pnpm test')]),
    );
    expect(others).toEqual([]);
    expect(parseFrontMatter(rule.content, rule.path).value.paths).toHaveLength(500);
  });

  test('gives each rule a file of its own when directory names are alike or not Latin', () => {
    const dirs = ['a/b', 'a-b', 'A/B', '前端', '后端'];
    const paths = renderRules(
      createMonorepoOptions([createCommand('make'), ...dirs.map((dir, n) => createCommand(`make t${n}`, { dir }))]),
    );
    expect(new Set(paths.map(({ path }) => path.toLowerCase())).size).toBe(dirs.length);
  });
});

test("the block leaves commits to the user's own rules", () => {
  const renderWithAgentsText = (text) => renderBlock({ userFiles: { 'AGENTS.md': text } });
  expect(renderWithAgentsText('Commit often.\n')).toContain('Commit subjects');
  expect(renderWithAgentsText('## Commit Message Format\n')).not.toContain('Commit subjects');
});

describe('several stacks in one directory', () => {
  const createInputUsing = (run, tool) => ({ ...createCommand(run), tools: tool ? [tool] : [] });
  const tests = [createInputUsing('cargo test', 'cargo test'), createInputUsing('npm test', 'jest')];
  const renderMarkdownWithLintCommand = (lint) =>
    renderTestMarkdown({ detection: { commands: { test: tests, lint: [lint] } } }).text;

  test('label their commands, and a change needs only its own checks', () => {
    const text = renderMarkdownWithLintCommand(createInputUsing('npm run lint', 'eslint'));
    expect(text['CLAUDE.md']).toContain('- Test (Rust): `cargo test`\n- Test (Node.js): `npm test`\n- Lint: `npm');
    expect(text['.claude/agents/coder.md']).toContain('(Rust: `cargo test`; Node.js: `npm test` and `npm run lint`)');
    expect(text['.claude/agents/release-prep.md']).toContain('`cargo test`, `npm test` and `npm run lint`');
  });

  test('need every check when the stack of one is unknown', () => {
    expect(renderMarkdownWithLintCommand(createInputUsing('make lint'))['.claude/agents/coder.md']).toContain(
      '`cargo test`, `npm test` and `make lint`',
    );
  });
});
