import { posix } from 'node:path';
import { joinPath } from '../../base/paths.ts';
import { getEntriesAt, getValueAt } from '../../formats/document.ts';
import { createLocation, type LazySourceLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { isNonProjectDirectory } from '../../repo/walk.ts';
import { ANDROID_PLUGIN_PATTERN, GRADLE_PLUGIN_GOALS, SPOTLESS_PLUGIN_PATTERN } from '../../tools/ecosystems/gradle.ts';
import { detectFrameworks, type Ecosystem, type Framework, type OptionalCommand } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

/** Returns the location at which a build script applies a plugin whose id matches `pattern`. */
type PluginFinder = (pattern: RegExp) => LazySourceLocation | undefined;

const VERSION_CATALOG = 'gradle/libs.versions.toml';
const INIT_SCRIPT = 'gradle/init.gradle.kts';
const ANDROID_APP_PLUGIN_PATTERN = /android[.-]?application/i;
const MULTIPLATFORM_PLUGIN_PATTERN = /kotlin\W{1,3}multiplatform|kotlinMultiplatform/;
const PUBLISH_PLUGIN_PATTERN = /maven[.-]?publish/i;

const FRAMEWORKS: readonly Framework<RegExp>[] = [
  { id: 'android', marker: ANDROID_APP_PLUGIN_PATTERN, type: 'mobile' },
  { id: 'android', marker: ANDROID_PLUGIN_PATTERN },
  { id: 'spring', marker: /springframework\.boot|spring[.-]boot/, type: 'service' },
  { id: 'quarkus', marker: /io\.quarkus/, type: 'service' },
  { id: 'ktor', marker: /io\.ktor\.plugin|plugins\.ktor/, type: 'service' },
  { id: 'kotlin', marker: /jetbrains\.kotlin|kotlin\(|plugins\.kotlin|kotlin-android/ },
];

/** Lists the build scripts in `dir` and in its immediate subdirectories. */
function listBuildScripts(files: ManifestReader, dir: string): string[] {
  const isModuleName = (name: string): boolean => !isNonProjectDirectory(name) && name !== 'gradle' && name !== 'src';
  const modules = files.listEntries(dir).filter(({ name, isDirectory }) => isDirectory && isModuleName(name));
  const directories = [dir, ...modules.map(({ path }) => path)];
  return directories.flatMap((directory) => files.findFirst(directory, ['build.gradle.kts', 'build.gradle']) ?? []);
}

/**
 * Returns whether a module is an Android module. The root script alone may declare the plugin for a nested test module.
 */
function hasAndroidModule(files: ManifestReader, dir: string, scripts: readonly string[]): boolean {
  return scripts.some((script) => {
    const moduleDirectory = posix.dirname(script);
    if (files.hasPath(joinPath(moduleDirectory, 'src/main/AndroidManifest.xml'))) return true;
    return moduleDirectory !== dir && files.searchFile(script, ANDROID_PLUGIN_PATTERN);
  });
}

/** Creates a pattern that matches a plugin's catalog `alias` in a build script, unless `apply false` follows it. */
function createAliasPattern(alias: string): RegExp {
  return new RegExp(`plugins.${alias.replace(/[^\w]|_/g, '.')}\\)(?!.*false)`);
}

/** Creates a function that finds a plugin in `scripts`, by its id or by its alias in the version catalog. */
function createPluginFinder(files: ManifestReader, dir: string, scripts: readonly string[]): PluginFinder {
  const searchScripts: PluginFinder = (pattern) =>
    scripts.map((script) => files.searchFile(script, pattern)).find(Boolean);
  const catalogPlugins = getEntriesAt(files.readToml(joinPath(dir, VERSION_CATALOG))?.value, ['plugins']);
  const isAndroid = hasAndroidModule(files, dir, scripts);
  return (pattern) => {
    if (!isAndroid && (pattern === ANDROID_PLUGIN_PATTERN || pattern === ANDROID_APP_PLUGIN_PATTERN)) return undefined;
    const aliases = catalogPlugins.flatMap(([alias, declaration]) => listMatchingAliases(alias, declaration, pattern));
    return searchScripts(pattern) ?? aliases.map(createAliasPattern).map(searchScripts).find(Boolean);
  };
}

/** Lists the aliases in one catalog entry that match `pattern`. TOML parses a dotted alias as nested tables. */
function listMatchingAliases(alias: string, declaration: unknown, pattern: RegExp): string[] {
  const isPlugin = typeof declaration === 'string' || getValueAt(declaration, ['id']) !== undefined;
  if (isPlugin) return pattern.test(`${alias} = ${JSON.stringify(declaration)}`) ? [alias] : [];
  return getEntriesAt(declaration).flatMap(([key, nested]) => listMatchingAliases(`${alias}.${key}`, nested, pattern));
}

/**
 * Returns the evidence for Kotlin Multiplatform. If a convention plugin applies it, only the source layout shows it.
 */
function findMultiplatform(
  files: ManifestReader,
  scripts: readonly string[],
  findPlugin: PluginFinder,
): LazySourceLocation | undefined {
  const sharedScript = scripts.find((script) => files.hasPath(joinPath(posix.dirname(script), 'src/commonMain')));
  return findPlugin(MULTIPLATFORM_PLUGIN_PATTERN) ?? (sharedScript ? createLocation(sharedScript) : undefined);
}

function listPluginCommands(
  files: ManifestReader,
  dir: string,
  program: string,
  findPlugin: PluginFinder,
): OptionalCommand[] {
  return GRADLE_PLUGIN_GOALS.map(({ plugin, kind, goal, weight }) => {
    // A plugin that a convention plugin applies is absent from the build scripts but listed in the version catalog.
    const acceptsCatalogEntry = kind !== 'dev' && plugin !== ANDROID_PLUGIN_PATTERN;
    const location =
      findPlugin(plugin) ??
      (acceptsCatalogEntry ? files.searchFile(joinPath(dir, VERSION_CATALOG), plugin) : undefined);
    return location && [kind, `${program} ${goal}`, location, weight];
  });
}

export const gradle: Ecosystem = {
  id: 'gradle',
  name: 'Gradle',
  manifests: [/^build\.gradle(\.kts)?$/, /^settings\.gradle(\.kts)?$/],
  sources: /\.(java|kt|groovy|scala)$/,
  describeProject(files, dir) {
    const scripts = listBuildScripts(files, dir);
    const findPlugin = createPluginFinder(files, dir, scripts);
    const { frameworks, type } = detectFrameworks(FRAMEWORKS, findPlugin);
    const program = files.hasPath(joinPath(dir, 'gradlew')) ? './gradlew' : 'gradle';
    const spotlessLocation = files.searchFile(joinPath(dir, INIT_SCRIPT), SPOTLESS_PLUGIN_PATTERN);
    const multiplatformLocation = findMultiplatform(files, scripts, findPlugin);
    const androidLocation = multiplatformLocation ? undefined : findPlugin(ANDROID_PLUGIN_PATTERN);
    const jvmFrameworks = frameworks.includes('kotlin') ? frameworks : ['java', ...frameworks];
    const fallbackType = multiplatformLocation || androidLocation ? 'library' : undefined;
    const settingsFile = files.findFirst(dir, ['settings.gradle.kts', 'settings.gradle']);
    return {
      packageManager: 'gradle',
      frameworks: multiplatformLocation ? [...frameworks, 'kotlin-multiplatform'] : jvmFrameworks,
      type: findPlugin(PUBLISH_PLUGIN_PATTERN) ? 'library' : (type ?? fallbackType),
      hasModules: !!files.searchFile(settingsFile, /^[ \t]*include\b/m),
      ownsDirectory: (path, stack) => stack === 'gradle' || (stack === 'swift' && /ios/i.test(path)),
      addLauncher: (line) => line.replace(/^(gradle|gradlew)(?= )/, program),
      getDefaultCommands: () => [
        spotlessLocation && ['format', `${program} spotlessApply --init-script ${INIT_SCRIPT}`, spotlessLocation],
        ['build', `${program} ${androidLocation ? 'assembleDebug' : 'build'}`, androidLocation],
        // Multiplatform projects have no `test` task.
        ['test', `${program} ${multiplatformLocation ? 'allTests' : 'test'}`, multiplatformLocation],
        ...listPluginCommands(files, dir, program, findPlugin),
        ...listToolCommands(files, dir, 'gradle'),
      ],
    };
  },
};
