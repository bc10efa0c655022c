import { diffArrays } from 'diff';
import { BLANK_LINE_HASH } from './text.ts';

/** The indexes of an identical line in two lists. */
export type LineMatch = readonly [baseIndex: number, otherIndex: number];

/**
 * Bounds the diff, whose time is quadratic in the edit length. Beyond this limit, the range counts as one replacement.
 */
const MAX_REORDERED_LINES = 1000;

function findIndexes(
  lines: readonly string[],
  predicate: (line: string) => boolean,
  from = 0,
  to = lines.length,
): number[] {
  const indexes: number[] = [];
  for (let index = from; index < to; index++) if (predicate(lines[index] as string)) indexes.push(index);
  return indexes;
}

/**
 * Matches the non-blank lines. Lines that only one list has are excluded from the diff, which keeps the edit length
 * small.
 */
function matchNonBlankLines(base: readonly string[], other: readonly string[]): LineMatch[] {
  const findSharedIndexes = (lines: readonly string[], otherLines: ReadonlySet<string>): number[] =>
    findIndexes(lines, (line) => line !== BLANK_LINE_HASH && otherLines.has(line));
  const [baseIndexes, otherIndexes] = [
    findSharedIndexes(base, new Set(other)),
    findSharedIndexes(other, new Set(base)),
  ];
  const isSameLine = (baseIndex: number, otherIndex: number): boolean => base[baseIndex] === other[otherIndex];
  const parts =
    diffArrays(baseIndexes, otherIndexes, { comparator: isSameLine, maxEditLength: MAX_REORDERED_LINES }) ?? [];
  let baseCursor = 0;
  return parts.flatMap(({ added, removed, value }) => {
    if (removed) baseCursor += value.length;
    return added || removed
      ? []
      : value.map((otherIndex): LineMatch => [baseIndexes[baseCursor++] as number, otherIndex]);
  });
}

/**
 * Matches the lines between two matches: the common prefix and suffix, and the blank lines if their counts are equal.
 */
function matchGap(
  base: readonly string[],
  other: readonly string[],
  previous: LineMatch,
  following: LineMatch,
): LineMatch[] {
  let [[baseIndex, otherIndex], [baseEnd, otherEnd]] = [previous, following];
  const [head, tail]: [LineMatch[], LineMatch[]] = [[], []];
  const hasUnmatchedLines = (): boolean => baseIndex + 1 < baseEnd && otherIndex + 1 < otherEnd;
  while (hasUnmatchedLines() && base[baseIndex + 1] === other[otherIndex + 1]) head.push([++baseIndex, ++otherIndex]);
  while (hasUnmatchedLines() && base[baseEnd - 1] === other[otherEnd - 1]) tail.push([--baseEnd, --otherEnd]);
  const isBlank = (line: string): boolean => line === BLANK_LINE_HASH;
  const [baseIndexes, otherIndexes] = [
    findIndexes(base, isBlank, baseIndex + 1, baseEnd),
    findIndexes(other, isBlank, otherIndex + 1, otherEnd),
  ];
  const blanks =
    baseIndexes.length === otherIndexes.length
      ? baseIndexes.map((index, ordinal): LineMatch => [index, otherIndexes[ordinal] as number])
      : [];
  return [...head, ...blanks, ...tail.reverse()];
}

/** Returns the common lines of two lists, in order. The last match is a sentinel: the lengths of both lists. */
export function matchLines(base: readonly string[], other: readonly string[]): LineMatch[] {
  const anchors: LineMatch[] = [...matchNonBlankLines(base, other), [base.length, other.length]];
  return anchors.flatMap((anchor, ordinal) => [
    ...matchGap(base, other, anchors[ordinal - 1] ?? [-1, -1], anchor),
    anchor,
  ]);
}
