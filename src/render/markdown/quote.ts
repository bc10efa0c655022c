// Escapes user-provided text so that Markdown and Claude Code treat it as literal text.

export interface Quoting {
  /** Formats a command, path or name as a code span. */
  quoteCode(text: string): string;
  /** Keeps existing code spans in `text`, and wraps any word that could be parsed as markup in a code span. */
  quoteSentence(text: string): string;
}

/** Matches control, bidirectional and invisible characters, except the joiners that some scripts and emoji need. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern must match control characters
const UNPRINTABLE_PATTERN = /[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;
const WORD_PATTERN = /(?:`[^` ](?:[^`]*[^` ])?`(?!`)|[^ ])+/g;
const CODE_SPAN_PATTERN = /`[^`]+`/g;
const INLINE_MARKUP_PATTERN = /[`@<*_[\]\\~$]|&#?\w+;|:\/\/|www\.|\{[{%]/;
const BLOCK_MARKUP_PATTERN = /^(?:[>|]|#+$|[-+=:]+$|\d+[.)]$)/;

export function toSingleLine(text: string): string {
  return text
    .replace(/\s+/g, (space) => (/^ +$/.test(space) ? space : ' '))
    .replace(UNPRINTABLE_PATTERN, '')
    .trim();
}

function quoteCode(text: string): string {
  // A text search for the block's end marker would also match an HTML comment inside a code span.
  const line = toSingleLine(text).replaceAll('<!--', '<\\!--') || ' ';
  const runs = new Set(line.match(/`+/g));
  let fence = '`';
  while (runs.has(fence)) fence += '`';
  const padding = line.startsWith('`') || line.endsWith('`') ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

function quoteWord(word: string, isFirst: boolean): string {
  const isMarkup =
    INLINE_MARKUP_PATTERN.test(word.replace(CODE_SPAN_PATTERN, ' ')) ||
    word.includes('``') ||
    word.includes('<!--') ||
    (isFirst && BLOCK_MARKUP_PATTERN.test(word));
  if (!isMarkup) return word;
  const end = word.length > 2 && /[^.,;:][.,;:]/.test(word.slice(-2)) && !/^\d+\.$/.test(word) ? -1 : word.length;
  return quoteCode(word.slice(0, end)) + word.slice(end);
}

function quoteSentence(text: string): string {
  return (toSingleLine(text).match(WORD_PATTERN) ?? []).map((word, index) => quoteWord(word, index === 0)).join(' ');
}

/** Quoting for instruction files and agents, where `@path` is an import and an HTML comment can end the block. */
export const MARKDOWN_QUOTING: Quoting = { quoteCode, quoteSentence };

/** Converts list items that contain ` @` to paragraphs. Claude Code imports `@path` from a list item's code span. */
export function escapeListImports(text: string): string {
  return text.replace(/^- (.*)$/gm, (item, content: string) => (content.includes(' @') ? `\n${content}\n` : item));
}

/** Escapes argument and command expansions, which Claude Code applies to a skill before parsing its Markdown. */
function escapeExpansions(quoted: string): string {
  return quoted
    .replace(/\\*\$(?=ARGUMENTS|\d)/g, '\\$')
    .replace(/\$\{(?=CLAUDE_)/g, '$\\{')
    .replace(/!(?=`)/g, '! ')
    .replace(/```!/g, '``` !')
    .replace(/(?<=\s)@/g, '\\@');
}

export const SKILL_QUOTING: Quoting = {
  quoteCode: (text) => escapeExpansions(quoteCode(text)),
  quoteSentence: (text) => escapeExpansions(quoteSentence(text)),
};

/** Returns a glob for every file below `dir`. Glob metacharacters and list separators are replaced by `?`. */
export function toDirectoryGlob(dir: string): string {
  return `${dir.replace(/[*[\]{}(),!#\\"]|^ /g, '?').replace(UNPRINTABLE_PATTERN, '?')}/**`;
}

/** Formats `directory` as an argument for `cd`, which would parse `-api/` as an option. */
export function formatDirectory(directory: string): string {
  return `${/^[-+]/.test(directory) ? './' : ''}${directory}/`;
}
