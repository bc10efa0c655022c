import { isRecord } from '../../base/is-record.ts';
import { joinPath } from '../../base/paths.ts';
import { getStringAt, getStringsAt, getValueAt } from '../../formats/document.ts';
import { createLocation, memoizePerReader, type ProjectReader } from '../../repo/project-reader.ts';
import { parseSubcommandCall } from '../call-parsing.ts';
import type { Task, TaskRunner } from '../task-runner.ts';
import { readTaskTable } from '../task-table.ts';

const CONFIG_FILES = [
  'mise.toml',
  '.mise.toml',
  '.config/mise.toml',
  'mise/config.toml',
  '.mise/config.toml',
  '.config/mise/config.toml',
];
const TASK_DIRECTORIES = ['mise-tasks', '.mise-tasks', '.mise/tasks', 'mise/tasks'];
const BUILT_IN_COMMANDS = ['install', 'i', 'use', 'exec', 'x', 'trust', 'tasks', 'ls', 'activate'];
const TEMPLATE_PATTERN = /\{\{.*?\}\}/g;

function toTask(task: unknown): Omit<Task, 'location'> {
  return {
    getLines: () => getStringsAt(task, isRecord(task) ? ['run'] : []).map((line) => line.replace(TEMPLATE_PATTERN, '')),
    dependencies: getStringsAt(task, ['depends']),
    dir: getStringAt(task, ['dir'])?.replace(TEMPLATE_PATTERN, '.'),
    isHidden: getValueAt(task, ['hide']) === true,
  };
}

/** Lists the tasks that are script files. Each is named after its file, without the extension. */
function listFileTasks(files: ProjectReader, directory: string): [string, Task][] {
  return TASK_DIRECTORIES.flatMap((taskDirectory) => files.listEntries(joinPath(directory, taskDirectory)))
    .filter(({ isDirectory }) => !isDirectory)
    .map(({ name, path }) => [
      name.replace(/\.\w+$/, ''),
      { location: createLocation(path), getLines: () => [files.readText(path) ?? ''] },
    ]);
}

export const mise: TaskRunner = {
  name: 'mise',
  programNames: ['mise'],
  taskNoun: 'task',
  searchesParentDirectories: true,
  readTasks: memoizePerReader((files, directory) => {
    const list = readTaskTable(files.readToml(files.findFirst(directory, CONFIG_FILES) ?? ''), ['tasks'], toTask);
    return list && { ...list, tasks: new Map([...list.tasks, ...listFileTasks(files, directory)]), isIncomplete: true };
  }),
  parseCall: (argv) => parseSubcommandCall(argv, { runSubcommands: ['run', 'r'], builtInCommands: BUILT_IN_COMMANDS }),
  formatCommand: (name) => `mise run ${name}`,
};
