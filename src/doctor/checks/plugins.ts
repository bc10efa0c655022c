import { posix } from 'node:path';
import { isRecord } from '../../base/is-record.ts';
import { containsPath, joinPath } from '../../base/paths.ts';
import { MCP_FILE } from '../../base/project-paths.ts';
import {
  COMPONENTS,
  type Component,
  listComponentValues,
  PLUGIN_MANIFEST,
  PLUGIN_METADATA_SCHEMA,
  validatePluginManifest,
} from '../../clients/claude/plugin-schema.ts';
import { formatKeyPath, validateSchema } from '../../clients/claude/validation.ts';
import { getValueAt } from '../../formats/document.ts';
import { type DoctorContext, isMissingPath } from '../context.ts';
import { type Definition, readDefinition, readDefinitions, readSkills } from '../definitions.ts';
import { joinChildPath } from '../file-reader.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import { type LocatedValue, readJsonFile, reportValidationErrors, selectValue } from '../json-file.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { FRONT_MATTER_RULES } from './front-matter.ts';
import { checkFatalHooks, checkHooks, HOOK_RULES } from './hooks.ts';
import { checkMcpFile, checkServers } from './mcp.ts';

export const PLUGIN_RULES = defineRules({
  'plugin-invalid': defineError(
    "A plugin's manifest is malformed, and the plugin does not load.",
    'Correct it. Paths start with `./`, and `agents` lists `.md` files.',
    'Removes trailing commas.',
  ),
  'plugin-path-missing': defineError(
    "A plugin's manifest names a path that does not exist or is outside the plugin.",
    "Correct the path, which is relative to the plugin's directory.",
  ),
  'plugin-layout': defineError(
    'Components are inside `.claude-plugin/`, where they do not load.',
    "Move them up into the plugin's directory.",
  ),
  'plugin-metadata': defineWarning(
    "A plugin's manifest lacks a field that `claude plugin validate --strict` requires, or has one of the wrong type.",
    'Give `version`, `description` and `author: { "name": "…" }`.',
  ),
});

const PLUGIN_REJECTED = 'Claude Code does not load the plugin.';
const NO_HOOKS_RUN = 'None of its hooks runs.';

/** Matches an absolute path, a URL, or a path with a `..` segment. */
const EXTERNAL_PATH_PATTERN = /^(\/|https?:)|(^|\/)\.\.(\/|$)/;

interface PluginContext {
  readonly project: DoctorContext;
  readonly directory: string;
  /** The plugin's manifest, and the marketplace entries that refer to the plugin. */
  readonly manifests: readonly LocatedValue[];
}

function selectComponentValues({ manifests }: PluginContext, component: Component): LocatedValue[] {
  return manifests.flatMap((manifest) =>
    listComponentValues(manifest.value, component).map(({ path }) => selectValue(manifest, path)),
  );
}

/** Returns the project paths of `defaultPaths` and of the declared paths of `component` that are inside the plugin. */
function listComponentPaths(plugin: PluginContext, component: Component, ...defaultPaths: string[]): string[] {
  const declaredPaths = selectComponentValues(plugin, component).flatMap(({ value }) =>
    typeof value === 'string' ? value : [],
  );
  const internalPaths = [...defaultPaths, ...declaredPaths].filter((path) => !EXTERNAL_PATH_PATTERN.test(path));
  return [...new Set(internalPaths.map((path) => joinPath(plugin.directory, path)))];
}

function findPathError(
  { project, directory }: PluginContext,
  component: Component,
  relativePath: string,
): string | undefined {
  const path = posix.join(directory, relativePath);
  if (posix.normalize(relativePath).startsWith('..')) return 'is outside the plugin';
  if (isMissingPath(project, path)) return 'does not exist';
  return component === 'skills' && project.getStats(path)?.isFile()
    ? 'is a file, but skills takes directories'
    : undefined;
}

function* checkComponentPaths(plugin: PluginContext): Findings {
  for (const component of COMPONENTS) {
    for (const { value, getLocation } of selectComponentValues(plugin, component)) {
      const error = typeof value === 'string' && value.startsWith('./') && findPathError(plugin, component, value);
      if (error)
        yield createFinding(PLUGIN_RULES['plugin-path-missing'], getLocation([]), `${quoteExcerpt(value)} ${error}.`);
    }
  }
}

function* checkPluginLayout(plugin: PluginContext): Findings {
  const { project, directory } = plugin;
  const declaredPaths = COMPONENTS.flatMap((component) => listComponentPaths(plugin, component));
  for (const component of ['agents', 'skills', 'commands', 'hooks']) {
    const file = joinChildPath(directory, `.claude-plugin/${component}`);
    // Hook scripts may be in any directory, so only `hooks.json` counts as a misplaced hook component.
    const hasComponents = project.listNames(file).some((name) => component !== 'hooks' || name === 'hooks.json');
    const isDeclared = declaredPaths.some((path) => containsPath(file, path));
    if (!hasComponents || isDeclared || project.getStats(joinChildPath(directory, component))) continue;
    const message = `Claude Code does not look for ${component} inside .claude-plugin.`;
    yield createFinding(PLUGIN_RULES['plugin-layout'], { file, line: 1 }, message);
  }
}

