import { createPythonScriptRunner, findPyprojectTable } from '../python-scripts.ts';

export const rye = createPythonScriptRunner({
  name: 'rye',
  program: 'rye',
  runSubcommand: 'run',
  findTable: (files, directory) => findPyprojectTable(files, directory, 'rye', 'scripts'),
});
