import { joinPath } from '../../base/paths.ts';
import { getStringsAt } from '../../formats/document.ts';
import { memoizePerReader } from '../../repo/project-reader.ts';
import { parseSubcommandCall } from '../call-parsing.ts';
import { appendArguments, type Task, type TaskRunner, UNKNOWN_PROGRAM } from '../task-runner.ts';
import { readTaskTable } from '../task-table.ts';

/** These take precedence over a script of the same name. */
const BUILT_IN_COMMANDS = [
  'install',
  'i',
  'update',
  'u',
  'require',
  'remove',
  'validate',
  'audit',
  'exec',
  'global',
  'config',
  'dump-autoload',
  'status',
  'show',
];
const DIRECTORY_OPTIONS = ['-d', '--working-dir'];
const EVENT_SCRIPT_PATTERN = /^(pre|post)-|^auto-scripts$/;
const PHP_CALLBACK_PATTERN = /^[\w\\]+::\w+$/;

function formatScriptCommand(name: string): string {
  return BUILT_IN_COMMANDS.includes(name) ? `composer run ${name}` : `composer ${name}`;
}

function toShellLine(step: string): string {
  if (PHP_CALLBACK_PATTERN.test(step)) return UNKNOWN_PROGRAM;
  return step
    .replace(/^@putenv /, 'export ')
    .replace(/^@(php|composer) /, '$1 ')
    .replace(/^@(\S+)/, (_, name) => formatScriptCommand(name));
}

function toTask(script: unknown, name: string): Omit<Task, 'location'> {
  const steps = getStringsAt(script).filter((step) => !step.endsWith('::disableProcessTimeout'));
  return {
    getLines: () => steps.map(toShellLine),
    // Composer appends the arguments to every step.
    getLinesWithArguments: (args) => steps.map((step) => appendArguments(toShellLine(step), args)),
    isHidden: EVENT_SCRIPT_PATTERN.test(name),
    isFullyResolved: !steps.some((step) => PHP_CALLBACK_PATTERN.test(step)),
  };
}

export const composer: TaskRunner = {
  name: 'composer',
  programNames: ['composer'],
  taskNoun: 'script',
  stack: 'php',
  readTasks: memoizePerReader((files, directory) =>
    readTaskTable(files.readJson(joinPath(directory, 'composer.json')), ['scripts'], toTask),
  ),
  parseCall(argv) {
    const call = parseSubcommandCall(argv, {
      runSubcommands: ['run', 'run-script'],
      builtInCommands: BUILT_IN_COMMANDS,
      directoryOptions: DIRECTORY_OPTIONS,
    });
    // Composer also reads a directory option that follows the script name.
    const changesDirectory = call?.args?.some((argument) =>
      DIRECTORY_OPTIONS.some((name) => argument.startsWith(name)),
    );
    return call && changesDirectory ? { ...call, isFullyResolved: false } : call;
  },
  formatCommand: formatScriptCommand,
};
