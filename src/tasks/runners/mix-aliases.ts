import { getPositionAt } from '../../formats/document.ts';
import { createLocation, memoizePerReader } from '../../repo/project-reader.ts';
import { listDefinitions, listStringLiterals } from '../source-definitions.ts';
import type { Task, TaskList, TaskRunner } from '../task-runner.ts';

const ALIAS_LIST_PATTERN = /defp? aliases\b|aliases: \[/g;
/** Captures an alias name and its value, which is a list or a string. */
const ALIAS_PATTERN = /(?<![\w.])([\w.]+)"?:\s*(\[[^\]]*\]|"[^"]*")/g;
const FUNCTION_END_PATTERN = /^ {2}end/m;

const readAliases = memoizePerReader((files, directory): TaskList | undefined => {
  const file = files.findFirst(directory, ['mix.exs']);
  const aliasList = file && listDefinitions(files, file, ALIAS_LIST_PATTERN).at(-1);
  if (!file || !aliasList) return undefined;
  const tasks = new Map<string, Task>();
  const text = aliasList.body.split(FUNCTION_END_PATTERN)[0] ?? '';
  for (const match of text.matchAll(ALIAS_PATTERN)) {
    const [, name = '', value = ''] = match;
    tasks.set(name, {
      location: createLocation(file, aliasList.location.getLine() + getPositionAt(text, match.index).line - 1),
      getLines: () => listStringLiterals(value).map((step) => `mix ${step}`.replace('mix cmd ', '')),
    });
  }
  return { file, tasks, isIncomplete: true };
});

export const mixAliases: TaskRunner = {
  name: 'mix-aliases',
  programNames: ['mix'],
  taskNoun: 'task',
  stack: 'elixir',
  readTasks: readAliases,
  parseCall: ([, name, ...args]) => (name ? { names: [name], args, allowsUnknownTask: true } : undefined),
  formatCommand: (name) => `mix ${name}`,
};
