import { join, sep } from 'node:path';
import { InputError } from '../base/input-error.ts';
import {
  AGENTS_MD,
  CLAUDE_MD,
  DOT_CLAUDE_INSTRUCTIONS_PATH,
  MCP_FILE,
  RULES_DIRECTORY,
  SETTINGS_PATH,
} from '../base/project-paths.ts';
import { PLUGIN_MANIFEST } from '../clients/claude/plugin-schema.ts';
import { createDoctorContext } from '../doctor/context.ts';
import { getEntriesAt } from '../formats/document.ts';
import type { Plan } from '../plan/plan.ts';
import type { ConflictResolution } from '../plan/three-way.ts';
import { MARKDOWN_QUOTING } from '../render/markdown/quote.ts';
import { renderScaffoldTemplate } from '../render/scaffold-template.ts';
import { openWorkingTree } from '../repo/working-tree.ts';
import { packDefinitions } from './definitions.ts';
import { packHooks, readSettings } from './hooks.ts';
import {
  createPluginManifest,
  type Metadata,
  planMarketplaceEntry,
  type RequestedMetadata,
  validatePluginName,
} from './manifests.ts';
import { listNamesInPart, selectMembers } from './members.ts';
import { planPluginDirectory } from './output-directory.ts';
import { assertNoSecrets, createPluginBuilder, type PluginBuilder } from './plugin-builder.ts';
import { createRenamer } from './renamer.ts';
import type { PluginPart, Selection } from './selection.ts';
import { reportUnresolvedReferences } from './unresolved-references.ts';

export interface PackRequest extends RequestedMetadata {
  /** The project root. `out` is the marketplace directory. */
  readonly root: string;
  readonly out: string;
  readonly selection: Selection;
  /** Patterns in .gitignore syntax, for project files to exclude. */
  readonly exclude: readonly string[];
  readonly onConflict?: ConflictResolution;
}

/** The member names in each part of a plugin. */
type Contents = Readonly<Record<PluginPart, readonly string[]>>;

export interface PackResult {
  readonly plan: Plan;
  readonly marketplace: string;
  readonly contents: Contents;
}

function reportUnpackedConfiguration({ project, warnings }: PluginBuilder): void {
  const settings = getEntriesAt(readSettings(project, SETTINGS_PATH).value).map(([key]) => key);
  const otherKeys = settings.filter((key) => key !== 'hooks' && key !== '$schema');
  const unpacked = [
    ...[CLAUDE_MD, DOT_CLAUDE_INSTRUCTIONS_PATH, AGENTS_MD, RULES_DIRECTORY].filter(project.getStats),
    ...(otherKeys.length > 0 ? [`${otherKeys.join(', ')} in ${SETTINGS_PATH}`] : []),
  ];
  if (unpacked.length > 0)
    warnings.add(
      `A plugin cannot contain instructions, rules or permissions. These are not packed: ${unpacked.join('; ')}.`,
    );
  if (project.getStats(MCP_FILE)) warnings.add(`The servers in ${MCP_FILE} are not packed.`);
}

function addPluginContents(builder: PluginBuilder, { name, selection }: PackRequest): Contents {
  const members = selectMembers(builder, selection);
  const renamer = createRenamer(name, members);
  const hooks = packHooks(builder, selection, renamer.agents);
  packDefinitions(builder, members.chosen, renamer, hooks);
  if (builder.files.size === 0) {
    const reasons = [...builder.warnings].join(' ');
    throw new InputError(`nothing to pack: no agent, skill, command or hook was found or chosen. ${reasons}`.trim(), {
      file: builder.project.root,
    });
  }
  if (renamer.unpackedReferences.size > 0)
    builder.warnings.add(
      `Packed files refer to these members, which are not packed: ${[...renamer.unpackedReferences].sort().join(', ')}.`,
    );
  reportUnresolvedReferences(builder);
  reportUnpackedConfiguration(builder);
  const listNames = (part: PluginPart): string[] => listNamesInPart(members.chosen, part);
  return {
    agents: listNames('agents'),
    skills: listNames('skills'),
    commands: listNames('commands'),
    hooks: hooks.names,
  };
}

function renderReadme({ name, description }: Metadata, marketplace: string, contents: Contents): string {
  const formatMembers = (part: PluginPart, prefix: string): string =>
    contents[part].map((member) => MARKDOWN_QUOTING.quoteCode(prefix + member)).join(', ');
  return renderScaffoldTemplate('plugin-readme', {
    name,
    description: MARKDOWN_QUOTING.quoteSentence(description),
    install: MARKDOWN_QUOTING.quoteCode(`claude plugin install ${name}@${marketplace}`),
    agents: formatMembers('agents', `${name}:`),
    skills: formatMembers('skills', `/${name}:`),
    commands: formatMembers('commands', `/${name}:`),
    hooks: formatMembers('hooks', ''),
  });
}

/** Plans the changes to the marketplace directory. The project is only read. */
export function planPack(request: PackRequest): PackResult {
  const { name, root, out, onConflict } = request;
  const nameError = validatePluginName(name);
  if (nameError) throw new InputError(`--name: can't use "${name}". ${nameError}`);
  const workingTree = openWorkingTree(out);
  if ((workingTree.root + sep).startsWith(join(root, '.claude', sep)))
    throw new InputError('--out must be outside .claude, or the next pack would include this output');

  const builder = createPluginBuilder(createDoctorContext(root), request.exclude);
  const contents = addPluginContents(builder, request);
  const { text, metadata, isSameVersion } = createPluginManifest(workingTree, builder.project.repo, request);
  const { change, marketplace } = planMarketplaceEntry(workingTree, metadata);
  assertNoSecrets(PLUGIN_MANIFEST, text);
  builder.files.set(PLUGIN_MANIFEST, { content: text });
  builder.files.set('README.md', { content: renderReadme(metadata, marketplace, contents) });

  const directoryPlan = planPluginDirectory(workingTree, name, builder.files, PLUGIN_MANIFEST, onConflict);
  const warnings = [...builder.warnings, ...directoryPlan.warnings];
  if (directoryPlan.isChanged && isSameVersion)
    warnings.push(
      `The version is still ${metadata.version}, so installed copies won't update. Raise it with --version.`,
    );
  return { plan: { root: workingTree.root, files: [...directoryPlan.files, change], warnings }, marketplace, contents };
}
