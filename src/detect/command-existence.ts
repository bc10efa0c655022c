import type { GitVisibleFiles } from '../repo/git-visible-files.ts';
import { createManifestReader, type ManifestReader } from '../repo/manifest-reader.ts';
import type { MissingReference } from './command-resolution.ts';
import { resolveCommand } from './resolve-command.ts';

export type CommandExistence =
  { readonly status: 'exists' | 'unknown' } | ({ readonly status: 'missing' } & MissingReference);

/**
 * Creates a function that checks whether the scripts, targets, tasks, files and directories in a shell line exist.
 * The status is `unknown` if the line names none, or if a plugin or a pattern could define the name.
 */
export function createCommandChecker(repo: GitVisibleFiles): (line: string, directory: string) => CommandExistence {
  const reader = createManifestReader(repo);
  // Personal instructions may name a file that only a personal ignore rule hides.
  const mayExistLocally: ManifestReader['mayExistLocally'] = (path, isDirectory) =>
    reader.mayExistLocally(path, isDirectory) || repo.isIgnored(path, isDirectory);
  const files = { ...reader, mayExistLocally };
  return (line, directory) => {
    const { missing, allTasksExist } = resolveCommand(files, line, directory, { shallow: true });
    return missing ? { status: 'missing', ...missing } : { status: allTasksExist ? 'exists' : 'unknown' };
  };
}
