import { EFFORTS } from './models.ts';

/** Bundled skills, which an agent can preload. */
export const BUNDLED_SKILLS: readonly string[] = [
  'batch',
  'claude-api',
  'code-review',
  'dataviz',
  'debug',
  'deep-research',
  'doctor',
  'fewer-permission-prompts',
  'init',
  'keybindings-help',
  'loop',
  'plugin-authoring',
  'run',
  'run-skill-generator',
  'security-review',
  'simplify',
  'update-config',
  'verify',
  'workflow-authoring',
];

/** Bundled skills and built-in slash commands. A project's skill or command of the same name replaces one. */
export const BUILT_IN_SKILLS = [
  ...BUNDLED_SKILLS,
  'agents',
  'clear',
  'compact',
  'config',
  'context',
  'effort',
  'exit',
  'export',
  'fast',
  'goal',
  'help',
  'hooks',
  'insights',
  'login',
  'logout',
  'mcp',
  'memory',
  'model',
  'permissions',
  'plan',
  'plugin',
  'recap',
  'rename',
  'resume',
  'review',
  'rewind',
  'skills',
  'status',
  'team-onboarding',
  'usage',
];

export const SKILL_FIELDS: readonly string[] = [
  'name',
  'description',
  'when_to_use',
  'argument-hint',
  'arguments',
  'disable-model-invocation',
  'user-invocable',
  'allowed-tools',
  'disallowed-tools',
  'model',
  'effort',
  'context',
  'agent',
  'background',
  'paths',
  'hooks',
  'shell',
  'version',
  'license',
  'compatibility',
  'metadata',
];

export const SKILL_FIELD_CHOICES: Readonly<Record<string, readonly string[]>> = {
  effort: EFFORTS,
  context: ['fork', 'inline'],
  shell: ['bash', 'powershell'],
};

/** The maximum name length in the Agent Skills format. Claude Code itself loads longer names. */
export const MAX_SKILL_NAME = 64;
/** The skill listing truncates `description` and `when_to_use`, concatenated, to this length. */
export const MAX_SKILL_DESCRIPTION = 1536;
/** The listing's 30,000 characters minus the bundled skills. Skills beyond this budget are listed by name only. */
export const SKILL_LISTING_BUDGET = 23_500;
