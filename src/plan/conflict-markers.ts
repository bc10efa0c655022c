import { findFencedLines } from './fenced-lines.ts';
import { splitText } from './text.ts';

/** A range of consecutive lines. Outside a git conflict, both `sides` are the same array. */
export interface Segment {
  readonly sides: readonly [ours: readonly string[], theirs: readonly string[]];
  /** The lines as they are in the file, with any markers. */
  readonly lines: readonly string[];
}

// Markers are longer than 7 characters in a rename conflict, or with the `conflict-marker-size` attribute.
const MARKER_PATTERN = /^([<|=>])\1{6,}(?=\s|$)/;
const OUTER_MARKER_PATTERN = /^(<{7,}|>{7,}) \S/;

/** Splits `lines` at each complete conflict, in any of git's conflict styles. */
export function splitConflicts(lines: readonly string[]): Segment[] {
  const segments: Segment[] = [];
  let flushedCount = 0;
  let conflict: { start: number; size: number; base?: number; separator?: number } | undefined;
  const pushCommonSegment = (end: number): void => {
    const common = lines.slice(flushedCount, end);
    segments.push({ sides: [common, common], lines: common });
  };
  for (const [index, line] of lines.entries()) {
    const markerText = MARKER_PATTERN.exec(line)?.[0];
    const markerCharacter = markerText?.length === conflict?.size ? markerText?.[0] : undefined;
    if (markerText?.[0] === '<') conflict = { start: index, size: markerText.length };
    else if (conflict && markerCharacter === '|') conflict.base ??= index;
    else if (conflict && markerCharacter === '=') conflict.separator ??= index;
    else if (conflict?.separator !== undefined && markerCharacter === '>') {
      pushCommonSegment(conflict.start);
      segments.push({
        sides: [
          lines.slice(conflict.start + 1, conflict.base ?? conflict.separator),
          lines.slice(conflict.separator + 1, index),
        ],
        lines: lines.slice(conflict.start, index + 1),
      });
      flushedCount = index + 1;
      conflict = undefined;
    }
  }
  pushCommonSegment(lines.length);
  return segments;
}

/** Returns the 1-based line number of the first conflict marker. Ignores markers in a closed Markdown code fence. */
export function findConflictMarker(path: string, text: string): number | undefined {
  const { lines } = splitText(text);
  const indexes = lines.flatMap((line, index) => (OUTER_MARKER_PATTERN.test(line) ? index : []));
  const fencedIndexes = indexes.length > 0 && path.endsWith('.md') ? findFencedLines(lines) : undefined;
  const index = indexes.find((candidate) => !fencedIndexes?.has(candidate));
  return index === undefined ? undefined : index + 1;
}
