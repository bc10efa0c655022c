import { appendFileSync, chmodSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readFrontMatter } from '../../src/clients/claude/front-matter.ts';
import { createProject, runPlumbline } from '../support/project.ts';
import { createPacker, createUserSetup, USER_FILES } from '../support/user-setup.ts';

const isWindows = process.platform === 'win32';
const TOKEN = `ghp_${'Zq8Lm3Vt7'.repeat(4)}`;
const readZipBytes = (out) => readFileSync(out.path('kit.zip'));
const extractZip = (out) => unzipSync(readZipBytes(out));
const listZipNames = (out) => Object.keys(extractZip(out));
const readPackedFrontMatter = (out, file) => readFrontMatter(out.read(`kit/${file}`));

describe("a user's own set-up", () => {
  const project = createUserSetup();
  const before = project.snapshot();
  const { out, pack } = createPacker(project);
  const result = pack('--json').json;

  test('becomes a plugin, a marketplace and a zip that the strict doctor passes', () => {
    const expected = `.claude-plugin/plugin.json README.md agents/lead.md agents/money--auditor.md commands/git/ship.md
      hooks/greet.sh hooks/hooks.json hooks/lib/words.sh project/tools/remind.cjs project/tools/reminder.cjs
      skills/audit/SKILL.md skills/ledger/SKILL.md skills/ledger/logo.png skills/ledger/scripts/total.sh`;
    expect(listZipNames(out)).toEqual(expected.split(/\s+/).map((path) => `kit/${path}`));
    for (const [path, bytes] of Object.entries(extractZip(out)))
      expect(readFileSync(out.path(path)).equals(bytes)).toBe(true);
    expect(out.json('kit/.claude-plugin/plugin.json')).toMatchObject({ name: 'kit', author: { name: 'shop' } });
    expect(out.json('.claude-plugin/marketplace.json').plugins).toMatchObject([{ name: 'kit', source: './kit' }]);
    expect(out.run('doctor', '--strict', '--json').json.findings).toEqual([]);
    expect(project.snapshot()).toEqual(before);
    expect(result.next.join('\n')).toContain('claude plugin install kit@kit-marketplace');
  });

  test('has its names and paths rewritten', () => {
    expect(out.read('kit/agents/lead.md')).toBe(
      '---\nname: lead\n# Ours\ndescription: Leads. Example: an audit\ntools: Read, Agent(kit:auditor, Plan)\n---\nAsk `kit:auditor`, then run `/kit:ledger now`.\n',
    );
    expect(readPackedFrontMatter(out, 'agents/money--auditor.md').fields.skills).toEqual(['kit:ledger']);
    expect(readPackedFrontMatter(out, 'skills/audit/SKILL.md').fields.agent).toBe('kit:auditor');
    expect(readPackedFrontMatter(out, 'commands/git/ship.md').fields).toEqual({ description: 'Ship it' });
    expect(readPackedFrontMatter(out, 'skills/ledger/SKILL.md').body).toContain(
      '`${CLAUDE_PLUGIN_ROOT}/skills/ledger/scripts/total.sh`, not ~/.claude/skills/ledger.',
    );
    expect(out.json('kit/hooks/hooks.json').hooks).toMatchObject({
      SessionStart: [{ hooks: [{ command: '"${CLAUDE_PLUGIN_ROOT}/hooks/greet.sh"' }] }],
      UserPromptSubmit: [{ hooks: [{ command: 'node "${CLAUDE_PLUGIN_ROOT}/project/tools/remind.cjs" src/sum.js' }] }],
      SubagentStart: [{ matcher: '^(kit:auditor|Plan)$' }],
    });
  });

  test('gets a warning for each thing that is not packed', () => {
    expect(result.warnings).toEqual([
      expect.stringContaining('agents/README.md is left out'),
      expect.stringContaining('permissionMode, so it is removed from: lead'),
      expect.stringMatching(/cannot contain.*CLAUDE\.md; permissions in/),
    ]);
  });

  test.skipIf(isWindows)('keeps executable bits, in the directory and in the zip', () => {
    const getZipEntryMode = (path) => readZipBytes(out).readUInt32LE(readZipBytes(out).lastIndexOf(path) - 8) >>> 16;
    expect(['kit/hooks/greet.sh', 'kit/hooks/lib/words.sh'].map(getZipEntryMode)).toEqual([0o100755, 0o100644]);
    expect(statSync(out.path('kit/hooks/greet.sh')).mode & 0o111).toBe(0o111);
  });

  test.each(['Pacific/Kiritimati', 'America/St_Johns'])('gives the same zip in %s, saved with CRLF and a BOM', (TZ) => {
    const markdown = Object.entries(USER_FILES).filter(([path]) => path.endsWith('.md'));
    const other = createUserSetup(
      Object.fromEntries(markdown.map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`])),
    );
    utimesSync(other.path('.claude/hooks/greet.sh'), 0, 0);
    runPlumbline(['pack', '--name', 'kit', '--out', '.', '--yes'], { cwd: other.root, env: { TZ } });
    expect(readZipBytes(other).equals(readZipBytes(out))).toBe(true);
  });

  test('can be packed in part, with the skills that its agents preload', () => {
    const part = createPacker(project);
    const flags = ['--agents', 'auditor', '--skills', 'none', '--commands', 'none', '--hooks', 'remind', '--json'];
    const { contents } = part.pack(...flags).json;
    expect(contents).toEqual({ agents: ['auditor'], skills: ['ledger'], commands: [], hooks: ['remind'] });
    expect(part.out.has('kit/hooks/greet.sh')).toBe(false);
    expect(part.pack('--agents', 'lead').stdout).toMatch(/refer to these members, which are not packed:\s+auditor/);
  });

  test.each([
    [['--agents', 'auditer'], 'Did you mean "auditor"'],
    [['--name', '../up'], 'lower-case'],
    [['--name', 'claude-kit'], 'Anthropic'],
    [['--version', 'one'], '1.2.0'],
    [['--out', '.claude/skills'], 'outside .claude'],
    [['--out', 'CLAUDE.md'], 'not a directory'],
    [['--out', '.', '--name', 'src'], 'was not created by pack'],
    [['agents', 'skills', 'commands', 'hooks'].flatMap((part) => [`--${part}`, 'none']), 'nothing to pack'],
  ])('refuses %j', (flags, reason) => {
    expect(createPacker(project).pack(...flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    expect(project.snapshot()).toEqual(before);
  });
});

test('reference files are packed, and project state is only reported', () => {
  const { out, pack } = createPacker(
    createUserSetup({
      '.claude/commands/plan.md':
        '# Plan\nFill in ./.claude/templates/plan.md as .claude/agents/money/auditor.md says. Log to .claude/log.md.',
      '.claude/templates/plan.md': 'Plan',
      '.claude/log.md': '',
      '.claude/commands/sum.md': 'Read [it](../../src/sum.js).',
      '.claude/skills/ledger/more.md': 'Have `auditor` run .claude/skills/ledger/scripts/total.sh.',
    }),
  );
  expect(pack('--json').json.warnings.join()).toContain(
    'referenced but not packed: .claude/log.md (in .claude/commands/plan.md), src/sum.js (in .claude/commands/sum.md).',
  );
  expect(readPackedFrontMatter(out, 'commands/plan.md').body.trim()).toBe(
    '# Plan\nFill in ${CLAUDE_PLUGIN_ROOT}/templates/plan.md as ${CLAUDE_PLUGIN_ROOT}/agents/money--auditor.md says. Log to .claude/log.md.',
  );
  expect(out.read('kit/templates/plan.md')).toBe('Plan');
  expect(out.read('kit/skills/ledger/more.md')).toBe(
    'Have `kit:auditor` run <plugin directory>/skills/ledger/scripts/total.sh.',
  );
});

test("a skill's own hooks and allowed tools use the plugin's paths", () => {
  const front = `description: Taxes
allowed-tools: Bash(.claude/skills/tax/check.sh *), Skill(ledger)
hooks:
  Stop:
    - hooks:
        - { type: command, command: sh .claude/skills/tax/check.sh }
model: haiku`;
  const files = { '.claude/skills/tax/SKILL.md': `---\n${front}\n---\n`, '.claude/skills/tax/check.sh': '' };
  const { out, pack } = createPacker(createUserSetup(files));
  pack();
  expect(readPackedFrontMatter(out, 'skills/tax/SKILL.md').fields).toEqual({
    description: 'Taxes',
    'allowed-tools': 'Bash(${CLAUDE_PLUGIN_ROOT}/skills/tax/check.sh *), Skill(kit:ledger)',
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh "${CLAUDE_PLUGIN_ROOT}/skills/tax/check.sh"' }] }] },
    model: 'haiku',
  });
});

describe("Plumbline's set-up", () => {
  const project = createProject();
  project.run('--yes', '--preset', 'full');
  const readHookConfig = (out) => out.json('kit/hooks/plumbline/config.json');

  test("is packed without this project's commands, and with roles under the plugin's names", () => {
    const { out, pack } = createPacker(project);
    expect(pack().status).toBe(0);
    expect(out.run('doctor', '--strict', '--json').json.findings).toEqual([]);
    expect(readHookConfig(out)).toMatchObject({ hooks: { guard: true, evidence: false }, commands: [] });
    expect(readHookConfig(out).agents).toMatchObject({
      'kit:reviewer': 'reader',
      'kit:shop-orchestrator': 'orchestrator',
    });
    expect(out.read('kit/agents/shop-orchestrator.md')).not.toMatch(/`(coder|reviewer)`/);
    expect(listZipNames(out).join()).not.toMatch(/local|lock\.json|config\.yaml/);
  });

  test('can have its hooks selected individually', () => {
    const { out, pack } = createPacker(project);
    pack('--hooks', 'guard');
    expect(Object.keys(out.json('kit/hooks/hooks.json').hooks)).toEqual(['PreToolUse']);
    pack('--hooks', 'plumbline,evidence');
    expect(readHookConfig(out).hooks).toMatchObject({ guard: true, evidence: true });
    expect(readHookConfig(out).commands).toContainEqual(expect.objectContaining({ role: 'test' }));
  });
});

test("Plumbline's hooks are not packed when their program is missing", () => {
  const project = createProject({});
  project.run('--yes');
  project.delete('.claude/hooks/plumbline/run.hook');
  const { out, pack } = createPacker(project);
  expect(pack('--json').json.warnings.join()).toContain('run.hook are left out');
  expect(listZipNames(out).join()).not.toContain('hooks/');
});

describe('private content', () => {
  const getSkillFilePath = (name) => `.claude/skills/ledger/${name}`;

  test('is not packed', () => {
    const mine = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh .claude/hooks/mine.sh' }] }] } };
    const project = createUserSetup({ '.gitignore': 'ignored.md\nsettings.local.json\n' });
    appendFileSync(project.path('.git/info/exclude'), 'excluded.md\n');
    project.write('.claude/settings.local.json', JSON.stringify(mine));
    const names = '.env id_rsa notes.local.md ignored.md run.log node_modules/a/a.js evals/results/report.html';
    for (const file of [...names.split(' ').map(getSkillFilePath), '.claude/hooks/mine.sh'])
      project.write(file, 'PRIVATE');
    project.write('.claude/agents/excluded.md', '---\nname: excluded\ndescription: PRIVATE\n---\n');
    const { out, pack } = createPacker(project);
    expect(pack().status).toBe(0);
    expect(Object.entries(out.snapshot()).filter(([, text]) => /PRIVATE|mine\.sh/.test(text))).toEqual([]);
  });

  test.skipIf(isWindows)('is not reached through links, while a linked skill of the project is copied', () => {
    const project = createUserSetup({ '.env': 'PRIVATE', 'shared/tax/SKILL.md': '---\ndescription: Tax\n---\n' });
    const outside = createProject({ 'SKILL.md': 'PRIVATE' }, { git: false });
    symlinkSync(outside.root, project.path('.claude/skills/outside'));
    symlinkSync(project.path('shared/tax'), project.path('.claude/skills/tax'));
    const links = {
      a: outside.path('SKILL.md'),
      b: project.path('.env'),
      c: project.path('.git/config'),
      d: '.',
      e: 'e',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(getSkillFilePath(name)));
    const { out, pack } = createPacker(project);
    expect(pack().status).toBe(0);
    expect(Object.values(out.snapshot()).join()).not.toMatch(/PRIVATE|\(link to|\[core\]/);
    expect(listZipNames(out)).toContain('kit/skills/tax/SKILL.md');
  });

  test.each([
    [getSkillFilePath('notes.md'), `one\n${TOKEN}`, 'notes.md:2'],
    ['.claude/commands/x.md', TOKEN, 'x.md:1'],
    [
      '.claude/settings.json',
      `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a ${TOKEN}"}]}]}}`,
      'settings.json',
    ],
  ])('stops the pack when it is a secret in %s', (file, text, location) => {
    const { out, pack } = createPacker(createUserSetup({ [file]: text }));
    const { status, output } = pack();
    expect([status, output.includes(location), output.includes(TOKEN), out.has('.')]).toEqual([2, true, false, false]);
  });

  test('includes a hook whose script is in a home directory', () => {
    const commands = ['sh "$HOME"/a.sh', '/Users/me/bin/b.py', 'date >> ~/claude.log'];
    const hooks = { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] };
    const { out, pack } = createPacker(createUserSetup({ '.claude/settings.json': JSON.stringify({ hooks }) }));
    expect(pack('--json').json.warnings.join()).toContain('its script is in a home directory');
    expect(out.json('kit/hooks/hooks.json').hooks.Stop).toMatchObject([{ hooks: [{ command: commands[2] }] }]);
  });

  test('can be left out by a pattern', () => {
    const { out, pack } = createPacker(createUserSetup({ [getSkillFilePath('fixtures/key.txt')]: TOKEN }));
    expect(pack('--exclude', 'fixtures/').status).toBe(0);
    expect(listZipNames(out).join()).not.toContain('fixtures');
  });
});

