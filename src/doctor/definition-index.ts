import { memoize } from '../base/memoize.ts';
import { BUILT_IN_AGENTS } from '../clients/claude/agents.ts';
import { createDoctorContext } from './context.ts';
import { type Definition, readAllDefinitions } from './definitions.ts';
import { formatSuggestion } from './suggestions.ts';

type IndexedKind = 'agent' | 'skill';
type DefinitionsByName = Record<IndexedKind, Map<string, Definition>>;

export interface DefinitionIndex {
  /** Resolves `name` in the project and its plugins, and then in the user directory. */
  findDefinition(kind: IndexedKind, name: string): Definition | undefined;
  /** Returns a "Did you mean" sentence for the unknown `name`, or an empty string. */
  formatNameSuggestion(kind: IndexedKind, name: string): string;
}

/** Each search compares a name with every definition, so a constant limit keeps the total cost linear. */
const MAX_SUGGESTION_SEARCHES = 100;

/** Indexes `definitions` by name, giving earlier ones precedence. A command is indexed as a skill. */
function indexByName(definitions: readonly Definition[]): DefinitionsByName {
  const byName: DefinitionsByName = { agent: new Map(), skill: new Map() };
  for (const definition of definitions.toReversed()) {
    const { kind, name, frontMatter } = definition;
    if (kind === 'rule') continue;
    const indexedKind = kind === 'agent' ? 'agent' : 'skill';
    if (typeof frontMatter.fields.name === 'string') byName[indexedKind].set(frontMatter.fields.name, definition);
    byName[indexedKind].set(name, definition);
  }
  return byName;
}

/** Returns a memoized `formatSuggestion` that searches `candidates` for at most `MAX_SUGGESTION_SEARCHES` names. */
function createSuggester(candidates: readonly string[]): (name: string) => string {
  let searchCount = 0;
  return memoize((name: string) => (searchCount++ < MAX_SUGGESTION_SEARCHES ? formatSuggestion(name, candidates) : ''));
}

export function createDefinitionIndex(definitions: readonly Definition[], userDirectory: string): DefinitionIndex {
  const projectDefinitions = indexByName(definitions);
  const suggesters = {
    agent: createSuggester([...projectDefinitions.agent.keys(), ...BUILT_IN_AGENTS]),
    skill: createSuggester([...projectDefinitions.skill.keys()]),
  };
  let userDefinitions: DefinitionsByName | undefined;
  return {
    findDefinition(kind, name): Definition | undefined {
      if (projectDefinitions[kind].has(name)) return projectDefinitions[kind].get(name);
      userDefinitions ??= indexByName(readAllDefinitions(createDoctorContext(userDirectory), '.'));
      return userDefinitions[kind].get(name);
    },
    formatNameSuggestion: (kind, name) => suggesters[kind](name),
  };
}
