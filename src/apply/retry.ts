/** The error codes that Windows reports while a virus scanner or an indexer has a file open. */
const TRANSIENT_ERROR_CODES = new Set(['EPERM', 'EBUSY', 'EACCES']);
const FIRST_DELAY_MS = 10;
/**
 * The delay doubles on each retry, for a total of 10 s on Windows. Elsewhere these errors are rarely transient, so the
 * total is 0.3 s.
 */
const MAX_RETRY_COUNT = process.platform === 'win32' ? 10 : 5;

/** Runs `operation`, and retries it after a transient error. The delay is synchronous, like the whole transaction. */
export function retryWhileBusy(operation: () => void): void {
  for (let retryCount = 0; ; retryCount++) {
    try {
      operation();
      return;
    } catch (error) {
      if (retryCount === MAX_RETRY_COUNT || !TRANSIENT_ERROR_CODES.has(`${(error as NodeJS.ErrnoException).code}`))
        throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FIRST_DELAY_MS * 2 ** retryCount);
    }
  }
}
