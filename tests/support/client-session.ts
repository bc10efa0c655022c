import { fileURLToPath } from 'node:url';
import { runClaude } from './claude-client.mjs';

export {
  createIsolatedEnvironment,
  extractText,
  listToolCalls,
} from './claude-client.mjs';

/** The copy that `tests/client` installs. The package uses this file name on every platform. */
export const CLAUDE_BIN = fileURLToPath(
  new URL('../client/node_modules/@anthropic-ai/claude-code/bin/claude.exe', import.meta.url),
);

/** Runs one session of the real client in `project`, trusted, against the scripted API. */
export function runClientSession(project, options = {}) {
  return runClaude({ claudeBin: CLAUDE_BIN, cwd: project.root, trust: project.root, ...options });
}
