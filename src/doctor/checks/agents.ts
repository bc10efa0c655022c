import { posix } from 'node:path';
import { isRecord } from '../../base/is-record.ts';
import { AGENTS_DIRECTORY } from '../../base/project-paths.ts';
import {
  AGENT_FIELDS,
  BUILT_IN_AGENTS,
  IGNORED_IN_PLUGIN_AGENT,
  validateAgentName,
} from '../../clients/claude/agents.ts';
import { isTruthyField } from '../../clients/claude/front-matter.ts';
import { findFatalHookErrors, findMisplacedHooks } from '../../clients/claude/hook-schema.ts';
import { parsePermissionRule } from '../../clients/claude/permission-rule.ts';
import { BUNDLED_SKILLS } from '../../clients/claude/skills.ts';
import { BUILT_IN_TOOLS, isKnownTool, parseToolList, parseToolNames } from '../../clients/claude/tools.ts';
import { getStringAt } from '../../formats/document.ts';
import type { DefinitionIndex } from '../definition-index.ts';
import type { Definition } from '../definitions.ts';
import { createFinding, type Finding, type FindingLocation, type Findings, quoteExcerpt } from '../finding.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { findLikelyTypo } from '../suggestions.ts';
import { createFieldFinding, FRONT_MATTER_RULES, getFieldLocation } from './front-matter.ts';
import { HOOK_RULES } from './hooks.ts';
import { checkToolNames } from './tool-names.ts';

export const AGENT_RULES = defineRules({
  'agent-incomplete': defineError(
    'An agent has no `name` or no `description`, and is dropped.',
    'Start the file with front matter that sets both to a string.',
  ),
  'agent-is-note': defineWarning(
    'A file among the agents has no front matter, and another agent reads it as reference material.',
    'Move it out of the directory, or give it a `name` and a `description` if it is meant as an agent.',
  ),
  'agent-name-invalid': defineError(
    "An agent's name starts with `-`, contains `:` or exceeds 256 characters, and it is dropped.",
    'Use lower-case letters, digits and hyphens.',
  ),
  'agent-without-tools': defineError(
    'Nothing in `tools` is a tool, so the agent is refused or can do nothing.',
    'List tools by name, as in `tools: Read, Grep`, or remove the field to allow all.',
  ),
  'agent-tool-pattern': defineWarning(
    'A pattern in `tools` grants the whole tool, and one in `disallowedTools` removes the whole tool.',
    'Name the tool alone, and limit it with permission rules or a PreToolUse hook.',
  ),
  'agent-cannot-ask': defineWarning(
    'An agent lists AskUserQuestion, which it never gets when it is delegated to.',
    'Have it return its questions to the caller.',
  ),
  'agent-memory-writes': defineWarning(
    '`memory` gives Write and Edit to an agent whose `tools` omit them.',
    'Remove `memory`, or add `disallowedTools: Write, Edit`.',
  ),
  'agent-unknown': defineWarning(
    "A skill's `agent`, or an `Agent(…)` entry, names an agent that is not defined here.",
    'Correct the name, or add the agent.',
  ),
  'preload-missing': defineWarning(
    "An agent's `skills` names a skill that is not defined here.",
    'Correct the name, or add the skill.',
  ),
  'preload-manual': defineError(
    "An agent's `skills` names a manual-only skill, which is never preloaded.",
    'Remove `disable-model-invocation` from the skill, or remove it from the list.',
  ),
});

/** Matches names such as `_template.md`, `CONTRIBUTING.md`, `readme.md` and `index.md`. */
const DOCUMENT_NAME_PATTERN = /^(_.*|[A-Z\d_-]+|readme.*|index)\.md$|README/;
const FILE_NAME_SEPARATOR_PATTERN = /[^\w.-]|\.(?!\w)/;
const PASCAL_CASE_PATTERN = /^([A-Z][a-z]+){2,}$/;

const DELEGATION_TOOLS: ReadonlySet<string> = new Set(['Agent', 'Task']);
/** Permission rules for these tools take a pattern, but an agent's tool list ignores it. */
const PATTERN_IGNORING_TOOLS: ReadonlySet<string> = new Set(['Bash', 'PowerShell', 'Read', 'Edit', 'Write']);

