import { createPythonScriptRunner, findPyprojectTable } from '../python-scripts.ts';

export const poe = createPythonScriptRunner({
  name: 'poe',
  program: 'poe',
  builtInCommands: [],
  findTable: (files, directory) => findPyprojectTable(files, directory, 'poe', 'tasks'),
});
