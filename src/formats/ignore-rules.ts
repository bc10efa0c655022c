import ignore from 'ignore';

/** Creates a predicate that matches paths against `patterns` in .gitignore syntax. */
export function createIgnoreMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns.join('\n'));
  return (path) => matcher.ignores(path);
}
