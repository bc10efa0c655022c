import { matchLines } from './line-match.ts';
import { hashLine } from './text.ts';

/**
 * Selects a side when both changed the same lines: `keep` selects the user's text, and `replace` the generated text.
 */
export type ConflictResolution = 'keep' | 'replace';

type Lines = readonly string[];

/** The edit that one side made to one line of the base. A final slot represents the end of the file. */
interface Slot {
  /** The lines inserted before the base line. */
  readonly inserted: Lines;
  /** This side's version of the base line, or the lines that replaced it. */
  readonly lines: Lines;
  readonly isChanged: boolean;
  /** True if the line was replaced in one hunk with the previous line, whose slot contains the replacement. */
  readonly continuesHunk: boolean;
}

const LIST_ITEM_PATTERN = /^[-*+] /;

/**
 * Creates the slots for `count` base lines that `lines` replaced. Deletions and one-for-one replacements get
 * independent slots, so that edits to adjacent lines do not conflict.
 */
function createChangedSlots(count: number, lines: Lines): Slot[] {
  const isSingleHunk = lines.length > 0 && lines.length !== count;
  return Array.from({ length: count }, (_, index) => ({
    inserted: [],
    lines: isSingleHunk ? (index === 0 ? lines : []) : lines.slice(index, index + 1),
    isChanged: true,
    continuesHunk: isSingleHunk && index > 0,
  }));
}

function computeSlots(base: Lines, lines: Lines): Slot[] {
  return matchLines(base, lines.map(hashLine)).flatMap(([baseIndex, lineIndex], index, matches) => {
    const [previousBaseIndex, previousLineIndex] = matches[index - 1] ?? [-1, -1];
    const changedCount = baseIndex - previousBaseIndex - 1;
    const newLines = lines.slice(previousLineIndex + 1, lineIndex);
    const matchedLines = lines.slice(lineIndex, lineIndex + 1);
    return [
      ...createChangedSlots(changedCount, newLines),
      { inserted: changedCount === 0 ? newLines : [], lines: matchedLines, isChanged: false, continuesHunk: false },
    ];
  });
}

export function areLinesEqual(a: Lines, b: Lines): boolean {
  return a.length === b.length && containsSubsequence(a, b);
}

/** Returns whether `part` is a subsequence of `whole`, ignoring trailing whitespace. */
function containsSubsequence(whole: Lines, part: Lines): boolean {
  let matchCount = 0;
  for (const line of whole) if (line.trimEnd() === part[matchCount]?.trimEnd()) matchCount++;
  return matchCount === part.length;
}

export function isUnedited(base: Lines, lines: Lines): boolean {
  return base.length === lines.length && lines.every((line, index) => hashLine(line) === base[index]);
}

/** Returns the `lines` that were inserted or changed relative to `base`. */
export function findEditedLines(base: Lines, lines: Lines): string[] {
  return computeSlots(base, lines).flatMap((slot) => (slot.isChanged ? slot.lines : slot.inserted));
}

/**
 * Merges the lines that both sides inserted at one position, the user's (`theirs`) first, without duplicate list items.
 */
function mergeInsertions(theirs: Lines, ours: Lines): Lines {
  if (containsSubsequence(theirs, ours)) return theirs;
  const items = new Set(theirs.filter((line) => LIST_ITEM_PATTERN.test(line)).map(hashLine));
  return [...theirs, ...ours.filter((line) => !items.has(hashLine(line)))];
}

/** Merges one range of the base, excluding the lines inserted before it. Returns undefined for a conflict. */
function mergeRange(theirs: readonly Slot[], ours: readonly Slot[]): Lines | undefined {
  const isChanged = (slots: readonly Slot[]): boolean => slots.some((slot) => slot.isChanged);
  const listInsertions = (slots: readonly Slot[]): Lines => slots.slice(1).flatMap((slot) => slot.inserted);
  const [theirLines, ourLines] = [flattenSlots(theirs), flattenSlots(ours)];
  if (!isChanged(ours) && listInsertions(ours).length === 0) return theirLines;
  if (!isChanged(theirs)) return [...ourLines, ...listInsertions(theirs)];
  // There is no conflict if the user's lines already include the generated change.
  return (ourLines.length > 0 ? containsSubsequence(theirLines, ourLines) : theirLines.length === 0)
    ? theirLines
    : undefined;
}

function flattenSlots(slots: readonly Slot[]): Lines {
  return slots.flatMap(({ inserted, lines }, index) => (index === 0 ? lines : [...inserted, ...lines]));
}

/** Applies the change from `base` to `next` (ours) to `current` (theirs). `base` contains line hashes, not text. */
export function mergeLines(
  base: Lines,
  current: Lines,
  next: Lines,
  resolution: ConflictResolution,
): { lines: Lines; conflict: boolean } {
  if (isUnedited(base, next) || areLinesEqual(current, next)) return { lines: current, conflict: false };
  const [theirSlots, ourSlots] = [computeSlots(base, current), computeSlots(base, next)];
  const merged: Lines[] = [];
  let conflict = false;
  for (let start = 0, end = 1; start <= base.length; start = end++) {
    while (theirSlots[end]?.continuesHunk || ourSlots[end]?.continuesHunk) end++;
    const [theirs, ours] = [theirSlots.slice(start, end), ourSlots.slice(start, end)];
    const lines = mergeRange(theirs, ours);
    conflict ||= !lines;
    merged.push(
      mergeInsertions(theirs[0]?.inserted ?? [], ours[0]?.inserted ?? []),
      lines ?? flattenSlots(resolution === 'keep' ? theirs : ours),
    );
  }
  return { lines: merged.flat(), conflict };
}