describe('packing again', () => {
  test("drops stale files, and keeps other plugins and the user's additions", () => {
    const project = createUserSetup();
    const { out, pack } = createPacker(project);
    pack('--version', '2.0.0', '--author', 'The shop');
    pack('--name', 'other');
    const first = out.snapshot();
    expect(pack().stdout).toContain('Nothing to change');
    expect(out.snapshot()).toEqual(first);

    out.write('kit/LICENSE', 'MIT');
    out.write('kit/.env', 'A=1');
    out.write('kit/README.md', 'Mine');
    out.edit('kit/.claude-plugin/plugin.json', (text) => text.replace('{', '{\n  "license": "MIT",'));
    project.delete('.claude/skills/audit');
    expect(pack('--json').json.warnings.at(-1)).toContain('still 2.0.0');
    expect(['kit/skills/audit', 'other/skills/audit', 'kit/.env'].map(out.has)).toEqual([false, true, true]);
    expect(listZipNames(out).filter((name) => /LICENSE|\.env|audit\//.test(name))).toEqual(['kit/LICENSE']);
    expect(out.read('kit/README.md')).toBe('Mine');
    expect(out.json('kit/.claude-plugin/plugin.json')).toMatchObject({ license: 'MIT', author: { name: 'The shop' } });
    expect(out.json('.claude-plugin/marketplace.json').plugins.map(({ name }) => name)).toEqual(['kit', 'other']);
  });

  test.each([
    ['keep', 'Mine'],
    ['replace', 'Theirs'],
  ])('asks about a file that changed on both sides, until told to %s it', (side, winner) => {
    const project = createUserSetup();
    const { out, pack } = createPacker(project);
    pack();
    out.edit('kit/agents/lead.md', (text) => `${text}Mine`);
    project.edit('.claude/agents/lead.md', (text) => `${text}Theirs`);
    expect([pack().status, pack().status, pack('--on-conflict', side).status, pack().status]).toEqual([1, 1, 0, 0]);
    expect(out.read('kit/agents/lead.md').endsWith(winner)).toBe(true);
    expect(Buffer.from(extractZip(out)['kit/agents/lead.md']).toString()).toBe(out.read('kit/agents/lead.md'));
  });

  test.skipIf(isWindows)('updates a changed executable bit', () => {
    const project = createUserSetup();
    const { out, pack } = createPacker(project);
    pack();
    chmodSync(project.path('.claude/hooks/lib/words.sh'), 0o700);
    pack();
    expect(statSync(out.path('kit/hooks/lib/words.sh')).mode & 0o777).toBe(0o755);
  });

  test("leaves another plugin's entry of the same name alone", () => {
    const { out, pack } = createPacker(createUserSetup());
    out.write('.claude-plugin/marketplace.json', '{"name":"m","plugins":[{"name":"kit","source":"./plugins/kit"}]}');
    expect(pack()).toMatchObject({ status: 2, stderr: expect.stringContaining('lists another plugin') });
  });
});

test.each([
  'name: team:odd',
  'name: odd\ntools: [All tools]',
  'name: odd\nhooks:\n  PreToolUse: [{ hooks: [guard.sh] }]',
  'name: odd\nPreToolUse: [{ hooks: [{ type: command, command: guard.sh }] }]',
])('an agent that the client would not load is excluded, with a warning: %j', (fields) => {
  const project = createUserSetup();
  project.write('.claude/agents/odd.md', `---\n${fields}\ndescription: Odd\n---\nHelp.\n`);
  const { out, pack } = createPacker(project);
  expect(pack('--json').json.warnings).toContainEqual(expect.stringContaining('odd.md is left out: Claude Code drops'));
  expect(listZipNames(out)).not.toContain('kit/agents/odd.md');
});
