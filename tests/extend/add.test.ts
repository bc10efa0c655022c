import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOOK_EVENTS } from '../../src/clients/claude/events.ts';
import { readFrontMatter } from '../../src/clients/claude/front-matter.ts';
import { findImports } from '../../src/clients/claude/imports.ts';
import { toSingleLine } from '../../src/render/markdown/quote.ts';
import { createScaffoldContext, planAdd, SCAFFOLD_KINDS, validateNewName } from '../../src/scaffold/add.ts';
import { createProject, createTemporaryDirectory, NODE_APP, runPlumbline } from '../support/project.ts';

const EACH_KIND = [
  ['agent', 'api-checker', '--description', 'Checks the API', '--tools', 'Read,Grep', '--model', 'haiku'],
  ['skill', 'release-notes', '--description', 'Draft release notes', '--evals'],
  ['hook', 'note-edits', '--event', 'after_tool', '--matcher', 'Edit|Write', '--command', 'echo "$HOOK_FILE"'],
  ['rule', 'money', '--description', 'Amounts are in cents.', '--paths', 'src/**/*.{js,ts},test/**'],
  ['mcp', 'tracker', '--url', 'https://mcp.example.com', '--bearer', 'TRACKER_TOKEN'],
];
const TOKEN = `ghp_${'Zq8Lm3Vt7'.repeat(4)}`;

function addEachKind(project) {
  for (const args of EACH_KIND) expect(project.run('add', ...args, '--yes')).toMatchObject({ status: 0, stderr: '' });
}

const shared = createProject({
  ...NODE_APP,
  '.claude/agents/team/Checker.md': '---\nname: checker\ndescription: Checks\n---\n',
  '.claude/commands/ship.md': 'Ship it\n',
  '.claude/skills/Notes/SKILL.md': '---\ndescription: Notes\n---\n',
  '.claude/hooks/tidy.sh': 'true\n',
  '.claude/rules/style.md': 'Be brief.\n',
  '.mcp.json': '\uFEFF{ "mcpServers": { "db": { "command": "node" } } }',
});
const location = createScaffoldContext(shared.root);

function planScaffold(kind, flags) {
  const answers = new Map(Object.entries(flags).map(([flag, value]) => [flag, [value].flat()]));
  return planAdd(SCAFFOLD_KINDS.get(kind), { ...location, name: 'fresh' }, answers, shared.path('nobody')).plan;
}
const planServer = (flags) => JSON.parse(planScaffold('mcp', flags).files[0].content.slice(1)).mcpServers.fresh;

