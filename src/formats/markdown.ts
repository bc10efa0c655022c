import MarkdownIt, { type Token } from 'markdown-it';

let parser: InstanceType<typeof MarkdownIt> | undefined;

function getParser(): InstanceType<typeof MarkdownIt> {
  // Most callers need only blocks. Without `text_join`, an escape such as `\@` stays a separate `text_special` token.
  parser ??= new MarkdownIt('commonmark').enable('table').disable(['inline', 'text_join']);
  return parser;
}

/** Returns the block tokens of `text`. `map` is a 0-based line range. An `inline` token has no children. */
export function parseBlocks(text: string): Token[] {
  return getParser().parse(text, {});
}

/** Returns the child tokens for the `content` of an `inline` token. */
export function parseInline(content: string): Token[] {
  const tokens: Token[] = [];
  getParser().inline.parse(content, getParser(), {}, tokens);
  return tokens;
}

export function isLineBreak({ type }: Token): boolean {
  return type === 'softbreak' || type === 'hardbreak';
}
