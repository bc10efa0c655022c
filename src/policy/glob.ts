// Glob libraries compile to regular expressions, which backtrack exponentially on a pattern such as `*a*a*a*a*b`.
// These patterns come from an agent, and a hook that times out allows the call, so matching must be polynomial.

export function isGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Returns whether `name` matches `pattern`, with `*`, `?` and `[…]`. Backtracks only to the most recent `*`. */
export function matchesGlob(pattern: string, name: string): boolean {
  // A recursive search tests each file against every secret pattern, and most of those start with `*`. Comparing a
  // literal last character first avoids scanning the whole name for each one.
  const lastToken = pattern.at(-1);
  if (lastToken !== '*' && lastToken !== '?' && lastToken !== ']' && lastToken !== name.at(-1)) return false;
  let patternIndex = 0;
  let nameIndex = 0;
  let retryPatternIndex = -1;
  let retryNameIndex = 0;
  while (nameIndex < name.length) {
    const token = pattern[patternIndex];
    if (token === '*') {
      retryPatternIndex = ++patternIndex;
      retryNameIndex = nameIndex;
      continue;
    }
    const character = name[nameIndex] as string;
    const classEndIndex = token === '[' ? pattern.indexOf(']', patternIndex + 2) : -1;
    const isMatch =
      classEndIndex > 0
        ? matchesCharacterClass(pattern.slice(patternIndex + 1, classEndIndex), character)
        : token === '?' || token === character;
    if (isMatch) {
      patternIndex = Math.max(patternIndex, classEndIndex) + 1;
      nameIndex++;
    } else if (retryPatternIndex < 0) return false;
    else {
      patternIndex = retryPatternIndex;
      nameIndex = ++retryNameIndex;
    }
  }
  while (pattern[patternIndex] === '*') patternIndex++;
  return patternIndex === pattern.length;
}

/** Returns whether `character` is in the class `[members]`, which may contain ranges and a leading `!` or `^`. */
function matchesCharacterClass(members: string, character: string): boolean {
  const isNegated = members[0] === '!' || members[0] === '^';
  const listed = isNegated ? members.slice(1) : members;
  const isInRange = (lowerBound: string, index: number): boolean =>
    listed[index + 1] === '-' && lowerBound <= character && character <= (listed[index + 2] ?? '');
  return (listed.includes(character) || [...listed].some(isInRange)) !== isNegated;
}

/** Returns whether a shell would expand `pattern` to `name`. A hidden name requires a pattern with a leading dot. */
export function matchesShellGlob(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  return (name[0] !== '.' || pattern[0] === '.') && matchesGlob(pattern, name);
}
