import { posix } from 'node:path';
import { createLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { matchesAny } from '../../tools/common-options.ts';
import { listTools } from '../../tools/registry.ts';
import type { DefaultCommand, Ecosystem, ProjectDescriptor } from './ecosystem.ts';

const SITE_GENERATORS = listTools('docs').filter((tool) => tool.isSiteGenerator);
const GENERATOR_CONFIG_PATTERNS = SITE_GENERATORS.flatMap(({ configFiles = [] }) => configFiles).filter(
  (matcher) => matcher instanceof RegExp,
);

function describeSite(generatorName: string, commands: readonly DefaultCommand[]): ProjectDescriptor {
  return {
    packageManager: null,
    frameworks: [generatorName],
    type: 'docs',
    buildCapability: 'docs',
    getDefaultCommands: () => commands,
  };
}

/** Describes a Sphinx project, whose config is in the documentation `directory` instead of the repository root. */
function describeSphinxSite(files: ManifestReader, directory: string): ProjectDescriptor | undefined {
  const configFile = files.findFirst(directory, ['conf.py', 'source/conf.py']);
  if (!configFile) return undefined;
  const buildCommand = `sphinx-build ${posix.dirname(configFile)} ${directory}/_build`;
  return describeSite('sphinx', [['build', buildCommand, createLocation(configFile)]]);
}

export const docs: Ecosystem = {
  id: 'docs',
  name: 'Documentation',
  manifests: [...GENERATOR_CONFIG_PATTERNS, /^(docs?|source)$/],
  sources: /\.(mdx?|rst|adoc)$/,
  isFallback: true,
  describeProject(files, _dir, manifest) {
    const generator = SITE_GENERATORS.find(({ configFiles }) => matchesAny(configFiles, manifest));
    if (!generator) return describeSphinxSite(files, manifest);
    const { name, marker, defaultCommands = [] } = generator;
    // A generic file name such as config.toml identifies the generator only by its content.
    if (marker?.file === manifest && !files.searchFile(manifest, marker.pattern)) return undefined;
    return describeSite(
      name,
      defaultCommands.map(({ kind, run }) => [kind, run]),
    );
  },
};
