import * as v from 'valibot';
import { isRecord } from '../../base/is-record.ts';
import { getStringAt, type KeyPath } from '../../formats/document.ts';
import {
  ANY_LIST,
  ANY_OBJECT,
  createObjectSchema,
  createValidationError,
  STRING_LIST,
  type ValidationError,
  validateSchema,
} from './validation.ts';

export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE_MANIFEST = '.claude-plugin/marketplace.json';

export const COMPONENTS = [
  'agents',
  'skills',
  'commands',
  'hooks',
  'mcpServers',
  'outputStyles',
  'lspServers',
] as const;
export type Component = (typeof COMPONENTS)[number];

const PATHS_SCHEMA = v.union([v.string(), STRING_LIST]);
const PATHS_OR_INLINE_SCHEMA = v.union([v.string(), ANY_OBJECT, ANY_LIST]);
const AUTHOR_SCHEMA = createObjectSchema({ required: { name: v.string() } });

const MANIFEST_SCHEMA = createObjectSchema({
  required: { name: v.string() },
  optional: {
    version: v.string(),
    dependencies: ANY_LIST,
    agents: PATHS_SCHEMA,
    skills: PATHS_SCHEMA,
    outputStyles: PATHS_SCHEMA,
    commands: v.union([v.string(), STRING_LIST, ANY_OBJECT]),
    hooks: PATHS_OR_INLINE_SCHEMA,
    mcpServers: PATHS_OR_INLINE_SCHEMA,
    lspServers: PATHS_OR_INLINE_SCHEMA,
  },
});

/** A plugin loads without these fields, but fails `claude plugin validate --strict`. */
export const PLUGIN_METADATA_SCHEMA = createObjectSchema({
  required: { version: v.string(), description: v.string(), author: AUTHOR_SCHEMA },
  optional: { repository: v.string(), keywords: STRING_LIST },
});

export const MARKETPLACE_SCHEMA = createObjectSchema({
  required: { name: v.string(), owner: AUTHOR_SCHEMA, plugins: ANY_LIST },
  optional: { version: v.string() },
});

const MARKETPLACE_ENTRY_SCHEMA = createObjectSchema({
  required: { source: v.union([v.string(), createObjectSchema({ required: { source: v.string() } })]) },
  optional: { author: AUTHOR_SCHEMA },
});

/** Lists the values of the `component` field, which is one value or an array, each with its key path in `manifest`. */
export function listComponentValues(manifest: unknown, component: Component): { value: unknown; path: KeyPath }[] {
  const value = isRecord(manifest) ? manifest[component] : undefined;
  if (Array.isArray(value)) return value.map((item, index) => ({ value: item, path: [component, index] }));
  return value === undefined ? [] : [{ value, path: [component] }];
}

function validateComponentPath(value: unknown, component: Component): string | undefined {
  if (typeof value !== 'string' || /^https?:/.test(value)) return undefined;
  if (component === 'skills' && value === '.') return undefined;
  if (!value.startsWith('./')) return 'must start with "./"';
  return component === 'agents' && !value.endsWith('.md') ? 'must name a .md file, not a directory' : undefined;
}

/** Returns the errors for which Claude Code rejects a plugin whose `manifest` is at `basePath` in its file. */
export function validatePluginManifest(manifest: unknown, basePath: KeyPath = []): ValidationError[] {
  const name = getStringAt(manifest, ['name']);
  const isInvalidName = name === '' || name?.includes(' ');
  const pathErrors = COMPONENTS.flatMap((component) =>
    listComponentValues(manifest, component).flatMap(({ value, path }) => {
      const reason = validateComponentPath(value, component);
      return reason ? createValidationError([...basePath, ...path], reason) : [];
    }),
  );
  return [
    ...validateSchema(manifest, MANIFEST_SCHEMA, basePath),
    ...(isInvalidName ? [createValidationError([...basePath, 'name'], 'must be a name without spaces')] : []),
    ...pathErrors,
  ];
}

/** Returns the errors for which Claude Code skips `entry`, which is at `path` in a marketplace manifest. */
export function validateMarketplaceEntry(entry: unknown, path: KeyPath): ValidationError[] {
  const entryErrors = isRecord(entry) ? validateSchema(entry, MARKETPLACE_ENTRY_SCHEMA, path) : [];
  return [...validatePluginManifest(entry, path), ...entryErrors];
}
