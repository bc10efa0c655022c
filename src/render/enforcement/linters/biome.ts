import { getStringAt, getStringsAt, getValueAt } from '../../../formats/document.ts';
import { createIgnoreMatcher } from '../../../formats/ignore-rules.ts';
import { createJsonProgram } from '../hook-files.ts';
import { createListItems, type LinterExclusion, MANAGED_DIRECTORY, MANAGED_JSON_FILES } from './exclusion.ts';
import type { RootTools } from './root-tools.ts';

const PACKAGE_NAME = '@biomejs/biome';
const SCHEMA_VERSION_PATTERN = /schemas\/(\d+)\./;
const CONFIG_FILE_PATTERN = /^\.?biome\.jsonc?$/;

/** Returns whether the project uses Biome 1. Versions 1 and 2 reject each other's config keys. */
function isVersionOne(tools: RootTools, config: unknown): boolean {
  const major =
    tools.getMajorVersion(PACKAGE_NAME) ?? SCHEMA_VERSION_PATTERN.exec(getStringAt(config, ['$schema']) ?? '')?.[1];
  if (major !== undefined) return Number(major) === 1;
  return [['organizeImports'], ['files', 'ignore'], ['files', 'include']].some((keyPath) =>
    getValueAt(config, keyPath),
  );
}

/** Returns whether the Biome 1 `config` already excludes the generated files. Biome 1 matches a glob at any depth. */
function excludesManagedFiles(config: unknown, managedPath: string): boolean {
  const listGlobs = (key: string): string[] =>
    getStringsAt(config, ['files', key]).map((glob) => glob.replace(/^\.\//, ''));
  if (MANAGED_JSON_FILES.every(createIgnoreMatcher(listGlobs('ignore')))) return true;
  // An extended config may include more files.
  const extendsNoOtherConfig = getStringsAt(config, ['extends']).every((path) => path === `./${managedPath}`);
  const includedGlobs = listGlobs('include').map((glob) => `**/${glob}`);
  return (
    extendsNoOtherConfig && includedGlobs.length > 0 && !MANAGED_JSON_FILES.some(createIgnoreMatcher(includedGlobs))
  );
}

function usesBiome(tools: RootTools): boolean {
  return !!(tools.getVersionRange(PACKAGE_NAME) || tools.findFile(CONFIG_FILE_PATTERN)) || tools.usesTool('biome');
}

export function getBiomeExclusion(tools: RootTools): LinterExclusion {
  if (!usesBiome(tools)) return {};
  const path = tools.findFile(CONFIG_FILE_PATTERN) ?? 'biome.json';
  const config = tools.readJson(path);
  const managedPath = `${MANAGED_DIRECTORY}/biome.json`;
  const disabled = { enabled: false };
  if (!isVersionOne(tools, config)) {
    return {
      files: [createJsonProgram(managedPath, { root: false, formatter: disabled, linter: disabled, assist: disabled })],
    };
  }
  if (excludesManagedFiles(config, managedPath)) return {};
  // Biome 1 reads no nested config. It cannot ignore the root config, which the added item may leave unformatted.
  const managedConfig = {
    files: { ignore: [MANAGED_DIRECTORY] },
    overrides: [{ include: [path, managedPath], formatter: disabled }],
  };
  return {
    files: [
      createJsonProgram(managedPath, managedConfig),
      createListItems(path, 'Biome', ['extends'], [`./${managedPath}`]),
    ],
  };
}
