import { joinPath } from '../../base/paths.ts';
import { getEntriesAt, getStringsAt } from '../../formats/document.ts';
import { memoizePerReader } from '../../repo/project-reader.ts';
import { parseSubcommandCall } from '../call-parsing.ts';
import { findPyprojectTable } from '../python-scripts.ts';
import type { Task, TaskList, TaskRunner } from '../task-runner.ts';

const PLACEHOLDER_PATTERN = /\{[^{}]*\}/g;

const readScripts = memoizePerReader((files, directory): TaskList | undefined => {
  const hatchToml = files.readToml(joinPath(directory, 'hatch.toml'));
  const { manifest, keyPath } = hatchToml
    ? { manifest: hatchToml, keyPath: ['envs'] }
    : findPyprojectTable(files, directory, 'hatch', 'envs');
  if (!manifest) return undefined;
  const tasks = new Map<string, Task>();
  for (const [environment, settings] of getEntriesAt(manifest.value, keyPath)) {
    const prefix = environment === 'default' ? '' : `${environment}:`;
    const scripts = new Map(getEntriesAt(settings, ['scripts']));
    for (const [name, script] of scripts) {
      const toShellLine = (step: string): string => {
        // A leading `- ` tells Hatch to ignore the exit status.
        const line = step.replace(/^- /, '');
        const [program = ''] = line.split(' ');
        const callsOtherScript = program !== name && scripts.has(program);
        return (callsOtherScript ? `hatch run ${prefix}${line}` : line).replace(PLACEHOLDER_PATTERN, '');
      };
      tasks.set(prefix + name, {
        location: manifest.getLocation(...keyPath, environment, 'scripts', name),
        getLines: () => getStringsAt(script).map(toShellLine),
        isHidden: environment.startsWith('hatch-') || name.startsWith('_') || script === '',
      });
    }
  }
  return { file: manifest.file, tasks, isIncomplete: true };
});

export const hatch: TaskRunner = {
  name: 'hatch',
  programNames: ['hatch'],
  taskNoun: 'script',
  stack: 'python',
  providesEnvironment: true,
  argumentSeparator: '',
  readTasks: readScripts,
  parseCall(argv) {
    // An argument such as `+py=3.12` selects matrix variables.
    const argvWithoutMatrix = argv.filter((argument) => !argument.startsWith('+'));
    return parseSubcommandCall(argvWithoutMatrix, { runSubcommands: ['run'], runsPrograms: true });
  },
  formatCommand: (name) => `hatch run ${name}`,
};
