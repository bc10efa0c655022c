import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { renderFrontMatter } from '../../src/render/markdown/front-matter.ts';
import { MARKDOWN_QUOTING, SKILL_QUOTING, toDirectoryGlob, toSingleLine } from '../../src/render/markdown/quote.ts';
import { createCommand, renderTestMarkdown } from '../support/render.ts';

const PIECES = [
  ...'` `` ``` @ @a.md ! $ $0 $ARGUMENTS ${CLAUDE_SKILL_DIR} \\ * _ ~ # > - 1. [a](b) <b> &amp; : " \' --- = | , . é 日本 word'.split(
    ' ',
  ),
  ...[' ', ' ', ' ', '\n', '\r', '\t', '\x1b[2J', '\0', '\u202e', '\u2028', '\u00a0', '<!-- plumbline:end -->'],
];
const awkward = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 10 }).map((parts) => parts.join(''));
const assertProperty = (predicate, numRuns = 3000) =>
  fc.assert(fc.property(awkward.filter(toSingleLine), predicate), { seed: 6, numRuns });
const parser = new MarkdownIt({ html: true });

test.each([
  ['Amounts are in cents.', 'Amounts are in cents.'],
  ['Use `pnpm add`, never npm', 'Use `pnpm add`, never npm'],
  ['Never edit src/**/*.gen.ts.', 'Never edit `src/**/*.gen.ts`.'],
  ['Ask @sam first', 'Ask `@sam` first'],
  ['See https://example.com/style, please', 'See `https://example.com/style`, please'],
  ['One\n# Two', 'One # Two'],
  ['# Not a heading', '`#` Not a heading'],
  ['金額は円で書く。R&D first', '金額は円で書く。R&D first'],
])('the house rule %j reads as %j', (rule, expected) => {
  expect(MARKDOWN_QUOTING.quoteSentence(rule)).toBe(expected);
});

test('a command is one code span that holds exactly its text', () => {
  assertProperty((text) => {
    fc.pre(!text.includes('<!--'));
    const [{ children }] = parser.parseInline(MARKDOWN_QUOTING.quoteCode(text), {});
    expect(children.map(({ type, content }) => [type, content])).toEqual([['code_inline', toSingleLine(text)]]);
  });
});

test('a sentence is plain text and code spans, with no import or comment', () => {
  assertProperty((text) => {
    const quoted = MARKDOWN_QUOTING.quoteSentence(text);
    const tokens = parser.parse(`- ${quoted}\n`, {});
    expect(tokens).toHaveLength(7);
    expect(quoted).not.toContain('<!--');
    for (const { type, content } of tokens[3].children) {
      if (type !== 'code_inline') expect([type, content.includes('@')]).toEqual(['text', false]);
    }
  });
});

test('nothing in a skill expands, runs or attaches a file', () => {
  assertProperty((text) => {
    expect(SKILL_QUOTING.quoteCode(text)).not.toMatch(/!`|```!|(?<!\\)\$(ARGUMENTS|\d)|\\\\\$\d|\$\{CLAUDE_|\s@/);
  });
});

const renderSource = (name) => renderFrontMatter({ name }).replace(/^---\n|---\n\n$/g, '');

test('a front-matter value reads back as itself, and adds no key', () => {
  assertProperty((text) => {
    expect(renderSource(text)).not.toContain('---');
    expect(parse(renderSource(text))).toEqual({ name: toSingleLine(text) });
  });
  for (const name of ['true', '123', 'null', 'a: b']) expect(parse(renderSource(name))).toEqual({ name });
});

test('a directory name never widens its glob', () => {
  expect(toDirectoryGlob('apps/[id]')).toBe('apps/?id?/**');
  expect(toDirectoryGlob('{a,**}')).toBe('?a????/**');
  expect(toDirectoryGlob('my app')).toBe('my app/**');
});

test('whatever the user wrote, no file gets a control character, a marker or an import in a list', () => {
  assertProperty((text) => {
    const { files } = renderTestMarkdown({
      detection: {
        commands: { test: [createCommand(text), createCommand(text, { dir: text })] },
        generatedDirectories: [text],
      },
      answers: { houseRules: [text], issueLog: text, orchestrator: text },
    });
    for (const { content } of files) {
      expect(content.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
      expect(content.replace(/^---\n[\s\S]*?\n---\n/, '')).not.toMatch(/<!-- plumbline|^- .* @/m);
    }
  }, 100);
});

test('a skill names a command that it could not hold unchanged', () => {
  const { text } = renderTestMarkdown({
    detection: { commands: { test: [createCommand('yarn workspace @shop/web test')] } },
  });
  expect(text['CLAUDE.md']).toContain('\nTest: `yarn workspace @shop/web test`\n');
  expect(text['.claude/skills/quick-change/SKILL.md']).toContain(`run the project's "Test" command`);
});
