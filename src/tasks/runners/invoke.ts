import { memoizePerReader } from '../../repo/project-reader.ts';
import { splitArguments } from '../call-parsing.ts';
import { extractCommands, listDefinitions } from '../source-definitions.ts';
import type { Task, TaskRunner } from '../task-runner.ts';

const INVOKE_IMPORT_PATTERN = /^(from|import) invoke\b/m;
const TASK_DECORATOR_PATTERN = /^@(?:invoke\.)?task\b/gm;
const RUN_CALL_PATTERN = /\brun\(([^,)]*)/g;

export const invoke: TaskRunner = {
  name: 'invoke',
  programNames: ['invoke', 'inv'],
  taskNoun: 'task',
  stack: 'python',
  weight: -4,
  readTasks: memoizePerReader((files, directory) => {
    const file = files.findFirst(directory, ['tasks.py']);
    if (!file || !files.searchFile(file, INVOKE_IMPORT_PATTERN)) return undefined;
    const tasks = new Map<string, Task>();
    for (const { body, location } of listDefinitions(files, file, TASK_DECORATOR_PATTERN)) {
      const name = /^def (\w+)/m.exec(body)?.[1]?.replaceAll('_', '-');
      if (name) tasks.set(name, { location, getLines: () => extractCommands(body, RUN_CALL_PATTERN) });
    }
    return { file, tasks, isIncomplete: true };
  }),
  parseCall: (argv) => ({ names: splitArguments(argv).operands.slice(0, 1) }),
  formatCommand: (name) => `invoke ${name}`,
};
