import { describe, expect, test } from 'vitest';
import { extractText, listToolCalls, runClientSession } from '../support/client-session.ts';
import { runClientSubcommand } from '../support/client-subcommand.ts';
import { createProject, NODE_APP } from '../support/project.ts';

const RECORDER = `const variables = Object.entries(process.env).filter(([name]) => name.startsWith('HOOK_'));
require('fs').appendFileSync('calls.jsonl', JSON.stringify(Object.fromEntries(variables)) + '\\n');`;

const SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: process.env.SHOP_TOKEN }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

function createProjectWithAdditions(...additions) {
  const project = createProject({ ...NODE_APP, 'record.cjs': RECORDER, 'server.cjs': SERVER }, { name: 'my app (v2)' });
  for (const args of additions) expect(project.run('add', ...args, '--yes').stderr).toBe('');
  return project;
}

describe.each(['.', 'src'])('started in %s', (directory) => {
  test('each of the five short events runs the command once, with its variables', async () => {
    const triggers = ['before_agent', 'before_tool', 'after_tool', 'on_error', 'after_agent'];
    const project = createProjectWithAdditions(
      ...triggers.map((event) => ['hook', event.replace('_', '-'), '--event', event, '--command', 'node record.cjs']),
    );
    const prompt = 'Go "on"; $(touch made)';
    const big = { file_path: project.path('src/big.txt'), content: 'line\n'.repeat(60_000) };
    await runClientSession(project, {
      cwd: project.path(directory),
      prompt,
      args: ['--allowedTools', 'Write,Bash'],
      script: [
        { tool: 'Write', input: big },
        { tool: 'Bash', input: { command: 'exit 3' } },
      ],
    });
    const calls = project.read('calls.jsonl').trim().split('\n').map(JSON.parse);
    expect(calls).toMatchObject([
      { HOOK_TRIGGER: 'before_agent', HOOK_PROMPT: prompt, HOOK_CWD: project.path(directory) },
      { HOOK_TRIGGER: 'before_tool', HOOK_TOOL_NAME: 'Write', HOOK_SHORTENED: 'HOOK_TOOL_INPUT' },
      { HOOK_TRIGGER: 'after_tool', HOOK_FILE: big.file_path },
      { HOOK_TRIGGER: 'before_tool', HOOK_TOOL_INPUT: '{"command":"exit 3"}' },
      { HOOK_TRIGGER: 'on_error', HOOK_ERROR: expect.stringContaining('3') },
      { HOOK_TRIGGER: 'after_agent', HOOK_EVENT: 'Stop' },
    ]);
    expect(project.has('made')).toBe(false);
  });

  test('the agent, skill, rules and starter hook reach the model', async () => {
    const description = 'Checks: the "API" --- all # of it';
    const project = createProjectWithAdditions(
      ['skill', 'ledger', '--description', 'Reads the ledger', '--instructions', 'Ledgers balance.'],
      ['agent', 'checker', '--description', description, '--tools', 'Read', '--skills', 'ledger'],
      ['rule', 'money', '--description', 'Amounts are in cents.'],
      ['rule', 'sums', '--description', 'Sums never round.', '--paths', 'src/**/*.{js,ts}'],
      ['hook', 'locks', '--event', 'before_tool', '--matcher', 'Read'],
    );
    project.edit('.claude/hooks/locks.cjs', (text) => text.replace('// if', 'if'));
    const { requests, events } = await runClientSession(project, {
      cwd: project.path(directory),
      script: [
        { tool: 'Read', input: { file_path: project.path('src/a.lock') } },
        { tool: 'Read', input: { file_path: project.path('src/sum.js') } },
        {
          tool: 'Agent',
          input: { subagent_type: 'checker', description: 'Check', prompt: 'Check', run_in_background: false },
          script: ['Checked'],
        },
      ],
    });
    const [first, last] = [requests[0], requests.at(-1)].map(({ messages }) => extractText(messages));
    for (const text of [description, 'Reads the ledger', 'Amounts are in cents.']) expect(first).toContain(text);
    expect([first, last].map((text) => text.includes('Sums never round.'))).toEqual([false, true]);
    const checker = requests.find(({ thread }) => thread === 'checker');
    expect(checker.tools.map(({ name }) => name)).toEqual(['Read']);
    expect(extractText(checker.messages)).toContain('Ledgers balance.');
    expect(listToolCalls(events)[0]).toMatchObject({ isError: true, result: expect.stringContaining('Lock files') });
  });

  test('the MCP server connects, with its secret from the environment', async () => {
    const project = createProjectWithAdditions();
    const command = `node '${project.path('server.cjs')}'`;
    project.run(
      'add',
      'mcp',
      'shop',
      '--description',
      'The shop',
      '--command',
      command,
      '--env',
      'SHOP_TOKEN',
      '--yes',
    );
    const { events } = await runClientSession(project, {
      cwd: project.path(directory),
      env: { SHOP_TOKEN: 'from the environment' },
      args: ['--allowedTools', 'mcp__shop__whoami'],
      script: [{ tool: 'mcp__shop__whoami', input: {} }],
    });
    expect(listToolCalls(events)[0].result).toContain('from the environment');
  });
});

test('exit code 2 refuses a prompt, and after a tool it reaches the model', async () => {
  const createBlockingHookArgs = (event) => [
    'hook',
    event.replace('_', '-'),
    '--event',
    event,
    '--command',
    'echo "No $HOOK_TRIGGER" >&2; exit 2',
  ];
  expect((await runClientSession(createProjectWithAdditions(createBlockingHookArgs('before_agent')))).requests).toEqual(
    [],
  );
  const { requests } = await runClientSession(
    createProjectWithAdditions(...['after_tool', 'on_error', 'after_agent'].map(createBlockingHookArgs)),
    {
      args: ['--allowedTools', 'Bash'],
      script: ['true', 'exit 3'].map((command) => ({ tool: 'Bash', input: { command } })),
    },
  );
  expect(extractText(requests.at(-1).messages)).toMatch(/No after_tool.*No on_error.*No after_agent/s);
  expect(requests).toHaveLength(4);
});

test.each([
  ['triggers', [{ tool: 'Skill', input: { skill: 'ledger' } }], 0],
  ['triggers', [], 1],
  ['stays-out', [], 0],
  ['stays-out', [{ tool: 'Skill', input: { skill: 'ledger' } }], 1],
])('the eval case %s, when the model does %j, exits %i', async (name, script, exitCode) => {
  // The client refuses to run cases below a directory whose name contains brackets.
  const project = createProject();
  project.run('add', 'skill', 'ledger', '--description', 'Reads the ledger', '--example', 'Total: "May"', '--yes');
  const flags = ['--no-publish', '--trust-plugin', '--ablation', 'none', '--runs', '1', '--case', name];
  const result = await runClientSubcommand(['plugin', 'eval', '.claude/skills/ledger', ...flags], {
    cwd: project.root,
    script,
  });
  expect(result).toMatchObject({ exitCode, stdout: expect.stringMatching(exitCode ? /Skill called/ : /100%/) });
});
