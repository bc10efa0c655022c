import { posix } from 'node:path';
import {
  MARKETPLACE_MANIFEST,
  MARKETPLACE_SCHEMA,
  validateMarketplaceEntry,
} from '../../clients/claude/plugin-schema.ts';
import { validateSchema } from '../../clients/claude/validation.ts';
import { getStringAt, getValueAt } from '../../formats/document.ts';
import { type DoctorContext, isMissingPath } from '../context.ts';
import { joinChildPath } from '../file-reader.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import { type LocatedValue, readJsonFile, reportValidationErrors, selectItems, selectValue } from '../json-file.ts';
import { defineError, defineRules } from '../rule.ts';

export const MARKETPLACE_RULES = defineRules({
  'marketplace-invalid': defineError(
    'A marketplace or one of its entries is malformed, and does not load.',
    'Give `name`, `owner.name` and `plugins`, each with a unique `name` and a `source`.',
    'Removes trailing commas.',
  ),
  'marketplace-source-missing': defineError(
    "A marketplace entry's `source` is not a directory inside the marketplace.",
    'Correct the path, which is relative to the directory that contains `.claude-plugin/`.',
  ),
});

const MARKETPLACE_REJECTED = 'Claude Code does not load the marketplace.';
const PLUGIN_SKIPPED = 'Claude Code skips this plugin.';

interface LocalPlugin {
  readonly directory: string;
  readonly entry: LocatedValue;
}

/** Returns the path of `source` relative to the marketplace. Without `./`, a source is local only under `pluginRoot`. */
function resolveLocalSource(source: string, pluginRoot: string | undefined): string | undefined {
  if (source === '.' || source.startsWith('./')) return source;
  return pluginRoot !== undefined && !source.includes(':') ? posix.join(pluginRoot, source) : undefined;
}

/** Checks a string `source` of `entry`. Returns the plugin's directory if the source is valid. */
function* checkSource(
  project: DoctorContext,
  marketplaceDirectory: string,
  entry: LocatedValue,
  pluginRoot: string | undefined,
): Findings<string | undefined> {
  const { value: source, getLocation } = selectValue(entry, ['source']);
  if (typeof source !== 'string') return undefined;
  const relativePath = resolveLocalSource(source, pluginRoot);
  const directory = posix.join(marketplaceDirectory, relativePath ?? '.').replace(/\/$/, '');
  if (!relativePath) {
    const message = `source must be a path that starts with "./", or an object. ${PLUGIN_SKIPPED}`;
    yield createFinding(MARKETPLACE_RULES['marketplace-invalid'], getLocation([]), message);
  } else if (posix.normalize(relativePath).startsWith('..')) {
    yield createFinding(
      MARKETPLACE_RULES['marketplace-source-missing'],
      getLocation([]),
      `${quoteExcerpt(source)} is outside the marketplace.`,
    );
  } else if (isMissingPath(project, directory)) {
    yield createFinding(
      MARKETPLACE_RULES['marketplace-source-missing'],
      getLocation([]),
      `${quoteExcerpt(source)} does not exist.`,
    );
  } else return directory;
  return undefined;
}

/** Checks the marketplace in `marketplaceDirectory`, and returns its local plugins. */
export function* checkMarketplace(project: DoctorContext, marketplaceDirectory: string): Findings<LocalPlugin[]> {
  const invalidRule = MARKETPLACE_RULES['marketplace-invalid'];
  const file = joinChildPath(marketplaceDirectory, MARKETPLACE_MANIFEST);
  const manifest = yield* readJsonFile(project, file, invalidRule, MARKETPLACE_REJECTED);
  if (!manifest) return [];
  yield* reportValidationErrors(
    invalidRule,
    manifest,
    validateSchema(manifest.value, MARKETPLACE_SCHEMA),
    MARKETPLACE_REJECTED,
  );
  const pluginRoot = getStringAt(manifest.value, ['metadata', 'pluginRoot']);
  const seenNames = new Set<unknown>();
  const localPlugins: LocalPlugin[] = [];
  for (const [index, entry] of selectItems(selectValue(manifest, ['plugins'])).entries()) {
    const entryErrors = validateMarketplaceEntry(entry.value, ['plugins', index]);
    yield* reportValidationErrors(invalidRule, manifest, entryErrors, PLUGIN_SKIPPED);
    const name = getValueAt(entry.value, ['name']);
    if (name && seenNames.has(name)) {
      const message = `An earlier entry is also named ${quoteExcerpt(name)}. ${PLUGIN_SKIPPED}`;
      yield createFinding(invalidRule, entry.getLocation(['name']), message);
    }
    seenNames.add(name);
    const directory = yield* checkSource(project, marketplaceDirectory, entry, pluginRoot);
    if (directory !== undefined) localPlugins.push({ directory, entry });
  }
  return localPlugins;
}
