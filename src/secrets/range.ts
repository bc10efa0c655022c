/** The offsets of a secret value; `end` is exclusive. */
export interface SecretRange {
  readonly start: number;
  readonly end: number;
}

/** `match` must come from a pattern with the `d` flag. */
export function getGroupRange(match: RegExpMatchArray, group: number): SecretRange {
  const [start, end] = match.indices?.[group] ?? [0, 0];
  return { start, end };
}

/** Sorts `ranges`, and joins those that overlap. */
export function mergeRanges(ranges: SecretRange[]): SecretRange[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of ranges.sort((first, second) => first.start - second.start)) {
    const previous = merged.at(-1);
    if (previous && start <= previous.end) previous.end = Math.max(previous.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Returns the line that contains `index`, limited to 256 characters on each side. */
export function getLineAround(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - 256), index);
  return before.slice(before.lastIndexOf('\n') + 1) + text.slice(index, index + 256).split('\n', 1)[0];
}
