import { distance } from 'fastest-levenshtein';

/** Bounds the cost of one comparison, since `input` comes from the user. */
const MAX_INPUT_LENGTH = 200;

/** Returns the first candidate with the least case-insensitive edit distance to `input`, up to `maxDistance`. */
export function findClosestMatch(
  input: string,
  candidates: Iterable<string>,
  maxDistance = Number.POSITIVE_INFINITY,
): string | undefined {
  const normalizedInput = input.slice(0, MAX_INPUT_LENGTH).toLowerCase();
  let closest: { candidate: string; editDistance: number } | undefined;
  for (const candidate of candidates) {
    const editDistance = distance(normalizedInput, candidate.toLowerCase());
    const isCloser = !closest || editDistance < closest.editDistance;
    if (isCloser && editDistance <= maxDistance) closest = { candidate, editDistance };
  }
  return closest?.candidate;
}
