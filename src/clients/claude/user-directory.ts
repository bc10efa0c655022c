import { homedir } from 'node:os';
import { join } from 'node:path';

/** Returns the directory of Claude Code's user-level configuration. */
export function getUserDirectory(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
}
