import { isRecord } from '../../base/is-record.ts';
import { BUILT_IN_AGENTS, IGNORED_IN_DEFAULT_AGENT } from '../../clients/claude/agents.ts';
import { HOOK_EVENTS } from '../../clients/claude/events.ts';
import {
  KNOWN_SETTINGS,
  PERMISSION_FIELDS,
  USER_ONLY_MODES,
  validateSettings,
} from '../../clients/claude/settings-schema.ts';
import { parseToolList } from '../../clients/claude/tools.ts';
import { getStringAt, getValueAt } from '../../formats/document.ts';
import type { DoctorContext } from '../context.ts';
import type { DefinitionIndex } from '../definition-index.ts';
import type { Definition } from '../definitions.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import { isCommentKey, type LocatedValue, readJsonFile, reportValidationErrors, selectValue } from '../json-file.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { findLikelyTypo, formatSuggestion } from '../suggestions.ts';
import { AGENT_RULES } from './agents.ts';
import { createFieldFinding, FRONT_MATTER_RULES } from './front-matter.ts';
import { checkHooks } from './hooks.ts';
import { checkLaunch } from './launch.ts';
import { checkPermissions } from './permissions.ts';

export const SETTINGS_RULES = defineRules({
  'settings-invalid': defineError(
    'A settings file is not strict JSON, or has a value of the wrong type. The whole file is ignored.',
    'Correct it: until then, none of its permissions or hooks apply.',
    'Removes trailing commas.',
  ),
  'setting-unknown': defineWarning(
    'A settings key is not one that Claude Code reads.',
    'Correct the key, or remove it.',
  ),
  'default-agent-missing': defineError(
    '`agent` names an agent that does not exist, so sessions start without it.',
    "Use the `name` from the agent's front matter, or remove the key. If it was Plumbline's orchestrator, run Plumbline again.",
  ),
  'default-agent-limited': defineWarning(
    "The default agent's `tools` omit Skill, so sessions get no listing of skills.",
    'Add Skill, or use `disallowedTools`, which also keeps MCP tools.',
  ),
  'default-mode-ignored': defineWarning(
    "A project's settings ask for `auto` or `bypassPermissions`, which only user settings can choose.",
    'Move `defaultMode` to ~/.claude/settings.json, or remove it.',
  ),
});

const FILE_REJECTED = 'Claude Code ignores the whole file.';

/** Matches the suffix that turns `allow` into a wrong key such as `allowedTools` or `allowList`. */
const PERMISSION_KEY_SUFFIX_PATTERN = /(ed)?(Tools|List)?$/;

function formatKeyHint(key: string): string {
  if (key === 'mcpServers') return ' Servers belong in .mcp.json.';
  if (HOOK_EVENTS.includes(key)) return ' It belongs under "hooks".';
  if (Object.hasOwn(PERMISSION_FIELDS, key) || key === 'allowedTools')
    return ' Permissions belong under "permissions".';
  return formatSuggestion(key, KNOWN_SETTINGS);
}

function listNonCommentKeys(value: unknown): string[] {
  return Object.keys(isRecord(value) ? value : {}).filter((key) => !isCommentKey(key) && !key.startsWith('comment'));
}

function* checkSettingKeys(settings: LocatedValue): Findings {
  for (const key of listNonCommentKeys(settings.value)) {
    if (KNOWN_SETTINGS.has(key)) continue;
    const message = `${quoteExcerpt(key)} is not a known setting.${formatKeyHint(key)}`;
    yield createFinding(SETTINGS_RULES['setting-unknown'], settings.getLocation([key]), message);
  }
  for (const key of listNonCommentKeys(getValueAt(settings.value, ['permissions']))) {
    if (Object.hasOwn(PERMISSION_FIELDS, key)) continue;
    const intendedKey = findLikelyTypo(key.replace(PERMISSION_KEY_SUFFIX_PATTERN, ''), Object.keys(PERMISSION_FIELDS));
    if (!intendedKey) continue;
    const message = `${quoteExcerpt(key)} is not a known setting. Did you mean "${intendedKey}"?`;
    yield createFinding(SETTINGS_RULES['setting-unknown'], settings.getLocation(['permissions', key]), message);
  }
}

function* checkDefaultAgentFields(agent: Definition): Findings {
  const { fields } = agent.frontMatter;
  for (const field of IGNORED_IN_DEFAULT_AGENT.filter((key) => key in fields))
    yield createFieldFinding(
      FRONT_MATTER_RULES['field-ignored'],
      agent,
      field,
      `Claude Code ignores ${field} while this is the default agent.`,
    );
  const tools = parseToolList(fields.tools);
  if (tools.length > 0 && !tools.some((tool) => tool.startsWith('Skill') || tool.startsWith('*')))
    yield createFieldFinding(
      SETTINGS_RULES['default-agent-limited'],
      agent,
      'tools',
      'Sessions that start in this agent cannot use skills.',
    );
}

function* checkDefaultAgent(settings: LocatedValue, definitionIndex: DefinitionIndex): Findings {
  const name = getStringAt(settings.value, ['agent']);
  if (!name || name.includes(':') || BUILT_IN_AGENTS.includes(name)) return;
  const agent = definitionIndex.findDefinition('agent', name);
  if (!agent) {
    // An enabled plugin may define the agent, and installed plugins are not inspected.
    const hasPlugins = getValueAt(settings.value, ['enabledPlugins']);
    const rule = hasPlugins ? AGENT_RULES['agent-unknown'] : SETTINGS_RULES['default-agent-missing'];
    const message = `No agent is named ${quoteExcerpt(name)}.${definitionIndex.formatNameSuggestion('agent', name)}`;
    yield createFinding(rule, settings.getLocation(['agent']), message);
  } else if (agent.file.startsWith('.claude/')) yield* checkDefaultAgentFields(agent);
}

function* checkDefaultMode({ value, getLocation }: LocatedValue): Findings {
  if (typeof value !== 'string' || !USER_ONLY_MODES.includes(value)) return;
  const message = `Claude Code ignores ${quoteExcerpt(value)} in a project's settings.`;
  yield createFinding(SETTINGS_RULES['default-mode-ignored'], getLocation([]), message);
}

/** Checks the settings in `file`, and returns the value of their `agent` key. */
export function* checkSettings(
  project: DoctorContext,
  file: string,
  definitionIndex: DefinitionIndex,
): Findings<unknown> {
  const invalidRule = SETTINGS_RULES['settings-invalid'];
  const settings = yield* readJsonFile(project, file, invalidRule, FILE_REJECTED);
  if (!settings) return undefined;
  yield* reportValidationErrors(invalidRule, settings, validateSettings(settings.value), FILE_REJECTED);
  yield* checkSettingKeys(settings);
  yield* checkDefaultAgent(settings, definitionIndex);
  yield* checkPermissions(settings);
  yield* checkDefaultMode(selectValue(settings, ['permissions', 'defaultMode']));
  yield* checkHooks(project, selectValue(settings, ['hooks']), undefined);
  yield* checkLaunch(project, selectValue(settings, ['statusLine']), undefined, 'status line');
  return getValueAt(settings.value, ['agent']);
}
