import { joinPath } from '../../base/paths.ts';
import { createPythonScriptRunner } from '../python-scripts.ts';

export const pipenv = createPythonScriptRunner({
  name: 'pipenv',
  program: 'pipenv',
  runSubcommand: 'run',
  findTable: (files, directory) => ({ manifest: files.readToml(joinPath(directory, 'Pipfile')), keyPath: ['scripts'] }),
});
