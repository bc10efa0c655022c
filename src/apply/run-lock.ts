import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { InputError } from '../base/input-error.ts';

/** Exists only while a run writes, or after a run was killed. It contains a .gitignore that ignores all its files. */
export const RUN_DIRECTORY = '.plumbline-run';

/** The age at which a lock file is stale, because its process id may have been reused. */
const STALE_AFTER_MS = 60_000;
const ACQUIRE_TIMEOUT_MS = 5000;
const MIN_RETRY_DELAY_MS = 10;
const RETRY_JITTER_MS = 50;
const LOCK_NAME_PATTERN = /^[1-9]\d*\.lock$/;
/** Matches the state field of `/proc/<pid>/stat`, which follows the parenthesized command name. */
const ZOMBIE_STATE_PATTERN = /\) Z [^)]*$/;

function isProcessRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
  try {
    // A killed process remains a zombie in a container whose init process does not reap children.
    return !ZOMBIE_STATE_PATTERN.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
}

function isLockActive(directory: string, name: string): boolean {
  const modifiedAtMs = fs.statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.abs(Date.now() - modifiedAtMs) < STALE_AFTER_MS && isProcessRunning(Number.parseInt(name, 10));
}

/**
 * Creates the lock file `lockName`, then checks for other active lock files. Returns whether the lock was acquired.
 * Each process has its own file, so no two processes race to take over a stale one.
 */
function tryAcquireLock(directory: string, lockName: string): boolean {
  try {
    fs.ensureDirSync(directory);
    fs.writeFileSync(join(directory, lockName), '', { flag: 'wx' });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // ENOENT: an exiting run removed the directory. EEXIST: a killed run had the same process id.
    if (code !== 'ENOENT' && code !== 'EEXIST') throw error;
    fs.removeSync(join(directory, lockName));
    return false;
  }
  const otherLockNames = fs.readdirSync(directory).filter((name) => LOCK_NAME_PATTERN.test(name) && name !== lockName);
  const isFree = !otherLockNames.some((name) => isLockActive(directory, name));
  for (const name of isFree ? otherLockNames : [lockName]) fs.removeSync(join(directory, name));
  return isFree;
}

function releaseLock(directory: string, lockName: string): void {
  try {
    const names = fs.readdirSync(directory);
    // An unfinished journal contains the user's file contents, so the .gitignore must remain with it.
    const isClean = names.includes(lockName) && names.every((name) => name === '.gitignore' || name.endsWith('.lock'));
    if (isClean) fs.removeSync(join(directory, '.gitignore'));
    fs.removeSync(join(directory, lockName));
    fs.rmdirSync(directory);
  } catch {
    // Another run has a lock file in the directory, or the next run will remove the directory.
  }
}

/** Runs `operation` while no other run writes to `root`. */
export async function withRunLock<Result>(root: string, operation: () => Result): Promise<Result> {
  const directory = join(root, RUN_DIRECTORY);
  const lockName = `${process.pid}.lock`;
  const deadline = Date.now() + ACQUIRE_TIMEOUT_MS;
  try {
    while (!tryAcquireLock(directory, lockName)) {
      if (Date.now() > deadline)
        throw new InputError('another Plumbline run is writing here. Try again when it ends.', { file: RUN_DIRECTORY });
      await sleep(MIN_RETRY_DELAY_MS + Math.random() * RETRY_JITTER_MS);
    }
    fs.removeSync(join(directory, '.gitignore'));
    fs.outputFileSync(join(directory, '.gitignore'), '*\n', { flag: 'wx' });
    return operation();
  } finally {
    releaseLock(directory, lockName);
  }
}
