import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hashLine } from '../../src/plan/text.ts';
import { findEditedLines, mergeLines } from '../../src/plan/three-way.ts';
import { getPropertyOptions } from '../support/property.ts';

const mergeVersions = (base, theirs, ours, side = 'keep') => mergeLines(base.map(hashLine), theirs, ours, side);
const parseLines = (text) => text.split(' ').map((word) => word.replace(/^_$/, '').replace(/^-/, '- '));

describe('the line merge', () => {
  test.each([
    ['edits to neighbouring lines', 'a b c', 'A b c', 'a B c', 'A B c'],
    ['an inserted line adjacent to an updated line', 'a b c', 'a b x c', 'a B c', 'a B x c'],
    ["insertions at the same index, with the user's first", 'a b', 'a x b', 'a y b', 'a x y b'],
    ['the same addition on both sides', 'a b', 'a x b', 'a x b c', 'a x b c'],
    ['a list item that both sides add', 'a b', 'a -x -y b', 'a -y -z b', 'a -x -y -z b'],
    ['a code fence from each side', 'a b', 'a ``` x ``` b', 'a ``` y ``` b', 'a ``` x ``` ``` y ``` b'],
    ['a deleted line adjacent to an updated line', 'a b c', 'a c', 'a b C', 'a C'],
    ['a line that both sides delete', 'a b c', 'a c x', 'a c', 'a c x'],
    ['a line inserted into a section that the update deletes', 'a b c d', 'a b x c d', 'a d', 'a x d'],
    ['a line inserted into a section that the update replaces', 'a b c d', 'a b x c d', 'a B d', 'a B x d'],
    ['an update that the user has already made, with an extra line', 'a b c', 'a B note c', 'a B c D', 'a B note c D'],
    ['paragraphs that only blank lines align', 'a _ b _ c', 'A1 A2 _ b _ C', 'a _ B1 B2 _ c', 'A1 A2 _ B1 B2 _ C'],
  ])('merges %s', (_name, base, theirs, ours, expected) => {
    expect(mergeVersions(parseLines(base), parseLines(theirs), parseLines(ours))).toEqual({
      lines: parseLines(expected),
      conflict: false,
    });
  });

  test.each([
    ['both change a line', 'a b c', 'a x c', 'A y c', 'A x c', 'A y c'],
    ['the update changes a line that the user deleted', 'a b c', 'a c', 'a y c', 'a c', 'a y c'],
    ['the update deletes a line that the user changed', 'a b c', 'a x c', 'a c', 'a x c', 'a c'],
    [
      'both change the paragraph after an inserted line',
      'a _ b _ c',
      'a n _ x _ c',
      'a _ y _ c',
      'a n _ x _ c',
      'a n _ y _ c',
    ],
  ])('finds a conflict where %s', (_name, base, theirs, ours, kept, replaced) => {
    const versions = [base, theirs, ours].map(parseLines);
    expect(mergeVersions(...versions, 'keep')).toEqual({ lines: parseLines(kept), conflict: true });
    expect(mergeVersions(...versions, 'replace')).toEqual({ lines: parseLines(replaced), conflict: true });
  });

  test('merges a long file whose every other line is new on each side', () => {
    const base = Array.from({ length: 20_000 }, (_, index) => `line ${index}`);
    const changeEveryFourthLine = (parity, mark) =>
      base.map((line, index) => (index % 4 === parity ? `${line} ${mark}` : line));
    const expected = base.map((line, index) => line + [' mine', '', ' ours', ''][index % 4]);
    expect(mergeVersions(base, changeEveryFourthLine(0, 'mine'), changeEveryFourthLine(2, 'ours'))).toEqual({
      lines: expected,
      conflict: false,
    });
  });

  test('treats a long reordered list as one replacement, and preserves all its lines', () => {
    const base = Array.from({ length: 20_000 }, (_, index) => `line ${index}`);
    expect(mergeVersions(base, base.toReversed(), base.with(5, 'ours'))).toEqual({
      lines: base.toReversed(),
      conflict: true,
    });
  });
});

describe('properties of the line merge', () => {
  const edit = fc.constantFrom('keep', 'keep', 'keep', 'change', 'delete', 'insert', 'blank');
  const createRowsArbitrary = (line) => fc.array(fc.record({ line, theirs: edit, ours: edit }), { maxLength: 14 });
  const buildVersion = (table, side) =>
    table.flatMap(({ line, [side]: action }, index) => {
      const newLine = `${side} ${index}`;
      return { keep: [line], change: [newLine], delete: [], insert: [newLine, line], blank: ['', line] }[action];
    });
  const buildVersions = (table) => [
    table.map(({ line }) => line),
    buildVersion(table, 'theirs'),
    buildVersion(table, 'ours'),
  ];
  const repeating = createRowsArbitrary(fc.constantFrom('', '', 'a', 'b', 'c', '- d', '---')).map(buildVersions);
  const selectLinesOfSide = (side, all) => all.filter((line) => line.startsWith(side));

  test('returns the other side if one side is unchanged', () => {
    const property = fc.property(repeating, ([base, theirs, ours]) => {
      expect(mergeVersions(base, base, ours)).toEqual({ lines: ours, conflict: false });
      expect(mergeVersions(base, theirs, base)).toEqual({ lines: theirs, conflict: false });
    });
    fc.assert(property, getPropertyOptions(500));
  });

  test("includes each side's new lines once and in order, unless that side lost a conflict", () => {
    const property = fc.property(repeating, ([base, theirs, ours]) => {
      const [kept, replaced] = ['keep', 'replace'].map((side) => mergeVersions(base, theirs, ours, side));
      expect(selectLinesOfSide('theirs', kept.lines)).toEqual(selectLinesOfSide('theirs', theirs));
      expect(selectLinesOfSide('ours', replaced.lines)).toEqual(selectLinesOfSide('ours', ours));
      if (!kept.conflict) expect(replaced).toEqual(kept);
      expect(selectLinesOfSide('theirs', findEditedLines(base.map(hashLine), theirs))).toEqual(
        selectLinesOfSide('theirs', theirs),
      );
    });
    fc.assert(property, getPropertyOptions(1000));
  });

  test('edits with an untouched line between them never conflict', () => {
    const property = fc.property(fc.array(fc.tuple(edit, fc.boolean()), { maxLength: 10 }), (edits) => {
      const table = edits.flatMap(([action, isTheirs], index) => [
        { line: `line ${index}`, theirs: isTheirs ? action : 'keep', ours: isTheirs ? 'keep' : action, both: action },
        { line: `between ${index}`, theirs: 'keep', ours: 'keep', both: 'keep' },
      ]);
      const { lines: merged, conflict } = mergeVersions(...buildVersions(table));
      expect(merged.map((line) => line.replace(/^(theirs|ours)/, 'both'))).toEqual(buildVersion(table, 'both'));
      expect(conflict).toBe(false);
    });
    fc.assert(property, getPropertyOptions(500));
  });
});
