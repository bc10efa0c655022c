import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { listToolCalls, runClientSession } from '../support/client-session.ts';
import { createInstalledProject } from '../support/hooks.ts';
import { NODE_APP } from '../support/project.ts';

const canStartSandbox = spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-net', 'socat', '-V']).status === 0;
/** The orchestrator's role would not run the probe. */
const ANSWERS = ['defaultAgent=false'];
const NAMES = ['.env', '.env.example', '.env.staging', '.env.test'];
const FILES = {
  ...NODE_APP,
  ...Object.fromEntries(NAMES.flatMap((name) => [name, `src/${name}`].map((path) => [path, 'A=1\n']))),
  '.gitignore': '.env\n.env.staging\n',
  'src/probe.js': `for (const name of ${JSON.stringify(NAMES)}) {
    try { if (require('node:fs').readFileSync(name, 'utf8')) console.log(name); } catch {}
  }`,
};

/** Returns the result of `git diff`, and the names in `directory` that a sandboxed program can read. */
async function probeSandbox(project, { directory = '.' } = {}) {
  const commands = ['git diff --stat', `node ${project.path('src/probe.js')}`];
  const { events } = await runClientSession(project, {
    cwd: project.path(directory),
    userSettings: { sandbox: { enabled: true, failIfUnavailable: true }, permissions: { allow: ['Bash'] } },
    script: commands.map((command) => ({ tool: 'Bash', input: { command } })),
  });
  const [diff, probe] = listToolCalls(events);
  expect(probe.isError, probe.result).toBe(false);
  return { diff, readableNames: NAMES.filter((name) => probe.result.split('\n').includes(name)) };
}

describe.runIf(canStartSandbox)('in the sandbox', () => {
  test.each(['.', 'src'])('git and programs read tracked .env files from %s, and no others', async (directory) => {
    const { diff, readableNames } = await probeSandbox(createInstalledProject(FILES, ANSWERS), { directory });
    expect(diff.isError, diff.result).toBe(false);
    expect(readableNames).toEqual(['.env.example', '.env.test']);
  });

  test.each(['settings.json', 'settings.local.json'])("the user's rule in %s holds", async (name) => {
    const settings = JSON.stringify({ permissions: { deny: ['Read(.env.test)'] } });
    const files = { ...FILES, '.gitignore': `${FILES['.gitignore']}*.local.json\n`, [`.claude/${name}`]: settings };
    expect((await probeSandbox(createInstalledProject(files, ANSWERS))).readableNames).toEqual(['.env.example']);
  });
});
