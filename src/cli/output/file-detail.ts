import { structuredPatch } from 'diff';
import type { FileChange } from '../../plan/plan.ts';
import { stripBom } from '../../plan/text.ts';
import { maskFileText } from './mask-file.ts';
import { formatCount, type Printable, type Style, styleText } from './terminal.ts';

const DIFF_LINE_STYLES: Readonly<Record<string, Style>> = { '+': 'green', '-': 'red' };
const CONTEXT_LINE_COUNT = 2;
/** A diff with more changed lines than this is slow to compute and too long to read. */
const MAX_CHANGED_LINES = 2000;
const PERMISSION_BITS = 0o777;

function splitLines(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}

function formatDiff(oldText: string, newText: string): Printable[] {
  const options = { context: CONTEXT_LINE_COUNT, maxEditLength: MAX_CHANGED_LINES };
  const hunks = structuredPatch('', '', oldText, newText, '', '', options)?.hunks;
  if (!hunks) return [styleText('dim', 'Most lines change. The new content:'), ...splitLines(newText)];
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    styleText('cyan', `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...lines.map((line) => {
      const style = DIFF_LINE_STYLES[line.charAt(0)];
      return style ? styleText(style, line) : line;
    }),
  ]);
}

/** Formats the content of a new file, or the diff of an existing one, with secrets masked. */
export function formatFileDetail(change: FileChange): Printable[] {
  const { path, action, before = '', content = '', mode } = change;
  const title = styleText('bold', `── ${path} (${action === 'conflict' ? 'conflict: - yours, + ours' : action})`);
  if (typeof content !== 'string' || typeof before !== 'string')
    return ['', title, `${formatCount(content.length, 'byte')} afterwards`];
  const toDisplayText = (text: string): string => maskFileText(change, stripBom(text)).replaceAll('\r\n', '\n');
  const newText = toDisplayText(content);
  const modeLines = mode === undefined ? [] : [`mode ${(mode & PERMISSION_BITS).toString(8)}`];
  const body = action === 'create' ? splitLines(newText) : formatDiff(toDisplayText(before), newText);
  return ['', title, ...modeLines, ...body];
}
