import picomatch from 'picomatch';
import { getStringAt } from '../../formats/document.ts';
import type { ProjectReader } from '../../repo/project-reader.ts';
import { expandDirectoryGlob } from '../../repo/walk.ts';
import { readManifestMemberGlobs, readPnpmMemberGlobs } from '../../tasks/node-workspace.ts';
import { listAncestorsToRoot } from './project-files.ts';

/** Matches a filter that selects by dependency graph, git history or exclusion, and so may select any member. */
const DYNAMIC_FILTER_PATTERN = /\.\.\.|[![{]/;

export interface WorkspacePackage {
  /** An absolute path, as `normalizePath` returns it. */
  readonly directory: string;
  readonly name: string | undefined;
}

/** Returns whether package managers skip a directory called `name` when they expand a workspace glob. */
function isSkippedByPackageManagers(name: string): boolean {
  return name === 'node_modules' || name.startsWith('.');
}

function readPackage(files: ProjectReader, directory: string): WorkspacePackage | undefined {
  const manifest = files.readJson(`${directory}/package.json`);
  return manifest && { directory, name: getStringAt(manifest.value, ['name']) };
}

/** Lists the declared members of the workspace that contains `directory`. Unlike detection, it omits none by name. */
export function listWorkspacePackages(files: ProjectReader, directory: string, root: string): WorkspacePackage[] {
  for (const workspaceRoot of listAncestorsToRoot(directory, root)) {
    const pnpmGlobs = readPnpmMemberGlobs(files, workspaceRoot);
    const globs = pnpmGlobs.length > 0 ? pnpmGlobs : readManifestMemberGlobs(files, workspaceRoot);
    const includeGlobs = globs.filter((glob) => !glob.startsWith('!'));
    if (includeGlobs.length === 0) continue;
    const members = new Set(
      includeGlobs.flatMap((glob) => expandDirectoryGlob(files, workspaceRoot, glob, isSkippedByPackageManagers)),
    );
    members.delete(workspaceRoot);
    return [...members].flatMap((member) => readPackage(files, member) ?? []);
  }
  return [];
}

/** Returns whether `filter` matches the package's name, its name without the scope, or the end of its path. */
function matchesFilter({ name = '', directory }: WorkspacePackage, filter: string): boolean {
  const pathSuffix = filter.replace(/^\.\/|\/$/g, '');
  // With `bash`, `*` also matches a slash.
  const isMatch = picomatch([filter, `**/${pathSuffix}`], { bash: true, dot: true });
  return isMatch(name) || isMatch(directory);
}

/** Returns the packages that `filters` may select. No filter selects all of them. */
export function selectPackages<Package extends WorkspacePackage>(
  packages: readonly Package[],
  filters: readonly string[],
): readonly Package[] {
  const maySelectAny = filters.length === 0 || filters.some((filter) => !filter || DYNAMIC_FILTER_PATTERN.test(filter));
  return maySelectAny ? packages : packages.filter((member) => filters.some((filter) => matchesFilter(member, filter)));
}
