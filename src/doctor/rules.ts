// The index of all rules. Each rule is defined in the file of its check.

import { AGENT_RULES } from './checks/agents.ts';
import { AGENTS_MD_RULES } from './checks/agents-md.ts';
import { BLOCK_RULES } from './checks/block.ts';
import { COMMAND_RULES } from './checks/commands.ts';
import { CONFIG_RULES } from './checks/config.ts';
import { CONTEXT_SIZE_RULES } from './checks/context-size.ts';
import { DEFINITION_RULES } from './checks/definitions.ts';
import { FILE_RULES } from './checks/files.ts';
import { FRONT_MATTER_RULES } from './checks/front-matter.ts';
import { HOOK_PROGRAM_RULES } from './checks/hook-programs.ts';
import { HOOK_RULES } from './checks/hooks.ts';
import { IMPORT_RULES } from './checks/imports.ts';
import { LAUNCH_RULES } from './checks/launch.ts';
import { LINK_RULES } from './checks/links.ts';
import { MARKETPLACE_RULES } from './checks/marketplace.ts';
import { MATCHER_RULES } from './checks/matchers.ts';
import { MCP_RULES } from './checks/mcp.ts';
import { MISPLACED_FILE_RULES } from './checks/misplaced-files.ts';
import { PATH_RULES } from './checks/paths.ts';
import { PERMISSION_RULES } from './checks/permissions.ts';
import { PLUGIN_RULES } from './checks/plugins.ts';
import { PROGRAM_RULES } from './checks/programs.ts';
import { SCRIPT_RULES } from './checks/scripts.ts';
import { SETTINGS_RULES } from './checks/settings.ts';
import { SHARING_RULES } from './checks/sharing.ts';
import { SKILL_RULES } from './checks/skills.ts';
import { TOOL_NAME_RULES } from './checks/tool-names.ts';
import type { Rule } from './rule.ts';

/** The keys are the headings of docs/doctor-rules.md. */
export const RULES_BY_AREA = {
  Instructions: {
    ...IMPORT_RULES,
    ...LINK_RULES,
    ...PATH_RULES,
    ...COMMAND_RULES,
    ...AGENTS_MD_RULES,
    ...BLOCK_RULES,
    ...CONTEXT_SIZE_RULES,
  },
  'Agents, skills and rules': {
    ...FRONT_MATTER_RULES,
    ...DEFINITION_RULES,
    ...TOOL_NAME_RULES,
    ...AGENT_RULES,
    ...SKILL_RULES,
  },
  Settings: { ...SETTINGS_RULES, ...PERMISSION_RULES },
  'Hooks and MCP': {
    ...HOOK_RULES,
    ...MATCHER_RULES,
    ...LAUNCH_RULES,
    ...SCRIPT_RULES,
    ...HOOK_PROGRAM_RULES,
    ...PROGRAM_RULES,
    ...MCP_RULES,
  },
  'Plugins and marketplaces': { ...PLUGIN_RULES, ...MARKETPLACE_RULES },
  'Any file': { ...FILE_RULES, ...MISPLACED_FILE_RULES, ...SHARING_RULES, ...CONFIG_RULES },
};

type Area = keyof typeof RULES_BY_AREA;

export type RuleId = { [Key in Area]: keyof (typeof RULES_BY_AREA)[Key] }[Area];

export const RULES: Readonly<Record<RuleId, Rule<RuleId>>> = Object.assign({}, ...Object.values(RULES_BY_AREA));
