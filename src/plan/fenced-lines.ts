import { parseBlocks } from '../formats/markdown.ts';

interface Fence {
  readonly start: number;
  readonly end: number;
  readonly isClosed: boolean;
  /** True inside a list item or a block quote, whose end also ends the fence. */
  readonly isNested: boolean;
}

function listFences(lines: readonly string[]): Fence[] {
  // The parser would count a lone carriage return as a line break.
  const text = lines.map((line) => `${line.replace(/[\r\n]/g, '')}\n`).join('');
  return parseBlocks(text).flatMap(({ type, map, content, level }) => {
    if (type !== 'fence' || !map) return [];
    const [start, end] = map;
    const contentLineCount = content.split('\n').length - 1;
    return { start, end, isClosed: end - start === contentLineCount + 2, isNested: level > 0 };
  });
}

/** Returns the indexes of the `lines` that are inside a closed Markdown code fence. */
export function findFencedLines(lines: readonly string[]): Set<number> {
  const fencedIndexes = new Set<number>();
  for (const { start, end, isClosed } of listFences(lines))
    if (isClosed) for (let index = start; index < end; index++) fencedIndexes.add(index);
  return fencedIndexes;
}

/** Returns the index of the line that opens a code fence which would contain any text appended to `lines`. */
export function findUnclosedFence(lines: readonly string[]): number | undefined {
  return listFences(lines).find(({ isClosed, isNested }) => !isClosed && !isNested)?.start;
}
