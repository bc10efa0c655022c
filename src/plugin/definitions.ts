import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { IGNORED_IN_PLUGIN_AGENT } from '../clients/claude/agents.ts';
import { type FrontMatter, readFrontMatter } from '../clients/claude/front-matter.ts';
import { parseToolList } from '../clients/claude/tools.ts';
import type { Definition } from '../doctor/definitions.ts';
import { getSkillDescription } from '../doctor/listing.ts';
import { getStringAt } from '../formats/document.ts';
import { formatFrontMatter } from '../formats/front-matter.ts';
import { formatTruncatedList } from './format-list.ts';
import type { PackedHooks } from './hooks.ts';
import { createPathRewriter } from './markdown-paths.ts';
import { assertNoSecrets, PLUGIN_ROOT, type PluginBuilder, toPluginPath } from './plugin-builder.ts';
import type { Renamer } from './renamer.ts';

type Fields = Record<string, unknown>;

/** Claude Code expands no variable in a skill's supporting files, so this placeholder names the plugin root there. */
const PLUGIN_ROOT_PLACEHOLDER = '<plugin directory>';

/**
 * Returns the front matter with `changes` applied; an undefined value deletes the field. The other fields are copied as
 * text, because Claude Code accepts values that are not valid YAML and would not survive a round trip.
 */
function updateFrontMatter({ source, fields }: FrontMatter, changes: Fields): string {
  const pending = new Map(Object.entries(changes));
  const formatField = (key: string): string => {
    const value = pending.get(key);
    pending.set(key, undefined);
    if (value === undefined) return '';
    // Claude Code ends front matter at any `---`, even inside a value.
    const json = JSON.stringify(value);
    return json.includes('---')
      ? `${key}: ${json.replaceAll('---', '--\\u002d')}\n`
      : stringify({ [key]: value }, { lineWidth: 0 });
  };
  const fieldBlocks = source.split(/^(?=["']?[\w-]+["']?:)/m).map((block) => {
    const key = /^["']?([\w-]+)/.exec(block)?.[1] ?? '';
    return pending.has(key) ? formatField(key) : block;
  });
  const updatedSource = [...fieldBlocks, ...[...pending.keys()].map(formatField)].join('');
  return formatFrontMatter(fields, () => updatedSource).trimEnd();
}

function mapStrings(value: unknown, transform: (text: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, transform));
  return typeof value === 'string' ? transform(value) : value;
}

/** Returns the path in the plugin. Agents are flattened, because Claude Code adds subdirectories to an agent's name. */
function getPluginPath({ kind, file }: Definition): string {
  const [, directory, ...rest] = file.split('/');
  return `${directory}/${rest.join(kind === 'agent' ? '--' : '/')}`;
}

function reportDroppedFields({ warnings }: PluginBuilder, chosen: readonly Definition[]): void {
  for (const key of IGNORED_IN_PLUGIN_AGENT) {
    const agentNames = chosen.flatMap(({ kind, name, frontMatter }) =>
      kind === 'agent' && key in frontMatter.fields ? name : [],
    );
    if (agentNames.length > 0)
      warnings.add(`Plugin agents do not support ${key}, so it is removed from: ${formatTruncatedList(agentNames)}.`);
  }
}

/** Adds the `chosen` agents, skills and commands to the plugin, and rewrites the names and paths in them. */
export function packDefinitions(
  builder: PluginBuilder,
  chosen: readonly Definition[],
  renamer: Renamer,
  hooks: PackedHooks,
): void {
  const skillDirectories = new Set(chosen.flatMap(({ kind, file }) => (kind === 'skill' ? posix.dirname(file) : [])));
  const pluginPaths = new Map([
    ...[...skillDirectories].map((directory) => [directory, toPluginPath(directory)] as const),
    ...chosen.map((definition) => [definition.file, getPluginPath(definition)] as const),
  ]);
  const rewritePaths = createPathRewriter(builder, pluginPaths, hooks.relocate);
  const rewriteToPluginRoot = (text: string): string => rewritePaths(text, PLUGIN_ROOT);
  const rewriteSupportingFile = (text: string): string =>
    rewritePaths(renamer.renameInText(text), PLUGIN_ROOT_PLACEHOLDER);

  function getChangedFields({ kind, name, frontMatter }: Definition): Fields {
    const { fields } = frontMatter;
    const updated: Fields = { description: mapStrings(fields.description, renamer.renameInText) };
    for (const key of ['tools', 'disallowedTools', 'allowed-tools', 'disallowed-tools'])
      updated[key] = mapStrings(fields[key], (text) => rewriteToPluginRoot(renamer.renameInRules(text)));
    if (kind === 'agent') {
      if (fields.skills)
        updated.skills = parseToolList(fields.skills).map((skill) => renamer.getPluginName('skill', skill));
      for (const key of IGNORED_IN_PLUGIN_AGENT) updated[key] = undefined;
    } else {
      // A project falls back to the first line of the body, but strict plugin validation requires the field.
      if (!getStringAt(fields, ['description']))
        updated.description = getSkillDescription({ ...frontMatter, fields: {} }).trim() || name;
      updated.agent = mapStrings(fields.agent, (agent) => renamer.getPluginName('agent', agent));
      if (fields.hooks) updated.hooks = hooks.relocateHooks(fields.hooks);
    }
    return Object.fromEntries(Object.entries(updated).filter(([key, value]) => !isDeepStrictEqual(value, fields[key])));
  }

  for (const directory of skillDirectories) {
    for (const file of builder.listIncludedFiles(directory).filter((path) => path !== `${directory}/SKILL.md`))
      builder.addFile(file, file.endsWith('.md') ? rewriteSupportingFile : undefined);
  }
  for (const definition of chosen) {
    const { file } = definition;
    const text = builder.project.readText(file) ?? '';
    assertNoSecrets(file, text);
    const frontMatter = text.includes('\r\n') ? readFrontMatter(text.replaceAll('\r\n', '\n')) : definition.frontMatter;
    const frontMatterText =
      updateFrontMatter(frontMatter, getChangedFields({ ...definition, frontMatter })) +
      (frontMatter.isPresent ? '' : '\n\n');
    builder.files.set(getPluginPath(definition), {
      content: frontMatterText + rewriteToPluginRoot(renamer.renameInText(frontMatter.body)),
      source: file,
    });
  }
  reportDroppedFields(builder, chosen);
}
