import { InputError } from '../base/input-error.ts';
import { BLOCK_BEGIN, BLOCK_END } from '../base/project-paths.ts';
import type { DesiredText } from './desired-file.ts';
import { findFencedLines, findUnclosedFence } from './fenced-lines.ts';
import type { RecordOf } from './lock.ts';
import type { MergeResult } from './merge-result.ts';
import { computeMergeBase, joinText, splitText, toLinesWithEol } from './text.ts';
import { areLinesEqual, type ConflictResolution, findEditedLines, mergeLines } from './three-way.ts';

/** Returns the indexes of the block markers, ignoring those in a closed code fence. */
function findMarkerIndexes(lines: readonly string[]): number[] {
  const markers = lines.flatMap((line, index) => ([BLOCK_BEGIN, BLOCK_END].includes(line.trim()) ? index : []));
  if (markers.length === 0) return markers;
  const fencedIndexes = findFencedLines(lines);
  return markers.filter((index) => !fencedIndexes.has(index));
}

export function findBlock(lines: readonly string[], file: string): { begin: number; end: number } | undefined {
  const [begin, end, extra] = findMarkerIndexes(lines);
  if (begin === undefined) return undefined;
  const createMarkerError = (index: number, problem: string): InputError =>
    new InputError(`${problem}. Leave one ${BLOCK_BEGIN} followed by one ${BLOCK_END}, or neither.`, {
      file,
      line: index + 1,
    });
  if (lines[begin]?.trim() !== BLOCK_BEGIN)
    throw createMarkerError(begin, 'this end marker has no begin marker before it');
  if (end === undefined) throw createMarkerError(begin, 'this begin marker has no end marker');
  if (lines[end]?.trim() !== BLOCK_END) throw createMarkerError(end, 'a second begin marker');
  if (extra !== undefined) throw createMarkerError(extra, 'a marker after the end of the block');
  return { begin, end };
}

export function containsBlock(path: string, text: string): boolean {
  return findBlock(splitText(text).lines, path) !== undefined;
}

function getSeparatorLength(lines: readonly string[]): 0 | 1 | 2 {
  const last = lines.at(-1);
  if (last === undefined) return 0;
  if (!last.endsWith('\n')) return 2;
  return last.trim() ? 1 : 0;
}

export function mergeBlock(
  { id, path, content, style }: DesiredText,
  last: RecordOf<'block'> | undefined,
  current: string | undefined,
  resolution: ConflictResolution,
): MergeResult {
  const file = splitText(current ?? '');
  const { eol, lines } = file;
  const padded = `\n${content}\n`;
  const desiredLines = toLinesWithEol(padded, eol);
  const record: RecordOf<'block'> = { ...last, kind: 'block', id, base: computeMergeBase(padded), style };
  const block = findBlock(lines, path);
  if (!block) {
    const fenceIndex = findUnclosedFence(lines);
    if (fenceIndex !== undefined)
      throw new InputError('this code fence is not closed, so an appended block would be read as code. Close it.', {
        file: path,
        line: fenceIndex + 1,
      });
    const separator = getSeparatorLength(lines);
    const text = joinText({
      ...file,
      lines: [...lines, ...(separator ? [eol] : []), BLOCK_BEGIN + eol, ...desiredLines, BLOCK_END + eol],
    });
    return {
      text,
      record: { ...record, created: current === undefined || undefined, separator: separator || undefined },
    };
  }
  const blockLines = lines.slice(block.begin + 1, block.end);
  // Without a merge base, any difference may be a user's edit.
  const hasDifferences = blockLines.some((line) => line.trim()) && !areLinesEqual(blockLines, desiredLines);
  const merged = last
    ? mergeLines(last.base.split(' '), blockLines, desiredLines, resolution)
    : { lines: hasDifferences && resolution === 'keep' ? blockLines : desiredLines, conflict: hasDifferences };
  const text = joinText({
    ...file,
    lines: [...lines.slice(0, block.begin + 1), ...merged.lines, ...lines.slice(block.end)],
  });
  return { text, record, conflict: merged.conflict };
}

/** Removes the markers, the generated lines and the separator. Preserves the lines that the user wrote in the block. */
export function removeManagedBlock(path: string, last: RecordOf<'block'> | undefined, current: string): MergeResult {
  const file = splitText(current);
  const block = findBlock(file.lines, path);
  if (!block) return { text: current };
  const edited = last ? findEditedLines(last.base.split(' '), file.lines.slice(block.begin + 1, block.end)) : [];
  const retainedLines = edited.some((line) => line.trim()) ? edited : [];
  const after = [...retainedLines, ...file.lines.slice(block.end + 1)];
  const before = file.lines.slice(0, block.begin);
  const isStillSeparated = after.length === 0 || !after[0]?.trim();
  if (last?.separator && isStillSeparated && !before.at(-1)?.trim()) before.pop();
  let text = joinText({ ...file, lines: [...before, ...after] });
  if (last?.separator === 2 && after.length === 0) text = text.replace(/\r?\n$/, '');
  if (last?.created && !text.trim()) return { text: undefined };
  return { text, note: retainedLines.length > 0 ? 'the lines that you edited in the block stay' : undefined };
}
