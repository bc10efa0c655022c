import { homedir } from 'node:os';
import { join } from 'node:path';

/** Returns the user's Claude Code directory, which is `~/.claude` by default. */
export function getUserConfigDirectory(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
}
