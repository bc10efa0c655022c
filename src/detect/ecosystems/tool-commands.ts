import { joinPath } from '../../base/paths.ts';
import { createLocation, type LazySourceLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { type EcosystemId, listTools } from '../../tools/registry.ts';
import type { Tool } from '../../tools/tool.ts';
import { hasUserConfig } from '../managed-content.ts';
import type { DefaultCommand } from './ecosystem.ts';

/** Returns the location at which a project declares the package `name`. */
export type DependencyFinder = (name: string) => LazySourceLocation | undefined;

/** Returns the path of the first of the tool's `configFiles` that exists in `dir`. */
export function findConfigFile(files: ManifestReader, dir: string, { configFiles = [] }: Tool): string | undefined {
  return configFiles
    .map((matcher) => (typeof matcher === 'string' ? files.findFirst(dir, [matcher]) : files.findByName(dir, matcher)))
    .find(Boolean);
}

/** Returns whether `dir` has a config file for the tool, other than one that Plumbline generated. */
export function hasToolConfig(files: ManifestReader, dir: string, { configFiles = [] }: Tool): boolean {
  return configFiles.some((matcher) =>
    typeof matcher === 'string' ? files.hasPath(joinPath(dir, matcher)) : hasUserConfig(files, dir, matcher),
  );
}

/** Returns the location at which the project declares one of the tool's packages. */
export function findToolDependency(tool: Tool, findDependency: DependencyFinder): LazySourceLocation | undefined {
  return (tool.packages ?? [tool.name]).map((name) => findDependency(name)).find(Boolean);
}

/** Lists the default commands of each tool of `ecosystem` that has a config file, dependency or marker in `dir`. */
export function listToolCommands(
  files: ManifestReader,
  dir: string,
  ecosystem: EcosystemId,
  findDependency: DependencyFinder = () => undefined,
): DefaultCommand[] {
  return listTools(ecosystem).flatMap((tool) => {
    const { defaultCommands, marker } = tool;
    if (!defaultCommands) return [];
    const configFile = findConfigFile(files, dir, tool);
    const findMarker = (): LazySourceLocation | undefined =>
      marker && files.searchFile(joinPath(dir, marker.file), marker.pattern);
    const toolLocation = configFile
      ? createLocation(configFile)
      : (findToolDependency(tool, findDependency) ?? findMarker());
    return defaultCommands.flatMap(({ kind, run, weight, configPattern, requiredPath }): DefaultCommand[] => {
      if (requiredPath && !files.hasPath(joinPath(dir, requiredPath))) return [];
      const location = configPattern ? files.searchFile(configFile, configPattern) : toolLocation;
      return location ? [[kind, run, location, weight]] : [];
    });
  });
}
