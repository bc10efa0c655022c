import { createPythonScriptRunner, findPyprojectTable } from '../python-scripts.ts';

export const pdm = createPythonScriptRunner({
  name: 'pdm',
  program: 'pdm',
  runSubcommand: 'run',
  builtInCommands: ['install', 'sync', 'build', 'add'],
  findTable: (files, directory) => findPyprojectTable(files, directory, 'pdm', 'scripts'),
});
