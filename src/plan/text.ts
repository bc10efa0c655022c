import { crc32 } from 'node:zlib';

const BOM = '\uFEFF';

/** A text file split into parts from which `joinText` restores it byte for byte. */
export interface SplitText {
  readonly bom: string;
  /** The line ending to use for new lines. */
  readonly eol: string;
  /** The lines, each including its line ending. */
  readonly lines: readonly string[];
}

export function stripBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

export function splitText(text: string): SplitText {
  const body = stripBom(text);
  return {
    bom: body === text ? '' : BOM,
    eol: body[body.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n',
    lines: body.match(/[^\n]*\n|[^\n]+/g) ?? [],
  };
}

/** Joins the parts of a text, adding `eol` to each line but the last that has no line ending. */
export function joinText({ bom, eol, lines }: SplitText): string {
  return (
    bom + lines.map((line, index) => (line.endsWith('\n') || index === lines.length - 1 ? line : line + eol)).join('')
  );
}

/** Splits `content` into lines that end with `eol`. */
export function toLinesWithEol(content: string, eol: string): string[] {
  return splitText(content).lines.map((line) => line.replace(/\r?\n$/, eol));
}

/** Returns `content` with the BOM and line endings of `current`. */
export function copyTextStyle(current: string, content: string): string {
  const text = splitText(current);
  return joinText({ ...text, lines: toLinesWithEol(content, text.eol) });
}

/** Returns the CRC-32 of `content` in base 36. Locks and journals store it, so the algorithm must not change. */
export function computeChecksum(content: string | Uint8Array): string {
  return crc32(content).toString(36);
}

/** Hashes `line`, ignoring its line ending and trailing whitespace, which editors change automatically. */
export function hashLine(line: string): string {
  return computeChecksum(line.trimEnd());
}

/** Hashes a whole text, ignoring the BOM, line endings and trailing whitespace. */
export function hashText(text: string): string {
  const lines = stripBom(text).trimEnd().split('\n');
  return computeChecksum(lines.map((line) => line.trimEnd()).join('\n'));
}

/** The result of `hashLine` for a blank line. */
export const BLANK_LINE_HASH = '0';

/** Returns the merge base that the lock stores for `content`: its line hashes, separated by spaces. */
export function computeMergeBase(content: string): string {
  return splitText(content).lines.map(hashLine).join(' ');
}
