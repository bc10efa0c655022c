export type Matcher =
  | { readonly kind: 'all' }
  | { readonly kind: 'names'; readonly names: readonly string[] }
  | { readonly kind: 'pattern'; readonly pattern: RegExp }
  | { readonly kind: 'invalid' };

const NAME_LIST_PATTERN = /^[\w|, -]+$/;

/** Parses a hook matcher: case-sensitive names separated by `|` or `,`, or else an unanchored regular expression. */
export function parseMatcher(text = ''): Matcher {
  if (text === '' || text === '*') return { kind: 'all' };
  if (NAME_LIST_PATTERN.test(text)) {
    const names = text.split(/[|,]/).map((name) => name.trim());
    return { kind: 'names', names: names.filter(Boolean) };
  }
  try {
    return { kind: 'pattern', pattern: new RegExp(text) };
  } catch {
    return { kind: 'invalid' };
  }
}
