import { joinPath } from '../../base/paths.ts';
import { getValueAt } from '../../formats/document.ts';
import type { ManifestReader } from '../../repo/manifest-reader.ts';
import { detectNodeManager } from '../../tasks/node-workspace.ts';
import { detectPythonManager } from '../../tasks/python-environment.ts';

const NODE_INSTALL_PATTERN = /^(npm|pnpm|yarn|bun) (?:install|i|ci|add)\b/;
/** Excludes Bun, which also serves as the runtime of projects that install with another manager. */
const NODE_SCRIPT_PATTERN = /^(npm|pnpm|yarn) (?:run|test|start|build|dev|lint)\b/;
const PYTHON_MANAGER_PATTERN = /^(uv|poetry|pdm|pipenv) (?:sync|install|add|run|lock)\b/;
const PIP_PROJECT_INSTALL_PATTERN = /^(pip)3? install (?:-e \.|\.)/;
const JVM_BUILD_TOOL_PATTERN = /^(?:\.\/)?(mvn|gradle)w? /;
/** Matches options that direct a command at something other than the current project. */
const OTHER_TARGET_OPTION_PATTERN = / (-g|--global|--prefix|--script|--with)\b/;
const PYTHON_LOCK_FILES = ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile'];
const JVM_MANIFESTS = {
  Maven: ['pom.xml'],
  Gradle: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
};

export interface PackageManagerUse {
  /** The package manager that the command calls. */
  readonly manager: string;
  /** Returns the manager of the same ecosystem that a lock file or a manifest in `directory` identifies. */
  findProjectManager(directory: string): string | undefined;
}

function findConfiguredNodeManager(files: ManifestReader, directory: string): string | undefined {
  if (!files.hasPath(joinPath(directory, 'package.json'))) return undefined;
  const { name, location } = detectNodeManager(files, directory);
  const isFromLockFile = !location.file.endsWith('package.json');
  return isFromLockFile || getValueAt(files.readJson(location.file)?.value, ['packageManager']) ? name : undefined;
}

function findConfiguredPythonManager(files: ManifestReader, directory: string): string | undefined {
  return files.findFirst(directory, PYTHON_LOCK_FILES) ? detectPythonManager(files, directory).name : undefined;
}

/** Returns the package manager that the shell line `run` applies to the project, if any. */
export function findPackageManagerUse(files: ManifestReader, run: string): PackageManagerUse | undefined {
  if (OTHER_TARGET_OPTION_PATTERN.test(run)) return undefined;
  const nodeManager = (NODE_INSTALL_PATTERN.exec(run) ?? NODE_SCRIPT_PATTERN.exec(run))?.[1];
  if (nodeManager)
    return { manager: nodeManager, findProjectManager: (directory) => findConfiguredNodeManager(files, directory) };
  const pythonManager = (PYTHON_MANAGER_PATTERN.exec(run) ?? PIP_PROJECT_INSTALL_PATTERN.exec(run))?.[1];
  if (pythonManager)
    return { manager: pythonManager, findProjectManager: (directory) => findConfiguredPythonManager(files, directory) };
  const jvmProgram = JVM_BUILD_TOOL_PATTERN.exec(run)?.[1];
  if (!jvmProgram) return undefined;
  const buildTool = jvmProgram === 'mvn' ? 'Maven' : 'Gradle';
  const candidates = [buildTool, 'Maven', 'Gradle'] as const;
  return {
    manager: buildTool,
    findProjectManager: (directory) => candidates.find((tool) => files.findFirst(directory, JVM_MANIFESTS[tool])),
  };
}
