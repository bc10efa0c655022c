import { mkdirSync } from 'node:fs';
import { execa } from 'execa';
import { startMock } from './claude-client.mjs';
import { CLAUDE_BIN, createIsolatedEnvironment } from './client-session.ts';
import { createTemporaryDirectory } from './project.ts';

/** Runs a subcommand of the real client, such as `plugin validate`, against the scripted API. */
export async function runClientSubcommand(args, { cwd, home = createTemporaryDirectory(), script = [] }) {
  const mock = await startMock(script);
  const env = createIsolatedEnvironment(home, mock.url);
  mkdirSync(env.CLAUDE_CONFIG_DIR, { recursive: true });
  try {
    const options = { cwd, env, extendEnv: false, stdin: 'ignore', reject: false, timeout: 100_000 };
    const { exitCode, stdout, stderr } = await execa(CLAUDE_BIN, args, options);
    return { exitCode, stdout, stderr };
  } finally {
    await mock.close();
  }
}
