import type { AlwaysLoadedText } from '../always-loaded.ts';
import { createFinding, type Findings } from '../finding.ts';
import { defineRules, defineWarning } from '../rule.ts';

export const CONTEXT_SIZE_RULES = defineRules({
  'always-loaded-large': defineWarning(
    'Over 40,000 characters are loaded into every session, imports and listings included.',
    'Point to long files instead of importing them, and move detail into skills or rules with `paths`.',
  ),
});

/** The size at which Claude Code itself warns about an instruction file. */
const MAX_ALWAYS_LOADED_CHARACTERS = 40_000;
const MAX_LISTED_PARTS = 3;

export function* checkContextSize({ total, parts }: AlwaysLoadedText): Findings {
  if (!parts[0] || total <= MAX_ALWAYS_LOADED_CHARACTERS) return;
  const largestParts = parts.slice(0, MAX_LISTED_PARTS).map(({ path, characters }) => `${path} (${characters})`);
  const message = `Every session starts with ${total} characters from this project. Largest: ${largestParts.join(', ')}.`;
  yield createFinding(CONTEXT_SIZE_RULES['always-loaded-large'], { file: parts[0].path, line: 1 }, message);
}
