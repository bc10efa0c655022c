import type { Token } from 'markdown-it';
import { memoize } from '../base/memoize.ts';
import { isLineBreak, parseBlocks, parseInline } from '../formats/markdown.ts';
import { isHypothetical, isLowConfidenceIntroduction } from './text-heuristics.ts';

/** A possible reference to a file or command in a Markdown file. */
export interface Reference {
  /** A link destination, a code span, or one line of a fenced shell block. */
  readonly kind: 'link' | 'code' | 'script';
  readonly text: string;
  readonly line: number;
  /** The directory that follows a code span, as in "`make` in `server/`". */
  readonly directory?: string;
  /** True if the code span directly follows a label, as in "Test: `make test`". */
  readonly isLabelled?: boolean;
  /** True if an enclosing heading or the introductory line satisfies `isLowConfidenceIntroduction`. */
  readonly isLowConfidence?: boolean;
  /** True in a fenced block without a language, which may also contain sentences or a diagram. */
  readonly isInUntypedFence?: boolean;
}

const SHELL_FENCE_LANGUAGES: ReadonlySet<string> = new Set(['', 'sh', 'bash', 'zsh', 'shell', 'console']);

const DIRECTORY_PREPOSITION_PATTERN = /^,? \(?(in|from) $/;
const CLONE_OR_HEREDOC_PATTERN = /\bclone\b|<</;
/** Matches a `cd` to an absolute, home-relative, variable, placeholder or sibling directory. */
const EXTERNAL_CD_PATTERN = /^[ $]*cd +("?[~/$<]|\.\.\/\w)[^&;]*$/;
const SSH_LOGIN_PATTERN = /^[ $]*ssh +\S+ *(#.*)?$/;
const PROMPT_OR_CONTINUATION_PATTERN = /^ *\$ |\\$/g;
const OPENING_FENCE_PATTERN = /^ {0,3}```\w/m;
const TRAILING_COLON_PATTERN = /:\**$/;

function findInlineReferences(content: string, firstLine: number): Reference[] {
  let line = firstLine;
  return parseInline(content).flatMap((token, index, tokens): Reference[] => {
    if (isLineBreak(token)) line++;
    if (token.type === 'link_open') return [{ kind: 'link', text: `${token.attrGet('href')}`, line }];
    // A code span in link text only labels the destination.
    if (token.type !== 'code_inline' || tokens[index - 1]?.type === 'link_open') return [];
    const [separator, nextSpan] = tokens.slice(index + 1, index + 3);
    const hasDirectory =
      nextSpan?.type === 'code_inline' && DIRECTORY_PREPOSITION_PATTERN.test(separator?.content ?? '');
    const isLabelled = index === 1 && tokens[0]?.content.endsWith(': ');
    return [
      { kind: 'code', text: token.content, line, directory: hasDirectory ? nextSpan.content : undefined, isLabelled },
    ];
  });
}

function findScriptReferences({ info, content }: Token, firstLine: number): Reference[] {
  const language = info.trim();
  // Commands after a clone run in another project, and the lines of a here-document are not commands.
  if (!SHELL_FENCE_LANGUAGES.has(language) || CLONE_OR_HEREDOC_PATTERN.test(content)) return [];
  const lines = content.split('\n');
  const exitIndex = lines.findIndex((text) => EXTERNAL_CD_PATTERN.test(text) || SSH_LOGIN_PATTERN.test(text));
  const projectLines = exitIndex < 0 ? lines : lines.slice(0, exitIndex + 1);
  return projectLines.map((text, index) => ({
    kind: 'script',
    text: text.replace(PROMPT_OR_CONTINUATION_PATTERN, ''),
    line: firstLine + index,
    isInUntypedFence: language === '',
  }));
}

/** Returns whether `block` contains a fence of equal length, which closes it earlier than its author intended. */
function isMisnestedFence({ type, markup, content }: Token): boolean {
  return type === 'fence' && markup === '```' && OPENING_FENCE_PATTERN.test(content);
}

/** Returns, for each of `blocks`, whether it is under a low-confidence heading or introductory line. */
function getLowConfidenceFlags(blocks: readonly Token[]): boolean[] {
  const flagsByHeadingLevel: boolean[] = [];
  let introductionFlag = false;
  return blocks.map(({ type, content }, index) => {
    const previous = blocks[index - 1];
    if (previous?.type === 'heading_open') {
      flagsByHeadingLevel.length = Number(previous.tag[1]);
      // An `h1` only names the project.
      flagsByHeadingLevel.push(previous.tag !== 'h1' && isLowConfidenceIntroduction(content));
    }
    const isUnderFlaggedHeading = flagsByHeadingLevel.includes(true);
    const isTopLevelText = type === 'inline' && previous?.level === 0;
    if (!isTopLevelText) return introductionFlag || isUnderFlaggedHeading;
    const lastLine = content.slice(content.lastIndexOf('\n') + 1);
    introductionFlag = TRAILING_COLON_PATTERN.test(lastLine) && isLowConfidenceIntroduction(lastLine);
    return isUnderFlaggedHeading;
  });
}

/** Returns the references in `body`, which starts on `firstLine` of its file, except those on hypothetical lines. */
export function findReferences(body: string, firstLine: number): Reference[] {
  const lines = body.split('\n');
  const isFactualLine = memoize((line: number) => !isHypothetical(lines[line - firstLine] ?? ''));
  const findBlockReferences = (block: Token, line: number): Reference[] => {
    if (block.type === 'inline')
      return findInlineReferences(block.content, line).filter((reference) => isFactualLine(reference.line));
    const isFactualFence = block.type === 'fence' && isFactualLine(line - 1) && isFactualLine(line - 2);
    return isFactualFence ? findScriptReferences(block, line + 1) : [];
  };
  const allBlocks = parseBlocks(body);
  // After a misnested fence, examples are indistinguishable from ordinary text.
  const misnestedIndex = allBlocks.findIndex(isMisnestedFence);
  const blocks = misnestedIndex < 0 ? allBlocks : allBlocks.slice(0, misnestedIndex);
  const lowConfidenceFlags = getLowConfidenceFlags(blocks);
  let blockLine = firstLine;
  return blocks.flatMap((block, index) => {
    // A table cell has no `map`, so it keeps the line of its row.
    if (block.map) blockLine = firstLine + block.map[0];
    return findBlockReferences(block, blockLine).map((reference) => ({
      ...reference,
      isLowConfidence: lowConfidenceFlags[index],
    }));
  });
}
