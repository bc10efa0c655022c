import { runInNewContext } from 'node:vm';
import { MATCHER_VALUES, TOOL_EVENTS } from '../../clients/claude/events.ts';
import { parseMatcher } from '../../clients/claude/matcher.ts';
import { parsePermissionRule } from '../../clients/claude/permission-rule.ts';
import { BUILT_IN_TOOLS, TOOL_ALIASES } from '../../clients/claude/tools.ts';
import { createFinding, type Finding, type Findings, quoteExcerpt } from '../finding.ts';
import type { LocatedValue } from '../json-file.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { formatSuggestion } from '../suggestions.ts';
import { checkToolNames } from './tool-names.ts';

export const MATCHER_RULES = defineRules({
  'hook-never-matches': defineError(
    'A `matcher` or an `if` can never match, so the hook never runs.',
    'Match tool names only, as in `Edit|Write`. Put one permission rule in `if`, on tool events only.',
  ),
  'hook-matcher-unknown': defineWarning(
    'A matcher matches no known value of its event.',
    'Correct the matcher, or remove it.',
  ),
});

const MATCH_TIMEOUT_MS = 200;

/** Matches what no tool name contains: whitespace, a quote, a slash, a colon or a literal dot. */
const NON_NAME_CHARACTER_PATTERN = /[\s"'/]|(?<!\?):|\\\./;
const PERMISSION_RULE_START_PATTERN = /^[A-Z]\w+\\?\(/;
const TOP_LEVEL_ALTERNATION_PATTERN = /\|(?![^(]*\))/;
const MCP_SERVER_ONLY_PATTERN = /^mcp__(?!.*__.)/;
/** Matches two permission rules that are joined by an operator, a comma or `or`. */
const MULTIPLE_RULES_PATTERN = /\)\s*(\|\|?|&&|,|or)\s*[A-Z]\w+\(/;

/** Returns whether `pattern` matches one of `values`. A timeout counts as a match. */
function matchesAnyValue(pattern: RegExp, values: readonly string[]): boolean {
  try {
    // `pattern` comes from the repository, and may backtrack exponentially.
    return runInNewContext(
      'values.some((value) => pattern.test(value))',
      { pattern, values },
      { timeout: MATCH_TIMEOUT_MS },
    );
  } catch {
    return true;
  }
}

/** Returns whether no alternative of the regular expression `source` can match a tool name. */
function excludesAllToolNames(source: string): boolean {
  return source
    .split(TOP_LEVEL_ALTERNATION_PATTERN)
    .every(
      (alternative) => NON_NAME_CHARACTER_PATTERN.test(alternative) || PERMISSION_RULE_START_PATTERN.test(alternative),
    );
}

export function* checkMatcher(event: string, { value: text, getLocation }: LocatedValue): Findings {
  const isToolEvent = TOOL_EVENTS.includes(event);
  const values = isToolEvent ? [...BUILT_IN_TOOLS, ...TOOL_ALIASES.keys()] : MATCHER_VALUES[event];
  if (typeof text !== 'string' || !values) return;
  const createMatcherFinding = (id: keyof typeof MATCHER_RULES, message: string): Finding =>
    createFinding(MATCHER_RULES[id], getLocation([]), message);
  const matcher = parseMatcher(text);
  if (matcher.kind === 'invalid') {
    yield createMatcherFinding(
      'hook-never-matches',
      `The matcher ${quoteExcerpt(text)} is not a valid regular expression.`,
    );
  } else if (matcher.kind === 'names' && isToolEvent) {
    yield* checkToolNames(matcher.names, () => getLocation([]));
    const serverName = matcher.names.find((name) => MCP_SERVER_ONLY_PATTERN.test(name));
    if (!serverName) return;
    const message = `${quoteExcerpt(serverName)} is compared exactly, and names no tool. Append ".*".`;
    yield createMatcherFinding('hook-matcher-unknown', message);
  } else if (matcher.kind === 'names') {
    const unknownName = matcher.names.find((name) => !values.includes(name));
    if (!unknownName) return;
    const message = `${event} matches ${values.join(', ')}, not ${quoteExcerpt(unknownName)}.`;
    yield createMatcherFinding('hook-matcher-unknown', message + formatSuggestion(unknownName, values));
  } else if (matcher.kind === 'pattern') {
    const mayMatchMcpTool = text.includes('mcp') || text.includes('__');
    if (mayMatchMcpTool || matchesAnyValue(matcher.pattern, values)) return;
    const excerpt = quoteExcerpt(text);
    yield isToolEvent && excludesAllToolNames(text)
      ? createMatcherFinding('hook-never-matches', `A matcher tests only the tool's name, so ${excerpt} never matches.`)
      : createMatcherFinding('hook-matcher-unknown', `${excerpt} matches no known value of ${event}.`);
  }
}

/** Checks the `if` field of a handler on `event`. */
export function* checkCondition(event: string, { value: text, getLocation }: LocatedValue): Findings {
  if (typeof text !== 'string' || text === '') return;
  const permissionRule = parsePermissionRule(text);
  if (!TOOL_EVENTS.includes(event)) {
    const message = `"if" works only on tool events, so this ${event} hook never runs.`;
    yield createFinding(MATCHER_RULES['hook-never-matches'], getLocation([]), message);
  } else if (!permissionRule || MULTIPLE_RULES_PATTERN.test(text)) {
    const message = '"if" takes exactly one permission rule, so this hook never runs.';
    yield createFinding(MATCHER_RULES['hook-never-matches'], getLocation([]), message);
  } else yield* checkToolNames([permissionRule.tool], () => getLocation([]));
}
