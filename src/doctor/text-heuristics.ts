// Heuristics that separate a real reference in Markdown from a placeholder, an example or a warning.

/** Returns a case-insensitive pattern that matches any of `terms`, which are regular expressions, as a whole word. */
function createWordPattern(terms: readonly string[]): RegExp {
  return new RegExp(`\\b(?:${terms.join('|')})\\b`, 'i');
}

const HYPOTHETICAL_PATTERNS = [
  // Negations and warnings.
  createWordPattern(['no', 'not', 'never', 'avoid', 'instead', 'without', 'wrong', 'bad']),
  /n['’]t\b|❌/i,
  // Past and future states.
  createWordPattern(['removed', 'deleted', 'renamed', 'formerly', 'legacy', 'old', 'deprecated']),
  createWordPattern(['creates?', 'planned', 'future', 'todo', 'clone']),
  // Conditions and examples.
  createWordPattern(['if', 'e\\.g', 'examples?', 'such as']),
  // The most common negations and words for "example" in other languages.
  /\b(nicht|kein|z\. ?B|Beispiel|nunca|não|jamais|ejemplo|exemplo|exemple)/i,
  /(^|\s)не\s|пример/i,
  /不要|禁止|例|ない|금지|예시|예:/,
];

const LOW_CONFIDENCE_PATTERNS = [
  createWordPattern(['avoid', 'never', "don['’]t", 'do not', 'wrong', 'anti-?patterns?']),
  createWordPattern(['removed', 'deprecated', 'legacy', 'planned', 'proposed', 'future', 'roadmap', 'todo', 'once']),
  createWordPattern(['examples?', 'upstream', 'downstream', 'consumers?']),
  /\b(other|sibling|target|generated|new) (repo|project|app)/i,
];

const PLACEHOLDER_PATTERNS = [
  // Template syntax, wildcards and ellipses.
  /[<>{}[\]*$%|…]|\.\.\./,
  // Conventional example names.
  /(\b|_)(foo|bar|xxx|your|my|example|path\/to)(\b|_)/i,
  /(^|\/)(script|file)([_-]?name)?\.\w+$/i,
  // Uppercase letters that represent a date or a number.
  /YYY|ZZZ|NN\b|XX|\bX\b/,
];

/** Matches a code span, a link destination or an `@import`. */
const REFERENCE_SYNTAX_PATTERN = /`[^`]*`|\]\([^()]*\)|@\S+/g;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER_PATTERNS.some((pattern) => pattern.test(text));
}

/** Returns whether the text around the references in `line` marks them as forbidden, obsolete, planned or examples. */
export function isHypothetical(line: string): boolean {
  const surroundingText = line.replace(REFERENCE_SYNTAX_PATTERN, '');
  return HYPOTHETICAL_PATTERNS.some((pattern) => pattern.test(surroundingText));
}

/** Returns whether a heading or an introductory line suggests that what follows is not about the current project. */
export function isLowConfidenceIntroduction(text: string): boolean {
  return LOW_CONFIDENCE_PATTERNS.some((pattern) => pattern.test(text));
}