/** Returns whether the file has no `name` field and is a README, a template or in a subdirectory. */
export function isNonAgentDocument({ file, frontMatter: { fields }, plugin }: Definition): boolean {
  const isInSubdirectory = plugin === undefined && posix.dirname(file) !== AGENTS_DIRECTORY;
  return (isInSubdirectory || DOCUMENT_NAME_PATTERN.test(posix.basename(file))) && typeof fields.name !== 'string';
}

/** Maps each `.md` file name in the body of a named agent to the first agent that mentions it. */
export function indexMentionedFiles(definitions: readonly Definition[]): Map<string, Definition> {
  const agentsByFileName = new Map<string, Definition>();
  for (const agent of definitions.filter(({ kind, frontMatter }) => kind === 'agent' && frontMatter.fields.name))
    for (const token of agent.frontMatter.body.split(FILE_NAME_SEPARATOR_PATTERN))
      if (token.endsWith('.md') && !agentsByFileName.has(token)) agentsByFileName.set(token, agent);
  return agentsByFileName;
}

/** Returns a finding if `definition` is a file without front matter in the agents directory that an agent mentions. */
export function checkReferenceDocument(
  { kind, file, frontMatter, plugin }: Definition,
  agentsByFileName: ReadonlyMap<string, Definition>,
): Finding | undefined {
  if (kind !== 'agent' || frontMatter.isPresent || plugin !== undefined) return undefined;
  const referencingAgent = agentsByFileName.get(posix.basename(file));
  if (!referencingAgent) return undefined;
  const message = `This file has no front matter, so it is not an agent. ${referencingAgent.file} only reads it.`;
  return createFinding(AGENT_RULES['agent-is-note'], { file, line: 1 }, message);
}

export function* checkAgentReference(
  name: string,
  definitionIndex: DefinitionIndex,
  location: FindingLocation,
): Findings {
  if (name.includes(':') || BUILT_IN_AGENTS.includes(name)) return;
  const agent = definitionIndex.findDefinition('agent', name);
  if (agent && agent.plugin === undefined) return;
  const hint = agent
    ? ` Refer to a plugin's agent as "<plugin>:${name}".`
    : definitionIndex.formatNameSuggestion('agent', name);
  yield createFinding(AGENT_RULES['agent-unknown'], location, `No agent is named ${quoteExcerpt(name)}.${hint}`);
}

function* checkPluginAgentFields(agent: Definition): Findings {
  const { fields } = agent.frontMatter;
  if (!getStringAt(fields, ['description']))
    yield createFieldFinding(
      FRONT_MATTER_RULES['description-missing'],
      agent,
      'description',
      'This agent has no description.',
    );
  for (const field of IGNORED_IN_PLUGIN_AGENT.filter((key) => key in fields))
    yield createFieldFinding(
      FRONT_MATTER_RULES['field-ignored'],
      agent,
      field,
      `Claude Code ignores ${field} in a plugin's agent.`,
    );
}

function* checkProjectAgentFields(agent: Definition): Findings {
  const { fields, isPresent } = agent.frontMatter;
  for (const field of Object.keys(fields).filter((key) => !AGENT_FIELDS.includes(key)))
    for (const { message } of findMisplacedHooks(field, fields[field]))
      yield createFieldFinding(HOOK_RULES['hook-invalid'], agent, field, `${message}. Claude Code drops this agent.`);
  const missingFields = ['name', 'description'].filter((field) => !getStringAt(fields, [field]));
  if (missingFields[0]) {
    const typeHint = missingFields.some((field) => fields[field]) ? ' that is a string' : '';
    const missingPart = isPresent ? `${missingFields.join(' or ')}${typeHint}` : 'front matter';
    const message = `This agent has no ${missingPart}, so Claude Code drops it.`;
    yield createFieldFinding(AGENT_RULES['agent-incomplete'], agent, missingFields[0], message);
  }
  const nameError = typeof fields.name === 'string' && validateAgentName(fields.name);
  if (nameError)
    yield createFieldFinding(
      AGENT_RULES['agent-name-invalid'],
      agent,
      'name',
      `The name ${nameError}, so Claude Code drops this agent.`,
    );
}

function checkAgentFields(agent: Definition): Findings {
  return agent.plugin === undefined ? checkProjectAgentFields(agent) : checkPluginAgentFields(agent);
}

