import {
  LOCAL_SETTINGS_PATH,
  MCP_FILE,
  RULES_DIRECTORY,
  SETTINGS_PATH,
  SKILLS_DIRECTORY,
} from '../base/project-paths.ts';
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from '../clients/claude/plugin-schema.ts';
import { type AlwaysLoadedText, measureAlwaysLoadedText } from './always-loaded.ts';
import { checkConfig } from './checks/config.ts';
import { checkContextSize } from './checks/context-size.ts';
import { checkDefinitions } from './checks/definitions.ts';
import { catchCheckErrors, checkFileContents } from './checks/files.ts';
import { checkHookPrograms } from './checks/hook-programs.ts';
import { checkInstructions } from './checks/instructions.ts';
import { checkMarketplace } from './checks/marketplace.ts';
import { checkMcpFile } from './checks/mcp.ts';
import { checkMisplacedFiles } from './checks/misplaced-files.ts';
import { checkPlugin } from './checks/plugins.ts';
import { checkSettings } from './checks/settings.ts';
import { checkSharing } from './checks/sharing.ts';
import { checkSkillLayout, checkSkillListing } from './checks/skills.ts';
import { type DoctorConfig, readConfig } from './config.ts';
import { createDoctorContext, type DoctorContext } from './context.ts';
import { createDefinitionIndex } from './definition-index.ts';
import { readAllDefinitions, readDefinitions } from './definitions.ts';
import { joinChildPath } from './file-reader.ts';
import type { Finding, Findings } from './finding.ts';
import type { LocatedValue } from './json-file.ts';
import { RULES } from './rules.ts';
import { scanProject } from './scan.ts';

export interface Diagnosis {
  /** Sorted by file, then by line. */
  readonly findings: readonly Finding[];
  readonly alwaysLoaded: AlwaysLoadedText;
  readonly filesChecked: number;
}

/** Checks the marketplaces in `directories`. Returns each plugin directory with the entries that refer to it. */
function* findPlugins(project: DoctorContext, directories: readonly string[]): Findings<Map<string, LocatedValue[]>> {
  const plugins = new Map<string, LocatedValue[]>();
  for (const directory of directories)
    if (project.getStats(joinChildPath(directory, PLUGIN_MANIFEST))) plugins.set(directory, []);
  for (const marketplaceDirectory of directories) {
    const manifestPath = joinChildPath(marketplaceDirectory, MARKETPLACE_MANIFEST);
    const localPlugins = yield* catchCheckErrors(manifestPath, checkMarketplace(project, marketplaceDirectory));
    for (const { directory, entry } of localPlugins ?? [])
      plugins.set(directory, [...(plugins.get(directory) ?? []), entry]);
  }
  return plugins;
}

function* runChecks(
  project: DoctorContext,
  config: DoctorConfig,
  alwaysLoaded: AlwaysLoadedText,
  userDirectory: string,
): Findings {
  yield* checkConfig(config, Object.keys(RULES));
  const scan = scanProject(project);
  const projectDefinitions = readAllDefinitions(project, '.claude');
  const plugins = yield* findPlugins(project, scan.pluginDirectories);
  let definitions = [...projectDefinitions, ...readDefinitions(project, 'rule', RULES_DIRECTORY)];
  for (const [directory, entries] of plugins) {
    const manifestPath = joinChildPath(directory, PLUGIN_MANIFEST);
    const pluginDefinitions = yield* catchCheckErrors(manifestPath, checkPlugin(project, directory, entries));
    definitions = definitions.concat(pluginDefinitions ?? []);
  }
  const definitionIndex = createDefinitionIndex(definitions, userDirectory);
  const loadedFiles = new Set(definitions.map(({ file }) => file));

  yield* checkInstructions(project, scan);
  yield* checkContextSize(alwaysLoaded);
  const defaultAgents = [];
  for (const file of [SETTINGS_PATH, LOCAL_SETTINGS_PATH])
    defaultAgents.push(yield* catchCheckErrors(file, checkSettings(project, file, definitionIndex)));
  yield* checkDefinitions(project, definitions, definitionIndex, defaultAgents);
  const pluginSkillDirectories = [...plugins.keys()].map((plugin) => joinChildPath(plugin, 'skills'));
  for (const directory of [SKILLS_DIRECTORY, ...pluginSkillDirectories])
    yield* checkSkillLayout(project, directory, loadedFiles);
  yield* checkSkillListing(projectDefinitions);

  if (!plugins.has('.')) yield* catchCheckErrors(MCP_FILE, checkMcpFile(project, MCP_FILE, undefined));
  yield* checkHookPrograms(project);
  yield* checkMisplacedFiles(project);
  // These two run last, because they examine every file that the other checks have read.
  yield* checkSharing(project);
  yield* checkFileContents(project);
}

/** Returns a key that duplicates share. A file may be checked twice, as part of the project and of a plugin. */
function getDeduplicationKey({ rule, file, line, message, repair }: Finding): string {
  const isOncePerFile = rule === RULES['program-missing'].id;
  return JSON.stringify(isOncePerFile ? [rule, file, message] : [rule, file, line, message, repair]);
}

function compareLocations(left: Finding, right: Finding): number {
  if (left.file === right.file) return left.line - right.line;
  return left.file < right.file ? -1 : 1;
}

/**
 * Checks the Claude Code set-up in `root`. It reads files and queries git, but runs nothing from the repository.
 * `userDirectory` is searched only for agents and skills that the project refers to but does not define.
 */
export function diagnoseProject(root: string, userDirectory: string): Diagnosis {
  const project = createDoctorContext(root);
  const config = readConfig(project);
  const alwaysLoaded = measureAlwaysLoadedText(project);
  const findings = new Map<string, Finding>();
  for (const finding of runChecks(project, config, alwaysLoaded, userDirectory)) {
    const key = getDeduplicationKey(finding);
    if (!config.off.has(finding.rule) && !findings.has(key)) findings.set(key, finding);
  }
  return {
    findings: [...findings.values()].sort(compareLocations),
    alwaysLoaded,
    filesChecked: project.texts.size + project.unreadable.size,
  };
}
