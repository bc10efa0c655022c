import { joinPath } from '../../base/paths.ts';
import { getStringsAt, getValueAt } from '../../formats/document.ts';
import { memoizePerReader } from '../../repo/project-reader.ts';
import { parseSubcommandCall } from '../call-parsing.ts';
import type { Task, TaskRunner } from '../task-runner.ts';
import { readTaskTable } from '../task-table.ts';

const BUILT_IN_COMMANDS = ['bootstrap', 'bs', 'clean', 'exec', 'list', 'publish', 'version'];
/** A script is a string, or a table with one of these keys. */
const COMMAND_KEY_PATHS = [[], ['run'], ['exec'], ['steps']];

function toTask(script: unknown): Omit<Task, 'location'> {
  return {
    getLines: () => COMMAND_KEY_PATHS.flatMap((keyPath) => getStringsAt(script, keyPath)),
    dependencies: getStringsAt(script, ['steps']),
  };
}

export const melos: TaskRunner = {
  name: 'melos',
  programNames: ['melos'],
  taskNoun: 'script',
  stack: 'dart',
  providesEnvironment: true,
  searchesParentDirectories: true,
  readTasks: memoizePerReader((files, directory) => {
    const configFile = files.findFirst(directory, ['melos.yaml']);
    if (configFile) return readTaskTable(files.readYaml(configFile), ['scripts'], toTask);
    const pubspec = files.readYaml(joinPath(directory, 'pubspec.yaml'));
    if (getValueAt(pubspec?.value, ['melos']) === undefined) return undefined;
    return readTaskTable(pubspec, ['melos', 'scripts'], toTask);
  }),
  parseCall: (argv) => parseSubcommandCall(argv, { runSubcommands: ['run'], builtInCommands: BUILT_IN_COMMANDS }),
  formatCommand: (name) => `melos run ${name}`,
};
