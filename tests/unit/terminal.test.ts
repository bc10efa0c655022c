import { expect, test } from 'vitest';
import { formatCount, wrapText } from '../../src/cli/output/terminal.ts';

/** Returns the margin that leaves `width` columns, whether or not the tests run in a terminal. */
const getMargin = (width) => Math.min(process.stdout.columns || 80, 100) - width;

test.each([
  ['keeps the indentation of the first line', '  - one two three four', '  - one two\n    three\n    four'],
  ['indents the line after a newline', 'one\ntwo', 'one\n    two'],
  ['does not split a long word', 'a src/a/very/long/path', 'a\n    src/a/very/long/path'],
  ['escapes control characters', '\u001b[31m', '\\u001b[31m'],
])('wrapText %s', (_name, text, expected) => {
  expect(wrapText(text, '    ', getMargin(12))).toBe(expected);
});

test('formatCount groups thousands and pluralizes the noun', () => {
  expect([formatCount(1, 'file'), formatCount(1_234_567, 'file')]).toEqual(['1 file', '1,234,567 files']);
});
