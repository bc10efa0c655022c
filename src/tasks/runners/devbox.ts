import { joinPath } from '../../base/paths.ts';
import { getStringsAt } from '../../formats/document.ts';
import { memoizePerReader } from '../../repo/project-reader.ts';
import { parseSubcommandCall } from '../call-parsing.ts';
import type { TaskRunner } from '../task-runner.ts';
import { readTaskTable } from '../task-table.ts';

/** Devbox scripts are never fully resolved, because `shell.init_hook` and plugin hooks run before each one. */
export const devbox: TaskRunner = {
  name: 'devbox',
  programNames: ['devbox'],
  taskNoun: 'script',
  providesEnvironment: true,
  searchesParentDirectories: true,
  readTasks: memoizePerReader((files, directory) =>
    readTaskTable(files.readJson(joinPath(directory, 'devbox.json')), ['shell', 'scripts'], (script) => ({
      getLines: () => getStringsAt(script),
    })),
  ),
  parseCall(argv) {
    const syntax = { runSubcommands: ['run'], directoryOptions: ['-c', '--config'] };
    const call = parseSubcommandCall(argv, syntax);
    // `devbox run` also starts any program, but a name with a colon can only be a script.
    return call && { ...call, allowsUnknownTask: !call.names.some((name) => name.includes(':')) };
  },
  formatCommand: (name) => `devbox run ${name}`,
};
