export const RULE_LISTS = ['allow', 'ask', 'deny'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

export interface PermissionRule {
  readonly tool: string;
  /** The text between the parentheses. Undefined if the rule has no parentheses. */
  readonly content?: string;
}

/** Claude Code matches paths only against `Edit` and `Read` rules. Maps each other file tool to the one to use. */
export const PATH_RULE_TOOLS: ReadonlyMap<string, string> = new Map([
  ['Write', 'Edit'],
  ['MultiEdit', 'Edit'],
  ['NotebookEdit', 'Edit'],
  ['Glob', 'Read'],
]);

const ESCAPED_CLOSING_PARENTHESIS_PATTERN = /[^\\]\\\)$/;
const MCP_SERVER_PREFIX_PATTERN = /^mcp__[^*]+__/;
const MCP_TOOL_PATTERN = /^mcp__.+__./;

/** Parses `Tool` or `Tool(content)`. Returns undefined for any other `text`. */
export function parsePermissionRule(text: string): PermissionRule | undefined {
  const openIndex = text.indexOf('(');
  if (openIndex < 0) return text.includes(')') ? undefined : { tool: text };
  if (!text.endsWith(')') || ESCAPED_CLOSING_PARENTHESIS_PATTERN.test(text)) return undefined;
  return { tool: text.slice(0, openIndex), content: text.slice(openIndex + 1, -1) };
}

/** Returns the reason why Claude Code skips the rule `text` in `list`, or undefined if it is valid. */
export function validatePermissionRule(text: string, list: RuleList): string | undefined {
  if (text.trim() === '') return 'it is empty';
  const rule = parsePermissionRule(text);
  if (!rule) return 'a rule is Tool or Tool(content), and ends at the closing parenthesis';
  const { tool, content } = rule;
  if (content === '') return 'its parentheses are empty';
  if (list === 'allow' && tool.includes('*') && !MCP_SERVER_PREFIX_PATTERN.test(tool))
    return 'a pattern goes in parentheses, and a name takes a wildcard only after mcp__<server>__';
  if (tool.startsWith('mcp__')) {
    const isParameterRule = list !== 'allow' && MCP_TOOL_PATTERN.test(tool) && content?.includes(':');
    return content === undefined || isParameterRule ? undefined : 'an MCP rule takes no pattern';
  }
  if (/^[a-z]/.test(tool) && !tool.includes('_')) return 'tool names start with an uppercase letter';
  if (content === undefined || content === '*') return undefined;
  if (tool === 'WebSearch' && /[*?]/.test(content)) return 'WebSearch takes no wildcards';
  if (tool === 'Bash' && content === ':*') return 'there is no command before ":*"';
  if (tool === 'WebFetch' && !content.startsWith('domain:')) return 'WebFetch takes domain:<host>';
  const takesPath = tool === 'Read' || tool === 'Edit' || PATH_RULE_TOOLS.has(tool);
  return takesPath && content.includes(':*') ? '":*" is for Bash rules; paths take globs' : undefined;
}
