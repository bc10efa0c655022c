import { parseArguments } from '../../shell/arguments.ts';
import { appendArguments, type TaskRunner } from '../task-runner.ts';
import { packageScripts } from './package-scripts.ts';

/** `node --run SCRIPT`. It is approximated by `npm run`, which also runs the `pre` and `post` scripts. */
export const nodeRun: TaskRunner = {
  ...packageScripts,
  name: 'node-run',
  programNames: ['node'],
  parseCall(argv) {
    const args = parseArguments(argv.slice(1), ['--run'], true);
    const [name] = args.getValues(['--run']);
    if (!name) return undefined;
    return { names: [name], getDelegatedLines: () => [appendArguments('npm run', [name, '--', ...args.operands])] };
  },
};
