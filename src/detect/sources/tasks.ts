import { getRelativePath, joinPath } from '../../base/paths.ts';
import { createLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { TASK_RUNNERS } from '../../tasks/registry.ts';
import type { Task, TaskRunner } from '../../tasks/task-runner.ts';
import type { CommandEvidence } from '../command-evidence.ts';
import { selectRelevantTasks } from '../task-names.ts';

const SCRIPT_DIRECTORIES = ['.', 'scripts', 'script', 'bin'];
const TEST_DIRECTORIES = ['test', 'tests'];
const TEST_SCRIPT_PATTERN = /^run([-_]?(all|tests?))*\.sh$/i;
/** Matches conventional names only, because a library's `bin` holds its product and `bin/rails` only starts a gem. */
const SCRIPT_NAME_PATTERN =
  /^(run[-_]?)?(tests?|lint|format|fmt|check|typecheck|build|setup|bootstrap|dev|server)(\.sh)?$/;
/** Matches a task description such as "Start the local API server". */
const SERVER_DESCRIPTION_PATTERN =
  /^(run|start|launch)(e?s)? (the |a )?((local|dev(elopment)?|back-?end|api|web|app) )*server\.?$/i;
/** Matches a positional parameter or a usage message outside a comment. */
const ARGUMENT_USE_PATTERN = /^[^#\n]*(\$1\b|\$\{1\b|[uU]sage:)/m;
/** Matches a task name that needs no shell quoting, or a subcommand of `cargo xtask`. */
const CALLABLE_NAME_PATTERN = /^(?!-)[\w:.@+-]+$|^xtask \w+$/;

function collectScriptFileEvidence(files: ManifestReader, dir: string): CommandEvidence[] {
  const listScripts = (directories: readonly string[], namePattern: RegExp): string[] =>
    directories
      .flatMap((directory) => files.listEntries(joinPath(dir, directory)))
      .filter(({ name, isDirectory }) => !isDirectory && namePattern.test(name))
      .map(({ path }) => path);
  const paths = [
    ...listScripts(SCRIPT_DIRECTORIES, SCRIPT_NAME_PATTERN),
    ...listScripts(TEST_DIRECTORIES, TEST_SCRIPT_PATTERN),
  ];
  return paths.map((path) => {
    const relativePath = getRelativePath(dir, path);
    return {
      run: relativePath.includes('/') ? relativePath : `./${relativePath}`,
      dir,
      sourceKind: 'script',
      location: createLocation(path),
      adjustments: [files.searchFile(path, ARGUMENT_USE_PATTERN) ? 'scriptFileWithArguments' : 'scriptFile'],
    };
  });
}

function collectRunnerEvidence(runner: TaskRunner, files: ManifestReader, dir: string): CommandEvidence[] {
  const list = runner.readTasks(files, dir);
  if (!list) return [];
  const getTask = (name: string): Task => list.tasks.get(name) as Task;
  const createEvidence = (name: string): CommandEvidence => ({
    run: runner.formatCommand(name, files, dir),
    dir,
    sourceKind: 'script',
    location: getTask(name).location,
    weight: runner.weight ?? 0,
  });
  const names = [...list.tasks.keys()].filter((name) => !getTask(name).isHidden && CALLABLE_NAME_PATTERN.test(name));
  const serverNames = names.filter((name) => SERVER_DESCRIPTION_PATTERN.test(getTask(name).description ?? ''));
  const evidence = [
    ...selectRelevantTasks(names, !runner.providesEnvironment).map(createEvidence),
    ...serverNames.map((name): CommandEvidence => ({ ...createEvidence(name), commandKind: 'dev' })),
  ];
  if (runner.runAllCommand) {
    evidence.push({
      run: runner.runAllCommand,
      dir,
      sourceKind: 'script',
      location: createLocation(list.file),
      adjustments: [runner.runsCommitHooks ? 'allHooksCommand' : 'allEnvironmentsCommand'],
    });
  }
  return evidence;
}

/** Collects the tasks and script files in `dir` whose name or description suggests a command kind. */
export function collectTaskEvidence(files: ManifestReader, dir: string): CommandEvidence[] {
  return [
    ...TASK_RUNNERS.flatMap((runner) => collectRunnerEvidence(runner, files, dir)),
    ...collectScriptFileEvidence(files, dir),
  ];
}
