import type { TaskRunner } from '../task-runner.ts';
import { expandScriptPattern, packageScripts } from './package-scripts.ts';

/** Matches an argument that is a command with arguments or a shorthand, rather than an option or its value. */
const COMMAND_PATTERN = /^\w+[ :]/;
/** Matches the shorthand `npm:lint`, and captures the script name or pattern. */
const SCRIPT_SHORTHAND_PATTERN = /^(?:npm|pnpm|yarn|bun):(.*)/;

export const concurrently: TaskRunner = {
  ...packageScripts,
  name: 'concurrently',
  programNames: ['concurrently', 'conc'],
  parseCall(argv) {
    const commands = argv.slice(1).filter((argument) => COMMAND_PATTERN.test(argument));
    const getScriptPattern = (command: string): string | undefined => SCRIPT_SHORTHAND_PATTERN.exec(command)?.[1];
    return {
      names: commands.map((command) => getScriptPattern(command) ?? command),
      getDelegatedLines: (scriptNames) =>
        commands.flatMap((command) => {
          const pattern = getScriptPattern(command);
          return pattern ? expandScriptPattern(pattern, scriptNames) : [command];
        }),
    };
  },
};
