import { memoizePerReader } from '../repo/project-reader.ts';
import { splitArguments } from './call-parsing.ts';
import { listDefinitions } from './source-definitions.ts';
import { type Task, type TaskRunner, UNKNOWN_PROGRAM } from './task-runner.ts';

/** Captures the name in `task("name"`, `registerTask("name"`, `exports.name` and `export const name`. */
const TASK_NAME_PATTERN = /(?:[tT]ask\(\s*["']|^exports\.|^export (?:const|function) )([\w:-]+)/gm;

/** Creates a runner whose tasks are functions in `<program>file.js`. Only their names can be read. */
export function createJavaScriptRunner(program: string): TaskRunner {
  return {
    name: program,
    programNames: [program],
    taskNoun: 'task',
    stack: 'node',
    weight: -10,
    readTasks: memoizePerReader((files, directory) => {
      const file = files.findByName(directory, new RegExp(`^${program}file\\.`, 'i'));
      if (!file) return undefined;
      const tasks = new Map<string, Task>();
      for (const { match, location } of listDefinitions(files, file, TASK_NAME_PATTERN)) {
        tasks.set(match[1] as string, { location, getLines: () => [UNKNOWN_PROGRAM] });
      }
      return { file, tasks, isIncomplete: true, defaultTasks: ['default'] };
    }),
    parseCall: (argv) => ({ names: splitArguments(argv).operands }),
    formatCommand: (name) => `${program} ${name}`,
  };
}
