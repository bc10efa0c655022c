import { AGENTS_MD, CLAUDE_MD } from '../base/project-paths.ts';
import { isVendorOrFixtureDirectory, isVendorOrOutputDirectory } from '../repo/walk.ts';
import type { DoctorContext } from './context.ts';

/** The locations of set-up files, excluding fixtures, vendored code and ignored directories. */
export interface ProjectScan {
  /** Lists every directory in which a documented command may run, examples and tests included. The root is first. */
  listDirectories(): readonly string[];
  /** The CLAUDE.md files below the root. */
  readonly nestedInstructions: readonly string[];
  /** The directories that contain an AGENTS.md. */
  readonly agentsDirectories: readonly string[];
  /** The root, and the directories that contain `.claude-plugin`. */
  readonly pluginDirectories: readonly string[];
}

/** These limits cover `packages/group/name/src` in a workspace of hundreds of packages, and bound a larger tree. */
const MAX_SCAN_DEPTH = 4;
const MAX_SCAN_DIRECTORIES = 2000;

const CONTENT_DIRECTORY_PATTERN = /^_*(tests?|skills|agents|commands)_*$/;

/** Returns whether set-up files in a directory called `name` are test data or examples, not the project's own. */
function isExcludedFromScan(name: string): boolean {
  return isVendorOrFixtureDirectory(name) || CONTENT_DIRECTORY_PATTERN.test(name);
}

export function scanProject(project: DoctorContext): ProjectScan {
  const queue = [{ directory: '.', depth: 0 }];
  const excludedDirectories: string[] = [];
  const nestedInstructions: string[] = [];
  const agentsDirectories: string[] = [];
  const pluginDirectories = ['.'];
  for (const { directory, depth } of queue) {
    for (const { name, path, isDirectory } of project.listVisibleEntries(directory)) {
      if (name === AGENTS_MD) agentsDirectories.push(directory);
      if (name === CLAUDE_MD && depth > 0) nestedInstructions.push(path);
      if (name === '.claude-plugin' && depth > 0) pluginDirectories.push(directory);
      const isAtLimit = depth === MAX_SCAN_DEPTH || queue.length === MAX_SCAN_DIRECTORIES;
      if (!isDirectory || isVendorOrOutputDirectory(name) || isAtLimit) continue;
      if (isExcludedFromScan(name)) excludedDirectories.push(path);
      else queue.push({ directory: path, depth: depth + 1 });
    }
  }
  const listSubdirectories = (directory: string): string[] =>
    project.listVisibleEntries(directory).flatMap(({ path, isDirectory }) => (isDirectory ? path : []));
  let directories: string[] | undefined;
  const listDirectories = (): string[] =>
    (directories ??= [
      ...queue.map(({ directory }) => directory),
      ...excludedDirectories.flatMap((directory) => [directory, ...listSubdirectories(directory)]),
    ]);
  return { listDirectories, nestedInstructions, agentsDirectories, pluginDirectories };
}
