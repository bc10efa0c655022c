import { findClosestMatch } from '../base/closest-match.ts';
import { quoteExcerpt } from './finding.ts';

const MAX_SHORT_NAME_LENGTH = 4;
const MIN_LONG_NAME_LENGTH = 12;

function sortCharacters(text: string): string {
  return [...text.toLowerCase()].sort().join('');
}

/** Returns the candidate of which `name` is probably a misspelling. The allowed edit distance grows with its length. */
export function findLikelyTypo(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_SHORT_NAME_LENGTH)
    return findClosestMatch(name, candidates, name.length < MIN_LONG_NAME_LENGTH ? 2 : 3);
  // Two edits turn a short name into almost any other, so only one edit or a reordering of its characters counts.
  const names = [...candidates];
  return (
    findClosestMatch(name, names, 1) ?? names.find((candidate) => sortCharacters(candidate) === sortCharacters(name))
  );
}

/** Returns a "Did you mean" sentence with a leading space, or an empty string if no candidate is close to `name`. */
export function formatSuggestion(name: string, candidates: Iterable<string>): string {
  const suggestion = findLikelyTypo(name, candidates);
  return suggestion === undefined ? '' : ` Did you mean ${quoteExcerpt(suggestion)}?`;
}
