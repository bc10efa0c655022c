import { posix } from 'node:path';
import { isLineBreak, parseBlocks, parseInline } from '../../formats/markdown.ts';

export interface InstructionImport {
  /** The path as written, without the `@`, a `#fragment` or trailing punctuation. */
  readonly target: string;
  /** The project path of `target`. Undefined if `target` is absolute or starts with `~`. */
  readonly path: string | undefined;
  readonly line: number;
  /** True for an import in a code span, which Claude Code follows only in an item of a tight list. */
  readonly isInCodeSpan: boolean;
}

/** Contiguous source text that Claude Code searches for imports. */
interface TextSegment {
  text: string;
  readonly line: number;
  readonly isInCodeSpan: boolean;
}

export const MAX_IMPORT_HOPS = 4;

const IMPORT_PATTERN = /(?:^|\s)@((?:\\ |[^\s\\])+)/g;
const TRAILING_PUNCTUATION_PATTERN = /(?<![.,;:!?)])[.,;:!?)]+$/;
const PATH_START_PATTERN = /^[\w.~/-]/;

function findSegmentImports({ text, line, isInCodeSpan }: TextSegment, file: string): InstructionImport[] {
  return [...text.matchAll(IMPORT_PATTERN)].flatMap(([, rawTarget = '']) => {
    const target = rawTarget.replace(/#.*/, '').replaceAll('\\ ', ' ').replace(TRAILING_PUNCTUATION_PATTERN, '');
    if (!PATH_START_PATTERN.test(target)) return [];
    const isOutsideProject = target.startsWith('~') || target.startsWith('/');
    return { target, path: isOutsideProject ? undefined : posix.join(posix.dirname(file), target), line, isInCodeSpan };
  });
}

/** Splits inline `content` at markup and line breaks. Escapes and entities stay undecoded, so `\@a` is no import. */
function listTextSegments(content: string, firstLine: number, isTightListItem: boolean): TextSegment[] {
  const segments: TextSegment[] = [];
  let line = firstLine;
  let openSegment: TextSegment | undefined;
  for (const token of parseInline(content)) {
    if (token.type === 'text' || token.type === 'text_special') {
      if (!openSegment) {
        openSegment = { text: '', line, isInCodeSpan: false };
        segments.push(openSegment);
      }
      openSegment.text += token.type === 'text' ? token.content : token.markup;
      continue;
    }
    openSegment = undefined;
    if (isLineBreak(token)) line++;
    if (token.type === 'code_inline' && isTightListItem)
      segments.push({ text: `\`${token.content}\``, line, isInCodeSpan: true });
  }
  return segments;
}

/** Returns the `@path` imports in `body`, which starts on `firstLine` of the instruction file `file`. */
export function findImports(body: string, file: string, firstLine = 1): InstructionImport[] {
  let line = firstLine;
  return parseBlocks(body).flatMap(({ type, map, content }, index, tokens) => {
    // A table cell has no `map`, so it keeps the line of its row.
    if (map) line = firstLine + map[0];
    if (type !== 'inline') return [];
    // markdown-it hides the paragraph tokens of a tight list.
    const isTightListItem = tokens[index - 1]?.hidden === true;
    return listTextSegments(content, line, isTightListItem).flatMap((segment) => findSegmentImports(segment, file));
  });
}
