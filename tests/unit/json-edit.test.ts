import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { editJson } from '../../src/plan/json-edit.ts';
import { mergeEntries } from '../../src/plan/merge-entries.ts';
import { getPropertyOptions } from '../support/property.ts';
import { toCrlf } from '../support/text.ts';

describe('editJson', () => {
  test.each([
    ['appends to a one-line list', '{"a": [1, 2]}', { a: [1, 2, 3] }, '{"a": [1, 2, 3]}'],
    ['removes the last item of a one-line list', '{"a": [1, 2]}', { a: [1] }, '{"a": [1]}'],
    ['removes the first item', '{ "a": [ 1, 2 ] }', { a: [2] }, '{ "a": [ 2 ] }'],
    ['indents with tabs', '{\n\t"a": 1\n}', { a: 1, b: { c: 2 } }, '{\n\t"a": 1,\n\t"b": {\n\t\t"c": 2\n\t}\n}'],
    [
      'preserves the notation of numbers and escapes',
      '{"a": 1.0, "b": "\\u00e9"}',
      { a: 1, b: 'é', c: 2 },
      '{"a": 1.0, "b": "\\u00e9", "c": 2}',
    ],
    ['keeps the order of numeric keys', '{"2": 0, "1": 0}', { 1: 0, 2: 1 }, '{"2": 1, "1": 0}'],
    ['edits the last occurrence of a duplicated key', '{"a": 1, "a": 2}', { a: 3 }, '{"a": 1, "a": 3}'],
    ['keeps a trailing comma', '[\n  1,\n]', [1, 2], '[\n  1,\n  2,\n]'],
    ['keeps a trailing comment before an appended item', '[\n  1 // one\n]', [1, 2], '[\n  1, // one\n  2\n]'],
  ])('%s', (_name, text, value, expected) => {
    expect(editJson(text, value)).toBe(expected);
  });
});

describe('properties of JSON edits', () => {
  const key = fc.constantFrom('a', 'b', 'permissions', 'x.y', 'é"', 'constructor');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 'text', '// no comment', ']'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const object = fc.dictionary(key, value, { maxKeys: 4, noNullPrototype: true });
  const style = fc.record({
    indent: fc.constantFrom(0, 2, 4, '\t'),
    bom: fc.constantFrom('', '\uFEFF'),
    end: fc.constantFrom('', '\n', '\n\n'),
    isCrlf: fc.boolean(),
  });
  const formatWithStyle = (data, { indent, bom, end, isCrlf }) =>
    bom + (isCrlf ? toCrlf : String)(JSON.stringify(data, null, indent) + end);

  /**
   * Returns an arbitrary for the JSON text of `data`, with one of `gaps` (whitespace or a comment) before each token.
   */
  const createSpacedJsonArbitrary = (data, gaps) =>
    fc.infiniteStream(fc.constantFrom(...gaps)).map((stream) => {
      let count = 0;
      const takeNextGap = () => stream.next().value.replace('#', () => `note${count++}.`);
      return JSON.stringify(data).replace(/"(?:\\.|[^"])*"|\w+|./g, (token) => takeNextGap() + token);
    });
  const WHITESPACE = ['', '', ' ', '\n', '\n  ', '\n\n\t'];

  test('any edit gives the value, with the same BOM and line endings', () => {
    const property = fc.property(object, object, style, (before, after, layout) => {
      const text = formatWithStyle(before, layout);
      const edited = editJson(text, after);
      expect(editJson(text, before)).toBe(text);
      expect(JSON.parse(edited.slice(layout.bom.length))).toEqual(after);
      expect(edited.startsWith(`${layout.bom}{`)).toBe(true);
      expect(edited).not.toMatch(text.includes('\r') ? /[^\r]\n/ : /\r/);
    });
    fc.assert(property, getPropertyOptions(500));
  });

  test('any edit of JSON with comments gives the value', () => {
    const commented = object.chain((data) => createSpacedJsonArbitrary(data, [...WHITESPACE, ' // #\n', '/* # */']));
    const property = fc.property(commented, object, (text, after) => {
      expect(JSON.parse(JSON.stringify(parse(editJson(text, after))))).toEqual(after);
    });
    fc.assert(property, getPropertyOptions(500));
  });

  const rules = fc.array(fc.constantFrom('Read(a)', 'Read(b)', 'Read(mine)'), { maxLength: 3 });
  const group = fc.constant({ hooks: [{ type: 'command', command: 'echo mine' }] });
  const createPartialRecordArbitrary = (fields) => fc.record(fields, { requiredKeys: [] });
  const settings = createPartialRecordArbitrary({
    permissions: createPartialRecordArbitrary({ deny: rules, allow: rules }),
    hooks: createPartialRecordArbitrary({ Stop: fc.array(group, { maxLength: 2 }) }),
    agent: fc.constant('mine'),
    other: value,
  });
  const entries = [
    ...['Read(a)', 'Read(!b)', 'Read(b)'].map((id) => ({
      kind: 'item',
      id,
      keyPath: ['permissions', 'deny'],
      value: id,
    })),
    { kind: 'key', id: 'agent', keyPath: ['agent'], value: 'ours', overwrite: true },
    { kind: 'hook', id: 'hook', event: 'Stop', handler: { type: 'command', command: 'ours' } },
  ];

  test.each([
    ['in common layouts', fc.tuple(settings, style).map(([data, layout]) => formatWithStyle(data, layout))],
    ['with any spacing', settings.chain((data) => createSpacedJsonArbitrary(data, WHITESPACE))],
    ['with comments', settings.chain((data) => createSpacedJsonArbitrary(data, [...WHITESPACE, ' // #\n', '/* # */']))],
  ])('adding and then removing entries restores the original bytes, %s', (_name, texts) => {
    const property = fc.property(texts, fc.subarray(entries, { minLength: 1 }), (text, desired) => {
      const added = mergeEntries('tool.jsonc', desired, undefined, text, 'keep');
      expect(mergeEntries('tool.jsonc', desired, added.record, added.text, 'keep').text).toBe(added.text);
      expect(mergeEntries('tool.jsonc', [], added.record, added.text, 'keep').text).toBe(text);
    });
    fc.assert(property, getPropertyOptions(500));
  });
});
