import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { requireModule } from '../../base/require-module.ts';
import { computeDigest } from '../digest.ts';
import type { HookResult, SessionStore } from '../event.ts';

const MAX_CAUSE_LENGTH = 200;
const NON_PRINTABLE_PATTERN = /[^!-~\xa0-\uffff]+/g;

/** Collects the failures of one event, so that the user is told of each once per session. */
export interface FailureLog {
  /** Records `message`. `subject` identifies the failure within the session. */
  add(subject: string, message: string): void;
  /** Returns the messages that this session has not shown yet, and marks them as shown. */
  takeNotices(): HookResult[];
}

/** Returns the first line of the message of `error`, truncated and without control characters. */
export function describeError(error: unknown): string {
  const [line = ''] = String((error as Error | undefined)?.message ?? error).split('\n');
  return line.replace(NON_PRINTABLE_PATTERN, ' ').slice(0, MAX_CAUSE_LENGTH);
}

/**
 * Creates the marker `key` in `sessionStore`, or failing that in the temporary directory. Returns false if the marker
 * already exists. Returns true if neither location is writable, so that the notice is repeated instead of lost.
 */
function createMarker(sessionStore: SessionStore, key: string): boolean {
  try {
    if (sessionStore.get(key)) return false;
    sessionStore.set(key, true);
    return true;
  } catch {
    try {
      mkdirSync(join(requireModule('node:os').tmpdir(), `plumbline-${key}`));
      return true;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== 'EEXIST';
    }
  }
}

/** Creates the log of one event. `scope` must be unique to the project and session. */
export function createFailureLog(sessionStore: SessionStore, scope: string): FailureLog {
  const messages = new Map<string, string>();
  const getMarkerKey = (subject: string): string => `notice-${computeDigest(`${scope}\0${subject}`)}`;
  return {
    add: (subject, message) => void messages.set(subject, message),
    takeNotices: () =>
      [...messages]
        .filter(([subject]) => createMarker(sessionStore, getMarkerKey(subject)))
        .map(([, message]) => ({ notice: `Plumbline: ${message}` })),
  };
}
