import { posix } from 'node:path';
import { BUILT_IN_AGENTS } from '../../clients/claude/agents.ts';
import { BUILT_IN_SKILLS } from '../../clients/claude/skills.ts';
import type { DoctorContext } from '../context.ts';
import type { DefinitionIndex } from '../definition-index.ts';
import type { Definition } from '../definitions.ts';
import { type Findings, quoteExcerpt } from '../finding.ts';
import type { LocatedValue } from '../json-file.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { checkAgent, checkReferenceDocument, indexMentionedFiles, isNonAgentDocument } from './agents.ts';
import { catchCheckErrors } from './files.ts';
import { checkFields, checkFrontMatterSyntax, createFieldFinding, getFieldLocation } from './front-matter.ts';
import { checkFatalHooks, checkHooks } from './hooks.ts';
import { checkDefinitionLinks } from './links.ts';
import { checkSkill } from './skills.ts';

export const DEFINITION_RULES = defineRules({
  'name-duplicate': defineError(
    'Two agents, or a skill and a command, have the same name. Only one of them loads.',
    'Rename or remove one.',
  ),
  'built-in-replaced': defineWarning(
    'An agent, skill or command takes the name of a built-in one, and replaces it.',
    'Rename it, unless you mean to replace the built-in.',
  ),
});

function* checkFrontMatterHooks(project: DoctorContext, definition: Definition): Findings {
  const { kind, file, plugin, frontMatter } = definition;
  if (!frontMatter.fields.hooks || (kind === 'agent' && plugin !== undefined)) return;
  const hooks: LocatedValue = {
    file,
    value: frontMatter.fields.hooks,
    getLocation: () => getFieldLocation(definition, 'hooks'),
  };
  yield* checkFatalHooks(hooks, kind === 'agent' ? 'Claude Code drops this agent.' : 'The hook never runs.');
  yield* checkHooks(project, hooks, plugin);
}

/** Reports a name that a built-in or an earlier definition has. Adds `definition` to `seenDefinitions` if it is new. */
function* checkNameCollision(definition: Definition, seenDefinitions: Map<string, Definition>): Findings {
  const { kind, name, file, plugin, frontMatter } = definition;
  const isAgent = kind === 'agent';
  const isInPlugin = plugin !== undefined;
  const isIncomplete = !frontMatter.fields.name || !frontMatter.fields.description;
  if (isAgent && !isInPlugin && isIncomplete) return;
  // Each subdirectory of a plugin's agents is a separate namespace.
  const namespace = isInPlugin && isAgent ? posix.dirname(file) : plugin;
  const key = JSON.stringify([namespace, isAgent, name]);
  const earlier = seenDefinitions.get(key);
  if (earlier) {
    const precedence = isInPlugin ? 'The command hides that skill.' : 'The skill hides this command.';
    const consequence = earlier.kind === kind ? 'Only one of them loads.' : precedence;
    const message = `${quoteExcerpt(name)} is also the name of ${earlier.file}. ${consequence}`;
    yield createFieldFinding(DEFINITION_RULES['name-duplicate'], definition, 'name', message);
  } else seenDefinitions.set(key, definition);
  if (!isInPlugin && (isAgent ? BUILT_IN_AGENTS : BUILT_IN_SKILLS).includes(name)) {
    const message = `This ${kind} replaces the built-in ${isAgent ? '' : '/'}${name}.`;
    yield createFieldFinding(DEFINITION_RULES['built-in-replaced'], definition, 'name', message);
  }
}

export function* checkDefinitions(
  project: DoctorContext,
  definitions: readonly Definition[],
  definitionIndex: DefinitionIndex,
  defaultAgents: readonly unknown[] = [],
): Findings {
  const seenDefinitions = new Map<string, Definition>();
  const agentsByFileName = indexMentionedFiles(definitions);
  function* checkDefinition(definition: Definition): Findings {
    const { kind, name } = definition;
    const syntaxFinding = checkFrontMatterSyntax(definition);
    if (syntaxFinding) return yield syntaxFinding;
    if (kind === 'agent' && isNonAgentDocument(definition)) return;
    const documentFinding = checkReferenceDocument(definition, agentsByFileName);
    if (documentFinding) return yield documentFinding;
    yield* checkFields(definition);
    if (kind === 'rule') return;
    if (kind === 'agent') yield* checkAgent(definition, definitionIndex, defaultAgents.includes(name));
    else yield* checkSkill(definition, definitionIndex);
    yield* checkNameCollision(definition, seenDefinitions);
    yield* checkFrontMatterHooks(project, definition);
    yield* checkDefinitionLinks(project, definition);
  }
  for (const definition of definitions) yield* catchCheckErrors(definition.file, checkDefinition(definition));
}
