import type { DirectoryEntry } from '../../repo/git-visible-files.ts';
import { createLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { make } from '../../tasks/runners/make.ts';
import { type DefaultCommand, type Ecosystem, listWorkflowFiles } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

const SCRIPT_DIRECTORIES = ['.', 'bin', 'lib', 'src', 'scripts'];
/** Matches a recipe line that redirects its output to the rule's target. */
const TARGET_REDIRECT_PATTERN = /> ?"?\$@/;

/**
 * Returns `make` as the build command if the default goal generates a file, such as a script concatenated from parts.
 */
function getBuildCommand(files: ManifestReader, dir: string): DefaultCommand | undefined {
  const makefile = make.readTasks(files, dir);
  const [goal = ''] = makefile?.defaultTasks ?? [];
  const rules = [goal, ...(makefile?.tasks.get(goal)?.dependencies ?? [])].map((name) => makefile?.tasks.get(name));
  const generatingRule = rules.find((rule) => rule?.getLines().some((line) => TARGET_REDIRECT_PATTERN.test(line)));
  return generatingRule && ['build', 'make', generatingRule.location];
}

function getBatsCommand(files: ManifestReader): DefaultCommand | undefined {
  for (const directory of ['test', 'tests']) {
    const testFile = files.findByName(directory, /\.bats$/);
    if (testFile) return ['test', `bats ${directory}`, createLocation(testFile)];
  }
  return undefined;
}

/** Returns a ShellCheck command for the project's scripts if it has a ShellCheck config or uses a ShellCheck action. */
function getShellCheckCommand(files: ManifestReader, dir: string): DefaultCommand | undefined {
  const globs = SCRIPT_DIRECTORIES.filter((directory) => files.findByName(directory, /\.sh$/)).map(
    (directory) => `${directory}/*.sh`,
  );
  const configFile = files.findFirst(dir, ['.shellcheckrc']);
  const location = configFile
    ? createLocation(configFile)
    : listWorkflowFiles(files)
        .map((path) => files.searchFile(path, /uses:.*shellcheck/))
        .find(Boolean);
  return location && globs.length > 0 ? ['lint', `shellcheck ${globs.join(' ')}`, location] : undefined;
}

export const shell: Ecosystem = {
  id: 'shell',
  name: 'Shell',
  manifests: [/\.(ba|z)?sh$/, /^(bin|libexec)$/, /^Makefile$/],
  sources: /\.((ba|z)?sh|bats)$|(^|\/)(bin|libexec)\/[^./]+$/,
  isFallback: true,
  describeProject(files, dir, manifest) {
    const isExtensionlessScript = ({ name, path }: DirectoryEntry): boolean =>
      /^[a-z-]+$/.test(name) && !!files.searchFile(path, /^#!.*sh\b/);
    if (manifest === 'Makefile' && !files.listEntries(dir).some(isExtensionlessScript)) return undefined;
    return {
      packageManager: null,
      type: 'cli',
      isTestFile: (path) => /test|spec/i.test(path),
      getDefaultCommands: () => [
        getBuildCommand(files, dir),
        getBatsCommand(files),
        getShellCheckCommand(files, dir),
        ...listToolCommands(files, dir, 'shell'),
      ],
    };
  },
};
