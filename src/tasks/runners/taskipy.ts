import { createPythonScriptRunner, findPyprojectTable } from '../python-scripts.ts';

export const taskipy = createPythonScriptRunner({
  name: 'taskipy',
  program: 'task',
  builtInCommands: [],
  findTable: (files, directory) => findPyprojectTable(files, directory, 'taskipy', 'tasks'),
});
