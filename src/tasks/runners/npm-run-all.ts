import { splitArguments } from '../call-parsing.ts';
import type { TaskRunner } from '../task-runner.ts';
import { expandScriptPattern, packageScripts } from './package-scripts.ts';

export const npmRunAll: TaskRunner = {
  ...packageScripts,
  name: 'npm-run-all',
  programNames: ['npm-run-all', 'npm-run-all2', 'run-s', 'run-p'],
  parseCall(argv) {
    const patterns = splitArguments(argv, ['--max-parallel', '--npm-path']).operands;
    return {
      names: patterns,
      getDelegatedLines: (scriptNames) => patterns.flatMap((pattern) => expandScriptPattern(pattern, scriptNames)),
    };
  },
};
