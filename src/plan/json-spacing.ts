import type { Node } from 'jsonc-parser';

const TRIVIA_PATTERN = /^(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/;

/** The whitespace and comments around the members of an object or array. */
export interface Spacing {
  readonly before: readonly string[];
  /** The text between each member and its comma. */
  readonly after: readonly string[];
  readonly trailingComma: string;
  /** The text before the closing bracket. */
  readonly tail: string;
}

export const getEndOffset = (node: Node): number => node.offset + node.length;

export function readSpacing(node: Node, text: string): Spacing {
  const children = node.children ?? [];
  const before = [text.slice(node.offset + 1, children[0]?.offset ?? getEndOffset(node) - 1)];
  const after: string[] = [];
  let trailingComma = '';
  children.forEach((child, index) => {
    const gap = text.slice(getEndOffset(child), children[index + 1]?.offset ?? getEndOffset(node) - 1);
    const upToComma = TRIVIA_PATTERN.exec(gap)?.[0] ?? '';
    trailingComma = upToComma === gap ? '' : ',';
    after.push(trailingComma && upToComma);
    before.push(trailingComma ? gap.slice(upToComma.length + 1) : gap);
  });
  return { tail: before.pop() ?? '', before, after, trailingComma };
}

/** Returns the indentation of the members, or undefined if they are on the line of the opening bracket. */
export function getMemberIndent({ before }: Spacing): string | undefined {
  const space = before.findLast((other) => /\n[ \t]*$/.test(other));
  return space?.slice(space.lastIndexOf('\n') + 1);
}

/**
 * Returns the spacing for a new member list. `indexes` has each member's old index, or undefined for an added member.
 * The comments of removed members are preserved, and trailing comments stay before appended members.
 */
export function updateSpacing(
  oldSpacing: Spacing,
  indexes: readonly (number | undefined)[],
  eol: string,
  indent: string | undefined,
): Spacing {
  const defaultSpace = indent === undefined ? ' ' : eol + indent;
  const firstSpace = oldSpacing.before[0]?.trim() === '' ? oldSpacing.before[0] : defaultSpace.replace(/^ $/, '');
  const joinTrivia = (comments: string, space: string): string =>
    comments + (comments.includes('//') && !/^\s*\n/.test(space) ? eol : '') + space;
  let [consumedCount, tail] = [0, oldSpacing.tail];
  const takeRemovedComments = (end: number): string => {
    let comments = '';
    for (; consumedCount < end; consumedCount++)
      comments += `${oldSpacing.before[consumedCount]?.trimEnd()}${oldSpacing.after[consumedCount]?.trimEnd()}`;
    return comments;
  };

  const before = indexes.map((index, position) => {
    const positionSpace = position === 0 ? firstSpace : defaultSpace;
    if (index === undefined) {
      const comments = consumedCount === oldSpacing.before.length ? tail.trimEnd() : '';
      tail = tail.slice(comments.length);
      return joinTrivia(comments, positionSpace);
    }
    const comments = takeRemovedComments(index);
    const originalSpace = oldSpacing.before[consumedCount++] ?? '';
    // The whitespace before the first member differs from that before the others, as in `[1, 2]`.
    return joinTrivia(
      comments,
      !originalSpace.trim() && (position === 0) !== (index === 0) ? positionSpace : originalSpace,
    );
  });
  return {
    before,
    after: indexes.map((index) => oldSpacing.after[index ?? -1] ?? ''),
    trailingComma: indexes.length > 0 ? oldSpacing.trailingComma : '',
    tail: joinTrivia(takeRemovedComments(oldSpacing.before.length), tail),
  };
}