describe('in a project that was never set up', () => {
  test('every kind passes the strict doctor, and undo takes each back', () => {
    const project = createProject();
    const before = project.snapshot();
    addEachKind(project);
    expect(project.run('doctor', '--strict', '--json').json.findings).toEqual([]);
    expect(readFrontMatter(project.read('.claude/agents/api-checker.md')).fields).toEqual({
      name: 'api-checker',
      description: 'Checks the API',
      tools: 'Read, Grep',
      model: 'haiku',
    });
    expect(readFrontMatter(project.read('.claude/rules/money.md')).fields.paths).toEqual([
      'src/**/*.{js,ts}',
      'test/**',
    ]);
    expect(project.git('status', '--short', '-uall')).not.toMatch(/local/);
    for (const _ of EACH_KIND) expect(project.run('undo', '--yes').status).toBe(0);
    expect(project.snapshot()).toEqual(before);
  });

  test('nothing is written without consent, and the preview is what is then written', () => {
    const project = createProject();
    const before = project.snapshot();
    const [args] = EACH_KIND;
    expect(project.run('add', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
    const { files } = project.run('add', ...args, '--dry-run', '--json').json;
    expect(project.snapshot()).toEqual(before);
    expect(runPlumbline(['add', ...args, '--yes', '--json'], { cwd: project.path('src') }).json.written).toBe(true);
    expect(project.read(files[0].path)).toBe(files[0].content);
  });

  test('settings keep their entries, BOM, line endings and tabs', () => {
    const mine = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo mine' }] }] }, mine: 1 };
    const text = `\uFEFF${JSON.stringify(mine, null, '\t').replaceAll('\n', '\r\n')}`;
    const project = createProject({ '.claude/settings.json': text, '.gitignore': '*.local.json' });
    expect(project.run('add', 'hook', 'done', '--event', 'after_agent', '--yes').status).toBe(0);
    expect(project.json('.claude/settings.json').hooks.Stop).toEqual([mine.hooks.Stop[0], expect.anything()]);
    expect(project.read('.claude/settings.json')).toMatch(/^\uFEFF\{(\r\n\t[^\n]*)+\r\n\}$/);
    expect(project.read('.gitignore')).toBe('*.local.json');
  });

  test.each([
    ['.claude/settings.json', ['hook', 'x']],
    ['.mcp.json', ['mcp', 'x', '--command', 'node']],
  ])('a broken %s stops the run', (file, args) => {
    const project = createProject({ [file]: '{\n  "a": 1,\n}' }, { git: false });
    const before = project.snapshot();
    expect(project.run('add', ...args, '--yes')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${file}:3`),
    });
    expect(project.snapshot()).toEqual(before);
  });

  test.skipIf(process.platform === 'win32')('nothing is written through a link that leaves the project', () => {
    const project = createProject({ '.claude/keep': '' }, { git: false });
    symlinkSync(createTemporaryDirectory(), project.path('.claude/agents'));
    expect(project.run('add', ...EACH_KIND[0], '--yes').stderr).toContain('leads outside the project');
  });
});

describe('beside a set-up', () => {
  test('a re-run and remove leave all that was added', () => {
    const project = createProject();
    project.run('--yes');
    const setUp = project.snapshot();
    addEachKind(project);
    const added = Object.entries(project.snapshot()).filter(([path]) => !(path in setUp) && !path.includes('/local/'));
    expect(project.run('doctor', '--strict', '--json').json.findings).toEqual([]);
    expect(project.run('--check').status).toBe(0);
    expect(project.run('remove', '--yes').status).toBe(0);
    expect(project.snapshot()).toMatchObject(Object.fromEntries(added));
    for (const file of ['settings.json', 'settings.local.json'])
      expect(project.json(`.claude/${file}`)).toEqual({
        hooks: { PostToolUse: [{ matcher: 'Edit|Write', hooks: [expect.anything()] }] },
      });
    expect(project.run('doctor', '--strict', '--json').json.findings).toEqual([]);
  });

  test("a deleted agent's name is free once the lock records the deletion, and the new agent is the user's", () => {
    const project = createProject();
    project.run('--yes');
    project.delete('.claude/agents/reviewer.md');
    const runAdd = () => project.run('add', 'agent', 'reviewer', '--description', 'Mine', '--yes');
    expect(runAdd().stderr).toContain('Run Plumbline once');
    project.run('--yes');
    expect(runAdd().status).toBe(0);
    for (const args of [[], ['remove']]) expect(project.run(...args, '--yes').status).toBe(0);
    expect(project.read('.claude/agents/reviewer.md')).toContain('description: Mine');
  });
});

test.each([
  ...['../up', 'a/b', 'a\\b', '.', '', 'a b', '-a', 'a--b', 'a:b', 'é', 'a\n'].map((name) => [
    'rule',
    name,
    'lower-case',
  ]),
  ['agent', 'ApiChecker', '"api-checker"'],
  ['skill', 'a'.repeat(65), '64'],
  ['skill', 'nul', 'Windows'],
  ['agent', 'checker', 'team/Checker.md'],
  ['agent', 'explore', 'built-in'],
  ['skill', 'review', 'built-in /review'],
  ['skill', 'ship', 'commands/ship.md'],
  ['skill', 'notes', 'skills/Notes'],
  ['hook', 'tidy', 'tidy.sh'],
  ['hook', 'plumbline', 'own hooks'],
  ['rule', 'style', 'style.md'],
  ['mcp', 'db', '.mcp.json'],
])('%s refuses the name %j', (kind, name, reason) => {
  expect(validateNewName(SCAFFOLD_KINDS.get(kind), { ...location, name })).toContain(reason);
});

test.each([
  ['agent', {}, '--description is needed'],
  ['agent', { description: 'x', tools: 'Read, Grepp' }, 'Did you mean "Grep"'],
  ['agent', { description: 'x', tools: ',' }, 'Name a tool'],
  ['agent', { description: 'x', tools: 'Bash(git *)' }, 'all of Bash'],
  ['agent', { description: 'x', model: 'sonet' }, 'Did you mean "sonnet"'],
  ['agent', { description: 'x', skills: 'absent' }, 'No skill is named'],
  ['agent', { description: `Use ${TOKEN}` }, 'secret'],
  ['skill', { description: 'x'.repeat(1537) }, '1536'],
  ['skill', { description: 'x', instructions: 'See [it](src/gone.js).' }, 'does not exist'],
  ['skill', { description: 'x', invoke: 'user', evals: '' }, '--invoke user'],
  ['rule', { description: 'Run `npm run gone`.' }, 'command-missing'],
  ['hook', { event: 'befor_tool' }, 'before_tool'],
  ['hook', { matcher: 'Bash(git *)' }, 'never matches'],
  ['hook', { event: 'after_agent', matcher: 'Bash' }, 'takes no matcher'],
  ['hook', { timeout: '30000' }, 'seconds'],
  ['hook', { event: 'WorktreeCreate' }, 'needs --command'],
  ['mcp', {}, '--command is needed'],
  ['mcp', { command: 'a', url: 'https://a.example' }, 'either'],
  ['mcp', { command: 'a', bearer: 'A' }, 'goes with --url'],
  ...['a | b', 'a && b', 'A=1 b', 'a > b', 'a $(b)', 'a "b'].map((command) => ['mcp', { command }, 'No shell']),
  ['mcp', { url: 'file:///a' }, 'https://'],
])('%s refuses %j', (kind, flags, reason) => {
  expect(() => planScaffold(kind, flags)).toThrow(reason);
});

test.each([
  { command: 'node s.js', env: 'API_KEY=hunter2' },
  { command: 'node s.js', env: TOKEN },
  { command: 'node s.js --api-key hunter2' },
  { command: 'node s.js --token=hunter2' },
  { command: 'node s.js postgres://me:hunter2@db.example/app' },
  { command: 'node s.js', env: 'DATABASE_URL=postgres://me:hunter2@db.example/app' },
  { command: `node s.js ${TOKEN}` },
  { url: 'https://me:hunter2@mcp.example.com' },
  { url: 'https://mcp.example.com/?api_key=hunter2' },
  { url: 'https://mcp.example.com', header: 'Authorization: Bearer hunter2' },
  { url: 'https://mcp.example.com', bearer: TOKEN },
])('a literal secret is refused, and not repeated: %j', (flags) => {
  expect(() => planScaffold('mcp', flags)).toThrow(/^(?!.*(hunter2|ghp_)).*environment/);
});

test('a server takes its secrets from the environment', () => {
  expect(planServer({ command: `node "my server.js" --token $TOKEN`, env: ['A_KEY, B_KEY', 'MODE=a=b'] })).toEqual({
    type: 'stdio',
    command: 'node',
    args: ['my server.js', '--token', '${TOKEN}'],
    env: { A_KEY: '${A_KEY}', B_KEY: '${B_KEY}', MODE: 'a=b' },
  });
  expect(planServer({ url: 'https://mcp.example.com', bearer: 'T', header: 'X-Api-Key: $K' }).headers).toEqual({
    Authorization: 'Bearer ${T}',
    'X-Api-Key': '${K}',
  });
  expect(planScaffold('mcp', { command: 'node src/sum.js' }).warnings.join()).toContain("only from the project's root");
});

test('a description stays one value, imports nothing and runs nothing', () => {
  const pieces = [
    '\n',
    '---',
    'tools: Bash',
    ': ',
    ' #',
    '"',
    "'",
    '\\',
    ' @package.json ',
    '!`id`',
    '{{x}}',
    '説明',
    '- ',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `${parts.join('')}x`);
  const property = fc.property(texts, (description) => {
    for (const kind of ['agent', 'skill']) {
      const { fields, body } = readFrontMatter(planScaffold(kind, { description }).files[0].content);
      expect(fields).toEqual({ name: 'fresh', description: toSingleLine(description) });
      if (kind === 'skill') expect(body).not.toContain('!`');
    }
    const rule = planScaffold('rule', { description }).files[0];
    expect(readFrontMatter(rule.content).isPresent).toBe(false);
    expect(findImports(rule.content, rule.path, 1)).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

test('a hook on any event passes the strict doctor', () => {
  const project = createProject({}, { git: false });
  for (const event of HOOK_EVENTS) {
    const answers = new Map(Object.entries({ event: [event], command: ['true'] }));
    const target = { ...createScaffoldContext(project.root), name: event.toLowerCase() };
    for (const { path, content } of planAdd(SCAFFOLD_KINDS.get('hook'), target, answers, '').plan.files)
      project.write(path, content);
  }
  expect(Object.keys(project.json('.claude/settings.json').hooks)).toEqual(HOOK_EVENTS);
  expect(project.run('doctor', '--strict', '--json').json.findings).toEqual([]);
});

test.each([
  [[], 'say what to add'],
  [['agnet', 'x'], 'Did you mean "agent"'],
  [['agent'], 'a name is needed'],
  [['rule', 'x', '--model', 'opus'], 'takes no --model'],
  [['agent', 'x', '--description', 'x', '--tools', ''], '--tools is empty'],
])('bad usage: add %j', (args, reason) => {
  expect(shared.run('add', ...args, '--yes')).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});
