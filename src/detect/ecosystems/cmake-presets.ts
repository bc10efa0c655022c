import { joinPath } from '../../base/paths.ts';
import { getListAt, getStringAt, getStringsAt, getValueAt } from '../../formats/document.ts';
import type { LazySourceLocation, Manifest, ManifestReader } from '../../repo/manifest-reader.ts';
import { quoteWord } from '../../shell/quote.ts';
import type { OptionalCommand } from './ecosystem.ts';

/**
 * Names of general-purpose presets, in order of preference. Other names usually denote a platform, compiler or CI job.
 */
const PRESET_NAME_PATTERNS = [
  /^default$/i,
  /^dev(elop(er|ment)?)?$/i,
  /^(ninja[-_])?debug$/i,
  /^(ninja[-_])?release$/i,
];

interface Preset {
  readonly name: string;
  /** The name of the configure preset that a build or test preset uses. */
  readonly configurePreset: string | undefined;
  readonly location: LazySourceLocation;
}

/** Lists `preset` and the presets that it inherits from, in order of precedence. `visited` stops a cycle. */
function listInheritanceChain(preset: unknown, presets: readonly unknown[], visited = new Set<unknown>()): unknown[] {
  if (visited.has(preset)) return [];
  visited.add(preset);
  const parents = getStringsAt(preset, ['inherits']).map((name) =>
    presets.find((other) => getStringAt(other, ['name']) === name),
  );
  return [preset, ...parents.flatMap((parent) => listInheritanceChain(parent, presets, visited))];
}

/** Lists the presets under `key` that are neither hidden nor conditional, and so are available on every machine. */
function listPortablePresets(manifest: Manifest, key: string): Preset[] {
  const presets = getListAt(manifest.value, [key]);
  return presets.flatMap((preset, index) => {
    const name = getStringAt(preset, ['name']);
    const chain = listInheritanceChain(preset, presets);
    const getInheritedValue = (field: string): unknown =>
      chain.map((entry) => getValueAt(entry, [field])).find(Boolean);
    if (!name || getValueAt(preset, ['hidden']) || getInheritedValue('condition')) return [];
    const configurePreset = getStringAt(getInheritedValue('configurePreset'), []);
    return [{ name, configurePreset, location: manifest.getLocation(key, index) }];
  });
}

/** Returns a preset that uses the configure preset `configureName`, preferring one with the same name. */
function findMatchingPreset(presets: readonly Preset[], configureName: string): Preset | undefined {
  const matches = presets.filter(({ configurePreset }) => configurePreset === configureName);
  return matches.find(({ name }) => name === configureName) ?? matches[0];
}

/**
 * Returns the commands of the first general-purpose configure preset that has a build preset and, if `hasTests`, a
 * test preset. Returns undefined if there is none.
 */
export function getPresetCommands(
  files: ManifestReader,
  dir: string,
  hasTests: boolean,
): OptionalCommand[] | undefined {
  const manifest = files.readJson(joinPath(dir, 'CMakePresets.json'));
  if (!manifest) return undefined;
  const configurePresets = listPortablePresets(manifest, 'configurePresets');
  const buildPresets = listPortablePresets(manifest, 'buildPresets');
  const testPresets = listPortablePresets(manifest, 'testPresets');
  const candidates = PRESET_NAME_PATTERNS.flatMap((pattern) =>
    configurePresets.filter(({ name }) => pattern.test(name)),
  );
  for (const { name } of candidates) {
    const build = findMatchingPreset(buildPresets, name);
    const test = findMatchingPreset(testPresets, name);
    if (!build || (hasTests && !test)) continue;
    return [
      ['build', `cmake --preset ${name} && cmake --build --preset ${quoteWord(build.name)}`, build.location],
      test && ['test', `ctest --preset ${quoteWord(test.name)}`, test.location],
    ];
  }
  return undefined;
}
