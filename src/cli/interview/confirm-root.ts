import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCK_PATH } from '../../base/project-paths.ts';
import { resolveRealPath } from '../../repo/working-tree.ts';
import { CancelledError, type Invocation } from '../command.ts';
import { promptConfirm, promptSelect } from './prompts.ts';

/**
 * Asks whether to create a missing `root`, or whether to set up the git root or the working directory. Returns the
 * selected root and the number of prompts that were shown.
 */
export async function confirmRoot(
  root: string,
  invocation: Invocation,
): Promise<{ root: string; promptCount: number }> {
  const [directoryArgument] = invocation.positionals;
  if (!existsSync(root)) {
    if (!(await promptConfirm(`${directoryArgument} doesn't exist. Create it?`))) throw new CancelledError();
    return { root, promptCount: 1 };
  }
  const workingDirectory = resolveRealPath('.');
  const isUnambiguous =
    directoryArgument !== undefined || workingDirectory === root || existsSync(join(root, LOCK_PATH));
  if (isUnambiguous) return { root, promptCount: 0 };
  const choices = [
    { value: root, hint: "the repository's root" },
    { value: workingDirectory, hint: 'only this directory' },
  ];
  return { root: await promptSelect('Which directory should be set up?', choices), promptCount: 1 };
}
