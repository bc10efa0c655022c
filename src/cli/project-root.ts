import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { recoverInterruptedRun, wasInterrupted } from '../apply/apply.ts';
import { InputError } from '../base/input-error.ts';
import { listAncestors } from '../base/paths.ts';
import { LOCK_PATH } from '../base/project-paths.ts';
import { getUserDirectory } from '../clients/claude/user-directory.ts';
import { findGitRoot } from '../repo/git.ts';
import { resolveRealPath } from '../repo/working-tree.ts';
import { quotePath } from '../shell/path-argument.ts';
import type { Invocation } from './command.ts';
import { printError } from './output/terminal.ts';
import { getPlumblineCommand, toShortestPath } from './package-runner.ts';

export function getUserClaudeDirectory(): string {
  return resolveRealPath(getUserDirectory());
}

/** Returns whether Claude Code would load a set-up in `directory` as user-level configuration. */
function isUserLevelDirectory(directory: string): boolean {
  const claudeDirectory = getUserClaudeDirectory();
  const isHome = directory === resolveRealPath(homedir());
  const isParentOfClaudeDirectory = join(directory, '.claude') === claudeDirectory;
  const isInClaudeDirectory = `${directory}${sep}`.startsWith(claudeDirectory + sep);
  return isHome || isParentOfClaudeDirectory || isInClaudeDirectory;
}

/** Returns the nearest ancestor of `directory` that has a lock file or is the git root, else `directory` itself. */
function findEnclosingRoot(directory: string): string {
  const gitRoot = findGitRoot(directory);
  // A home directory that is a git repository is not the project root of the directories below it.
  const projectGitRoot = gitRoot && !isUserLevelDirectory(gitRoot) ? gitRoot : undefined;
  const isRoot = (ancestor: string): boolean => ancestor === projectGitRoot || existsSync(join(ancestor, LOCK_PATH));
  return listAncestors(directory, dirname).find(isRoot) ?? directory;
}

/** Returns the real path of `directory`, or of the project that contains the working directory if it is undefined. */
export function findProjectRoot(directory: string | undefined, { mayBeMissing = false } = {}): string {
  if (directory === undefined) return findEnclosingRoot(resolveRealPath('.'));
  const stats = statSync(resolve(directory), { throwIfNoEntry: false });
  if (!stats && !mayBeMissing) throw new InputError('no such directory', { file: directory });
  if (stats && !stats.isDirectory()) throw new InputError('not a directory', { file: directory });
  return resolveRealPath(directory);
}

/** Formats a command line that runs Plumbline with `args` on the project at `root`, from the working directory. */
export function formatProjectCommand(root: string, args: string): string {
  const command = `${getPlumblineCommand()} ${args}`;
  return findProjectRoot(undefined) === root ? command : `${command} ${quotePath(toShortestPath(root))}`;
}

export function assertProjectLevelRoot(root: string): void {
  if (!isUserLevelDirectory(root)) return;
  throw new InputError(
    'this is your home or Claude directory, and files here are user-level: Claude Code loads them in every project. Run Plumbline in a project, or use the "profile" command.',
    { file: root },
  );
}

export function isWriteAllowed(invocation: Invocation): boolean {
  const canGetConsent = invocation.isInteractive || invocation.hasOption('yes');
  const isReadOnly = invocation.hasOption('dry-run') || invocation.hasOption('check');
  return canGetConsent && !isReadOnly;
}

/** Rolls back the partial writes of a killed run, if writing is allowed. Call this before planning. */
export async function tryRollBackInterruptedRun(root: string, invocation: Invocation): Promise<void> {
  if (!wasInterrupted(root)) return;
  if (!isWriteAllowed(invocation)) {
    printError('An earlier run was interrupted. The next one that may write rolls it back first.');
    return;
  }
  const result = await recoverInterruptedRun(root);
  if (result === 'rolledBack') printError('An earlier run was interrupted, and has been rolled back.');
  if (result === 'discarded')
    printError('The journal of an interrupted run was damaged or tracked by git. It was discarded without a rollback.');
}

/** Resolves and validates the root of an existing project, and rolls back an interrupted run in it. */
export async function prepareWritableRoot(directory: string | undefined, invocation: Invocation): Promise<string> {
  const root = findProjectRoot(directory);
  assertProjectLevelRoot(root);
  await tryRollBackInterruptedRun(root, invocation);
  return root;
}
