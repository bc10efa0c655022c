import { basename } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from '../clients/claude/plugin-schema.ts';
import { validateName } from '../clients/claude/validate-name.ts';
import { getStringAt, isRecord } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { parseToml } from '../formats/toml.ts';
import { openJsonDraft } from '../plan/json-draft.ts';
import { createFileChange, type FileChange } from '../plan/plan.ts';
import { toSingleLine } from '../render/markdown/quote.ts';
import type { GitVisibleFiles } from '../repo/git-visible-files.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

export interface Metadata {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly author: string;
}

export type RequestedMetadata = Pick<Metadata, 'name'> & Partial<Metadata>;

const FIRST_VERSION = '0.1.0';
const VERSION_PATTERN = /^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/;

const PACKAGE_MANIFESTS = [
  { file: 'package.json', parse: parseJson, keyPath: ['name'] },
  { file: 'pyproject.toml', parse: parseToml, keyPath: ['project', 'name'] },
  { file: 'Cargo.toml', parse: parseToml, keyPath: ['package', 'name'] },
  { file: 'composer.json', parse: parseJson, keyPath: ['name'] },
];

/** Returns the name in a package manifest. The directory name is only a fallback, because it differs between clones. */
function getProjectName(repo: GitVisibleFiles): string {
  for (const { file, parse, keyPath } of PACKAGE_MANIFESTS) {
    const text = repo.readText(file);
    const name = text && getStringAt(parse(text, file).value, keyPath);
    if (name) return name;
  }
  return basename(repo.root);
}

export function validatePluginName(name: string): string | undefined {
  const isReserved = /(^|-)(claude|anthropics?)(-|$)|^cc-plugin-/.test(name);
  return (
    validateName(name) ?? (isReserved ? "Claude Code reserves names like this for Anthropic's own plugins." : undefined)
  );
}

/** Creates the plugin manifest. Fields of an existing manifest are kept unless `requested` overrides them. */
export function createPluginManifest(
  workingTree: WorkingTree,
  repo: GitVisibleFiles,
  requested: RequestedMetadata,
): { text: string; metadata: Metadata; isSameVersion: boolean } {
  if (requested.version !== undefined && !VERSION_PATTERN.test(requested.version))
    throw new InputError(`--version: "${requested.version}" is not a version such as 1.2.0`);
  const file = `${requested.name}/${PLUGIN_MANIFEST}`;
  const draft = openJsonDraft(file, workingTree.readText(file), undefined);
  const manifest = draft.ensureObject([]);
  const resolveField = (value: string | undefined, ...keyPath: string[]): string | undefined =>
    toSingleLine(value ?? '') || getStringAt(manifest, keyPath);
  const author = resolveField(requested.author, 'author', 'name') ?? toSingleLine(getProjectName(repo));
  const metadata = {
    name: requested.name,
    version: resolveField(requested.version, 'version') ?? FIRST_VERSION,
    description: resolveField(requested.description, 'description') ?? `Claude Code extensions from ${author}`,
    author,
  };
  const isSameVersion = manifest.version === metadata.version;
  Object.assign(manifest, metadata, { author: { ...(isRecord(manifest.author) && manifest.author), name: author } });
  return { text: draft.serializeDraft().text ?? '', metadata, isSameVersion };
}

/** Plans the plugin's entry in the marketplace manifest, and keeps the other entries. */
export function planMarketplaceEntry(
  workingTree: WorkingTree,
  { name, description, author }: Metadata,
): { change: FileChange; marketplace: string } {
  const before = workingTree.readText(MARKETPLACE_MANIFEST);
  const draft = openJsonDraft(MARKETPLACE_MANIFEST, before, undefined);
  const manifest = draft.ensureObject([]);
  manifest.name ??= `${name}-marketplace`;
  if (!draft.getValue(['metadata', 'description'])) manifest.description ??= `Claude Code plugins from ${author}`;
  manifest.owner ??= { name: author };
  const plugins = draft.ensureList(['plugins']);
  const source = `./${name}`;
  const entry = plugins.filter(isRecord).find((other) => other.name === name);
  if (entry && `${entry.source}`.replace(/\/$/, '') !== source)
    throw new InputError(`lists another plugin as "${name}". Choose another --name.`, { file: MARKETPLACE_MANIFEST });
  if (entry) entry.description = description;
  else plugins.push({ name, source, description });
  return {
    change: createFileChange(MARKETPLACE_MANIFEST, before, draft.serializeDraft().text),
    marketplace: `${manifest.name}`,
  };
}
