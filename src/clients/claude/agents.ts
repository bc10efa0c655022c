import { EFFORTS } from './models.ts';

export const BUILT_IN_AGENTS: readonly string[] = [
  'claude',
  'claude-code-guide',
  'Explore',
  'general-purpose',
  'Plan',
  'statusline-setup',
];

export const AGENT_FIELDS: readonly string[] = [
  'name',
  'description',
  'tools',
  'disallowedTools',
  'model',
  'effort',
  'skills',
  'hooks',
  'mcpServers',
  'permissionMode',
  'maxTurns',
  'memory',
  'isolation',
  'background',
  'color',
  'initialPrompt',
  'omitClaudeMd',
];

export const PERMISSION_MODES: readonly string[] = [
  'default',
  'manual',
  'acceptEdits',
  'plan',
  'dontAsk',
  'auto',
  'bypassPermissions',
];

/** The valid values of each enumerated field. With any other value, the agent loads without the field. */
export const AGENT_FIELD_CHOICES: Readonly<Record<string, readonly string[]>> = {
  effort: EFFORTS,
  permissionMode: PERMISSION_MODES,
  memory: ['user', 'project', 'local'],
  isolation: ['worktree', 'remote'],
  background: ['true', 'false'],
};

export const IGNORED_IN_DEFAULT_AGENT: readonly string[] = ['skills', 'effort', 'permissionMode', 'maxTurns'];
export const IGNORED_IN_PLUGIN_AGENT: readonly string[] = ['hooks', 'permissionMode', 'mcpServers'];

const MAX_AGENT_NAME_LENGTH = 256;

/** Returns the reason why Claude Code rejects `name` for a project's agent, or undefined if it is valid. */
export function validateAgentName(name: string): string | undefined {
  if (name.startsWith('-')) return 'starts with "-"';
  if (name.includes(':')) return 'contains ":", which is reserved for plugins';
  return name.length > MAX_AGENT_NAME_LENGTH ? `is longer than ${MAX_AGENT_NAME_LENGTH} characters` : undefined;
}
