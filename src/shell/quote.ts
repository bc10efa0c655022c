const SAFE_WORD_PATTERN = /^[\w@%+=:,./-]+$/;

/** Quotes `word`, if necessary, so that a POSIX shell reads it literally. */
export function quoteWord(word: string): string {
  return SAFE_WORD_PATTERN.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
