import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { requireModule } from '../base/require-module.ts';

/** A repository's config can name programs for git to run. These options disable that for queries. */
const QUERY_OPTIONS = ['-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false', '--no-optional-locks'];

/** Some sandboxes leave an empty `.git` directory behind, which git ignores. */
function hasGitEntry(directory: string): boolean {
  const path = join(directory, '.git');
  if (!existsSync(path)) return false;
  return !statSync(path).isDirectory() || ['HEAD', 'objects', 'refs'].some((name) => existsSync(join(path, name)));
}

/** Returns the root of the repository or worktree that contains `dir`. */
export function findGitRoot(dir: string): string | undefined {
  if (hasGitEntry(dir)) return dir;
  return dirname(dir) === dir ? undefined : findGitRoot(dirname(dir));
}

/** A failure of git. Code that skips unusable files must rethrow it, because the result would be incomplete. */
export class GitError extends InputError {}

class GitNotInstalledError extends GitError {}

export interface GitOptions {
  /** Standard input. */
  readonly input?: string;
  /** Non-zero exit codes that are an answer and not a failure, such as 1 for `check-ignore`. */
  readonly acceptedExitCodes?: readonly number[];
  readonly timeoutMs?: number;
  /** Added to the environment. */
  readonly env?: Readonly<Record<string, string>>;
}

/**
 * Returns the arguments and working directory that start git in `directory`. Windows looks for an executable in the working
 * directory first, so the process starts elsewhere and a cloned `git.exe` is never run.
 */
export function createGitInvocation(directory: string, args: readonly string[]): { args: string[]; cwd: string } {
  return { args: ['-C', resolve(directory), ...args], cwd: dirname(process.execPath) };
}

/** Runs a read-only git command and returns its standard output. Throws a `GitError` if git is missing or fails. */
export function runGit(directory: string, args: readonly string[], options: GitOptions = {}): string {
  return runGitForBytes(directory, args, options).toString();
}

export function runGitForBytes(directory: string, args: readonly string[], options: GitOptions = {}): Buffer {
  // Loaded on first use, because most hook events start no process.
  const { spawnSync }: typeof import('node:child_process') = requireModule('node:child_process');
  const invocation = createGitInvocation(directory, [...QUERY_OPTIONS, ...args]);
  const { status, stdout, stderr, error } = spawnSync('git', invocation.args, {
    cwd: invocation.cwd,
    input: options.input,
    timeout: options.timeoutMs,
    // Git exports GIT_DIR to its hooks, where it would make `directory` the top of the working tree.
    env: { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, ...options.env },
    maxBuffer: 2 ** 28,
  });
  if (status === 0 || (status !== null && options.acceptedExitCodes?.includes(status))) return stdout;
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT')
    throw new GitNotInstalledError(`git failed in ${directory}: git is not on the PATH`);
  const cause = stderr?.toString().trim() || error?.message || `exit code ${status}`;
  throw new GitError(`git failed in ${directory}: ${cause}`);
}

/** Runs git like `runGit`, but returns undefined if git is not installed or `directory` is in no repository. */
export function runGitIfAvailable(
  directory: string,
  args: readonly string[],
  { timeoutMs = 20_000, acceptedExitCode = 0 } = {},
): string | undefined {
  if (!existsSync(directory) || !findGitRoot(resolve(directory))) return undefined;
  try {
    return runGit(directory, args, { timeoutMs, acceptedExitCodes: [acceptedExitCode] });
  } catch (error) {
    if (error instanceof GitNotInstalledError) return undefined;
    throw error;
  }
}
