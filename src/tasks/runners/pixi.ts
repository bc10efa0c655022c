import { joinPath } from '../../base/paths.ts';
import { createPythonScriptRunner, findPyprojectTable } from '../python-scripts.ts';

export const pixi = createPythonScriptRunner({
  name: 'pixi',
  program: 'pixi',
  runSubcommand: 'run',
  findTable(files, directory) {
    const manifest = files.readToml(joinPath(directory, 'pixi.toml'));
    return manifest ? { manifest, keyPath: ['tasks'] } : findPyprojectTable(files, directory, 'pixi', 'tasks');
  },
});
