/** Built-in tools. Which of them a session has depends on its platform, plan and mode. */
export const BUILT_IN_TOOLS: readonly string[] = [
  'Agent',
  'Artifact',
  'AskUserQuestion',
  'Bash',
  'CronCreate',
  'CronDelete',
  'CronList',
  'Edit',
  'EnterPlanMode',
  'EnterWorktree',
  'ExitPlanMode',
  'ExitWorktree',
  'Glob',
  'Grep',
  'ListAgents',
  'ListMcpResourcesTool',
  'LSP',
  'Monitor',
  'NotebookEdit',
  'PowerShell',
  'PushNotification',
  'Read',
  'ReadMcpResourceTool',
  'RemoteTrigger',
  'ReportFindings',
  'ScheduleWakeup',
  'SendMessage',
  'SendUserFile',
  'Skill',
  'TaskCreate',
  'TaskGet',
  'TaskList',
  'TaskOutput',
  'TaskStop',
  'TaskUpdate',
  'TodoWrite',
  'ToolSearch',
  'WebFetch',
  'WebSearch',
  'Workflow',
  'Write',
];

/** Former tool names that Claude Code still maps to the current name. */
export const TOOL_ALIASES: ReadonlyMap<string, string> = new Map([
  ['Task', 'Agent'],
  ['KillShell', 'TaskStop'],
  ['KillBash', 'TaskStop'],
  ['BashOutput', 'TaskOutput'],
]);

/** Removed tools, each mapped to its replacement. */
export const RETIRED_TOOLS: ReadonlyMap<string, string> = new Map([
  ['MultiEdit', 'Edit'],
  ['LS', 'Glob'],
  ['NotebookRead', 'Read'],
  ['SlashCommand', 'Skill'],
  ['TodoRead', 'TaskList'],
]);

export function isKnownTool(name: string): boolean {
  return BUILT_IN_TOOLS.includes(name) || TOOL_ALIASES.has(name) || name.startsWith('mcp__');
}

/** Matches a run of characters up to a comma or whitespace outside parentheses. */
const TOOL_ENTRY_PATTERN = /(?:\([^)]*\)?|[^\s,(])+/g;

/** Parses a `tools` field: an array, or a string of entries separated by commas or whitespace. */
export function parseToolList(value: unknown): string[] {
  return [value].flat().flatMap((item) => (typeof item === 'string' ? (item.match(TOOL_ENTRY_PATTERN) ?? []) : []));
}

/** Parses a `tools` field and strips each entry's pattern, so `Bash(git *)` becomes `Bash`. */
export function parseToolNames(value: unknown): string[] {
  return parseToolList(value).map((entry) => entry.replace(/\(.*/s, ''));
}