function* checkPluginSettings({ project, directory }: PluginContext): Findings {
  const rule = FRONT_MATTER_RULES['field-ignored'];
  const file = joinChildPath(directory, 'settings.json');
  const settings = yield* readJsonFile(project, file, rule, 'Claude Code ignores the file.');
  if (!settings) return;
  for (const key of ['permissions', 'hooks', 'env'])
    if (getValueAt(settings.value, [key]))
      yield createFinding(rule, settings.getLocation([key]), `Claude Code ignores ${key} in a plugin's settings.`);
}

function selectInlineValues(plugin: PluginContext, component: Component): LocatedValue[] {
  return selectComponentValues(plugin, component).filter(({ value }) => isRecord(value));
}

function* checkPluginHooks(plugin: PluginContext): Findings {
  const { project, directory } = plugin;
  const hookMaps = selectInlineValues(plugin, 'hooks');
  for (const file of listComponentPaths(plugin, 'hooks', 'hooks/hooks.json')) {
    const document = yield* readJsonFile(project, file, HOOK_RULES['hook-invalid'], NO_HOOKS_RUN);
    if (!document) continue;
    if (getValueAt(document.value, ['hooks'])) hookMaps.push(selectValue(document, ['hooks']));
    else if (!getValueAt(document.value, ['modules']))
      yield createFinding(
        HOOK_RULES['hook-invalid'],
        document.getLocation([]),
        `The file has no "hooks" key. ${NO_HOOKS_RUN}`,
      );
  }
  for (const hooks of hookMaps) {
    yield* checkFatalHooks(hooks, PLUGIN_REJECTED);
    yield* checkHooks(project, hooks, directory);
  }
}

function* checkPluginServers(plugin: PluginContext): Findings {
  const { project, directory } = plugin;
  for (const file of listComponentPaths(plugin, 'mcpServers', MCP_FILE))
    if (file.endsWith('.json')) yield* checkMcpFile(project, file, directory);
  for (const servers of selectInlineValues(plugin, 'mcpServers')) yield* checkServers(project, servers, directory);
}

function readPluginDefinitions(plugin: PluginContext): Definition[] {
  const { project, directory } = plugin;
  const readMarkdownComponent = (kind: 'agent' | 'command'): Definition[] => {
    const component = `${kind}s` as const;
    // Declared agents or commands replace their default directory, whereas declared skills add to theirs.
    const defaultPaths = selectComponentValues(plugin, component).length > 0 ? [] : [component];
    return listComponentPaths(plugin, component, ...defaultPaths).flatMap((path) =>
      path.endsWith('.md')
        ? readDefinition(project, kind, path, posix.basename(path, '.md'), directory)
        : readDefinitions(project, kind, path, directory),
    );
  };
  const skills = listComponentPaths(plugin, 'skills', 'skills').flatMap((path) => readSkills(project, path, directory));
  const definitions = [...readMarkdownComponent('agent'), ...skills, ...readMarkdownComponent('command')];
  // A manifest may declare a file that is also in a default directory.
  return [...new Map(definitions.map((definition) => [definition.file, definition])).values()];
}

function* checkPluginManifest(manifest: LocatedValue): Findings {
  const errors = validatePluginManifest(manifest.value);
  if (errors.length > 0)
    return yield* reportValidationErrors(PLUGIN_RULES['plugin-invalid'], manifest, errors, PLUGIN_REJECTED);
  const invalidPaths = validateSchema(manifest.value, PLUGIN_METADATA_SCHEMA).map(({ path }) => path);
  if (!invalidPaths[0]) return;
  const message = `Missing or of the wrong type: ${invalidPaths.map(formatKeyPath).join(', ')}.`;
  yield createFinding(PLUGIN_RULES['plugin-metadata'], manifest.getLocation(invalidPaths[0]), message);
}

/** Checks the plugin in `directory`, and returns its definitions. */
export function* checkPlugin(
  project: DoctorContext,
  directory: string,
  marketplaceEntries: readonly LocatedValue[],
): Findings<Definition[]> {
  const manifestPath = joinChildPath(directory, PLUGIN_MANIFEST);
  const manifest = yield* readJsonFile(project, manifestPath, PLUGIN_RULES['plugin-invalid'], PLUGIN_REJECTED);
  if (manifest) yield* checkPluginManifest(manifest);
  const plugin = { project, directory, manifests: manifest ? [manifest, ...marketplaceEntries] : marketplaceEntries };
  yield* checkComponentPaths(plugin);
  yield* checkPluginLayout(plugin);
  yield* checkPluginSettings(plugin);
  yield* checkPluginHooks(plugin);
  yield* checkPluginServers(plugin);
  return readPluginDefinitions(plugin);
}
