import { main } from './main.ts';
import { normalizeArguments } from './package-runner.ts';

const CANCELLED_EXIT_CODE = 130;

/** Runs the command with the arguments of this process, and sets its exit code. `bin/` calls this. */
export async function runCli(): Promise<void> {
  // If stdin closes during a prompt, the prompt's promise never settles and Node exits with this code.
  process.exitCode = CANCELLED_EXIT_CODE;
  process.exitCode = await main(normalizeArguments(process.argv.slice(2)));
}
