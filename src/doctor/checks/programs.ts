import { isOnPath } from '../../base/on-path.ts';
import { createFinding, type FindingLocation, type Findings, quoteExcerpt } from '../finding.ts';
import { defineRules, defineWarning } from '../rule.ts';

export const PROGRAM_RULES = defineRules({
  'program-missing': defineWarning(
    'A hook, status line or MCP server needs a program that is not on this PATH.',
    'Install it, or correct its name. Until then, what needs it does not run.',
  ),
});

/** Shell built-ins, and the utilities that every machine with a POSIX shell has. */
const STANDARD_PROGRAMS: ReadonlySet<string> = new Set([
  ...[':', '.', '[', 'alias', 'break', 'case', 'cd', 'command', 'continue', 'declare', 'echo', 'eval', 'exec'],
  ...['exit', 'export', 'false', 'local', 'printf', 'pwd', 'read', 'return', 'set', 'shift', 'source', 'test'],
  ...['trap', 'true', 'unset', 'wait', 'awk', 'bash', 'cat', 'cut', 'date', 'dirname', 'grep', 'head', 'mkdir'],
  ...['rm', 'sed', 'sh', 'sleep', 'tail', 'tee', 'touch', 'tr', 'xargs'],
]);

const PROGRAM_NAME_PATTERN = /^[\w.+-]+$/;

/** Reports `program` if it is a bare name that is not on the PATH. */
export function* checkProgram(program: string | undefined, getLocation: () => FindingLocation): Findings {
  if (!program || !PROGRAM_NAME_PATTERN.test(program)) return;
  if (STANDARD_PROGRAMS.has(program) || isOnPath(program)) return;
  yield createFinding(PROGRAM_RULES['program-missing'], getLocation(), `${quoteExcerpt(program)} is not on the PATH.`);
}
