import type { Definition } from '../doctor/definitions.ts';
import { listAliases, type Members } from './members.ts';

type MemberKind = 'agent' | 'skill';

/** Unambiguous references to an agent or a skill. Each pattern matches only the name. */
const REFERENCE_PATTERNS: readonly (readonly [MemberKind, RegExp])[] = [
  ['skill', /(?<=`\/)[\w:-]+(?=[` ])|(?<=`)[\w:-]+(?=` skill)/g],
  ['agent', /(?<=`)[\w-]+(?=`(?! skill))|(?<=@agent-|subagent_type["'`]?\s?[:=]\s?["']?)[\w-]+(?![\w:-])/g],
];
const PERMISSION_RULE_PATTERN = /\b(Agent|Task|Skill)\(([\w:, -]+)(?=\)|\*)/g;

export interface Renamer {
  /** Maps each packed agent's project name to its plugin name. */
  readonly agents: ReadonlyMap<string, string>;
  getPluginName(kind: MemberKind, getPluginName: string): string;
  /** Renames the members in `Agent(…)` and `Skill(…)` permission rules. */
  renameInRules(text: string): string;
  renameInText(text: string): string;
  /** Referenced members that exist in the project but are not packed. */
  readonly unpackedReferences: ReadonlySet<string>;
}

function mapNamesByKind(members: readonly Definition[], prefix: string): Record<MemberKind, Map<string, string>> {
  const names = { agent: new Map<string, string>(), skill: new Map<string, string>() };
  for (const member of members)
    for (const alias of listAliases(member))
      names[member.kind === 'agent' ? 'agent' : 'skill'].set(alias, prefix + member.name);
  return names;
}

export function createRenamer(plugin: string, { chosen, unchosen }: Members): Renamer {
  const [packed, unpacked] = [mapNamesByKind(chosen, `${plugin}:`), mapNamesByKind(unchosen, '')];
  const unpackedReferences = new Set<string>();
  function getPluginName(kind: MemberKind, projectName: string): string {
    if (unpacked[kind].has(projectName)) unpackedReferences.add(projectName);
    return packed[kind].get(projectName) ?? projectName;
  }
  const renameInRules = (text: string): string =>
    text.replace(PERMISSION_RULE_PATTERN, (_rule, tool: string, list: string) => {
      return `${tool}(${list.replace(/[\w:-]+/g, (projectName) => getPluginName(tool === 'Skill' ? 'skill' : 'agent', projectName))}`;
    });
  const renameInText = (text: string): string =>
    REFERENCE_PATTERNS.reduce(
      (edited, [kind, pattern]) => edited.replace(pattern, (projectName) => getPluginName(kind, projectName)),
      renameInRules(text),
    );
  return { agents: packed.agent, getPluginName, renameInRules, renameInText, unpackedReferences };
}
