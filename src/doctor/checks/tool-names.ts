import { BUILT_IN_TOOLS, isKnownTool, RETIRED_TOOLS, TOOL_ALIASES } from '../../clients/claude/tools.ts';
import { createFinding, type FindingLocation, type Findings, quoteExcerpt } from '../finding.ts';
import { defineRules, defineWarning } from '../rule.ts';
import { formatSuggestion } from '../suggestions.ts';

export const TOOL_NAME_RULES = defineRules({
  'tool-unknown': defineWarning(
    'A tool list, permission rule or hook matcher names a tool that Claude Code does not have.',
    'Correct the name, which is case-sensitive, or remove it.',
  ),
});

const MAX_LISTED_NAMES = 5;

/** Reports all unknown tools in `names` in one finding. A retired tool is accepted if its replacement is listed too. */
export function* checkToolNames(names: readonly string[], getLocation: () => FindingLocation): Findings {
  const uniqueNames = new Set(names);
  const hasReplacement = (name: string): boolean =>
    RETIRED_TOOLS.has(name) && uniqueNames.has(RETIRED_TOOLS.get(name) ?? '');
  const unknownNames = [...uniqueNames].filter(
    (name) => !isKnownTool(name) && !name.includes('*') && !hasReplacement(name),
  );
  const [firstName] = unknownNames;
  if (firstName === undefined) return;
  const replacement = RETIRED_TOOLS.get(firstName);
  const hint = replacement
    ? ` ${replacement} has replaced ${firstName}.`
    : formatSuggestion(firstName, [...BUILT_IN_TOOLS, ...TOOL_ALIASES.keys()]);
  const listedNames = unknownNames.slice(0, MAX_LISTED_NAMES).map(quoteExcerpt).join(', ');
  const omittedCount = unknownNames.length - MAX_LISTED_NAMES;
  const remainder = omittedCount > 0 ? ` or ${omittedCount} more of these` : '';
  yield createFinding(
    TOOL_NAME_RULES['tool-unknown'],
    getLocation(),
    `Claude Code has no tool ${listedNames}${remainder}.${hint}`,
  );
}