/** Returns whether `name` is a known tool, a wildcard, or a PascalCase name that a later Claude Code may define. */
function isPlausibleTool(name: string): boolean {
  if (isKnownTool(name) || name.includes('*')) return true;
  return PASCAL_CASE_PATTERN.test(name) && !findLikelyTypo(name, BUILT_IN_TOOLS);
}

function hasNoUsableTools(tools: unknown): boolean {
  const toolNames = parseToolNames(tools);
  return isRecord(tools) || (toolNames.length > 0 && !toolNames.some(isPlausibleTool));
}

/** Returns whether Claude Code rejects the project's `agent` although its front matter parses. */
export function failsToLoad(agent: Definition): boolean {
  const { tools, hooks } = agent.frontMatter.fields;
  return [...checkAgentFields(agent), ...findFatalHookErrors(hooks)].length > 0 || hasNoUsableTools(tools);
}

function* checkToolList(
  agent: Definition,
  field: 'tools' | 'disallowedTools',
  definitionIndex: DefinitionIndex,
): Findings {
  const location = getFieldLocation(agent, field);
  const entries = parseToolList(agent.frontMatter.fields[field]);
  yield* checkToolNames(parseToolNames(entries), () => location);
  const patternRules = entries
    .flatMap((entry) => parsePermissionRule(entry) ?? [])
    .filter(({ content }) => content && content !== '*');
  for (const { content = '' } of patternRules.filter(({ tool }) => DELEGATION_TOOLS.has(tool)))
    for (const name of content.split(',')) yield* checkAgentReference(name.trim(), definitionIndex, location);
  const ignoredRule = patternRules.find(({ tool }) => PATTERN_IGNORING_TOOLS.has(tool) && !entries.includes(tool));
  if (!ignoredRule) return;
  const message = `The pattern is ignored: the agent ${field === 'tools' ? 'gets' : 'loses'} all of ${ignoredRule.tool}.`;
  yield createFinding(AGENT_RULES['agent-tool-pattern'], location, message);
}

function* checkAgentTools(agent: Definition, definitionIndex: DefinitionIndex): Findings {
  const { tools, disallowedTools, memory } = agent.frontMatter.fields;
  if (hasNoUsableTools(tools))
    yield createFieldFinding(
      AGENT_RULES['agent-without-tools'],
      agent,
      'tools',
      'Claude Code finds no tool in this field, so the agent cannot work.',
    );
  yield* checkToolList(agent, 'tools', definitionIndex);
  yield* checkToolList(agent, 'disallowedTools', definitionIndex);
  const grantedTools = parseToolNames(tools);
  const listedTools = [...grantedTools, ...parseToolList(disallowedTools)];
  const listsWriteTool = ['Write', 'Edit', '*'].some((tool) => listedTools.includes(tool));
  if (memory && grantedTools.length > 0 && !listsWriteTool)
    yield createFieldFinding(
      AGENT_RULES['agent-memory-writes'],
      agent,
      'memory',
      'memory grants this agent Write and Edit, which its tools omit.',
    );
}

function* checkPreloadedSkills(agent: Definition, definitionIndex: DefinitionIndex): Findings {
  const location = getFieldLocation(agent, 'skills');
  for (const name of parseToolList(agent.frontMatter.fields.skills)) {
    const skill = definitionIndex.findDefinition('skill', name);
    if (skill && isTruthyField(skill.frontMatter.fields['disable-model-invocation']))
      yield createFinding(
        AGENT_RULES['preload-manual'],
        location,
        `${quoteExcerpt(name)} is manual-only, so the agent starts without it.`,
      );
    if (skill || name.includes(':') || BUNDLED_SKILLS.includes(name)) continue;
    const message = `No skill is named ${quoteExcerpt(name)}.${definitionIndex.formatNameSuggestion('skill', name)}`;
    yield createFinding(AGENT_RULES['preload-missing'], location, message);
  }
}

export function* checkAgent(agent: Definition, definitionIndex: DefinitionIndex, isDefaultAgent: boolean): Findings {
  if (!isDefaultAgent && parseToolList(agent.frontMatter.fields.tools).includes('AskUserQuestion'))
    yield createFieldFinding(AGENT_RULES['agent-cannot-ask'], agent, 'tools', 'Only the main thread can ask the user.');
  yield* checkAgentFields(agent);
  yield* checkAgentTools(agent, definitionIndex);
  yield* checkPreloadedSkills(agent, definitionIndex);
}
