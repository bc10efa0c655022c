import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/doctor/rules.ts';
import {
  AGENT,
  createAgent,
  createDoctorProject,
  createManifest,
  createMarkdown,
  createMarketplace,
  createPermissions,
  createSkill,
  createStopHook,
  createToolHook,
  getFindings,
  LOCAL,
  MANIFEST,
  MARKETPLACE,
  PACKAGE,
  SETTINGS,
  SKILL,
  summarizeFindings,
} from '../support/doctor-project.ts';
import { FINDING_CASES } from './finding-cases.ts';

/** Set-ups that the client loads as intended, and that must produce no finding. */
const VALID_SETUPS = {
  'tools as text, with spaces or as a list': {
    [AGENT]: createAgent('tools: Read, Grep Glob\ndisallowedTools: [Task, mcp__db__drop]'),
  },
  'front matter that only the client can repair': {
    [AGENT]: createMarkdown('name: helper\ndescription: Use when: tests fail\ntools: *'),
  },
  'whitespace after the opening delimiter': { [AGENT]: createAgent('tools: Read').replace('---', '--- \t') },
  'a million blank lines in front matter': { [AGENT]: createAgent(`${'\n'.repeat(1_000_000)}tools: Read`) },
  'a duplicate key and tabs': { [AGENT]: createAgent('tools: Read\ntools:\n\t- Grep') },
  'full model ids, and user-defined fields': {
    [AGENT]: createAgent('model: us.anthropic.claude-sonnet-4-5\ncategory: quality'),
  },
  'a README among the agents': { '.claude/agents/README.md': '# Agents\n\n---\n\nAbout: them\n' },
  'a retired tool beside its successor': createToolHook('Edit|MultiEdit|Write'),
  'matchers as patterns': {
    [SETTINGS]: {
      hooks: {
        PreToolUse: ['Bash.*', 'mcp__db__.*', '^(Edit|Write)$', '*'].flatMap(
          (matcher) => createToolHook(matcher)[SETTINGS].hooks.PreToolUse,
        ),
      },
    },
  },
  'handles, packages and code that look like imports': {
    'CLAUDE.md': 'Ask @dana about @types/node.\n\n`@gone.md`\n\n```\n@gone.md\n```\n\n- Run `cat @gone.md`\n',
  },
  'paths that are built or personal': {
    '.gitignore': 'out/\n',
    'CLAUDE.md': '@out/api.md @~/notes.md [API](out/api.md)',
  },
  'local files that git does not ignore': {
    [SETTINGS]: {},
    'CLAUDE.md': '@notes.local.md @.claude/.handoff.md `.claude/settings.local.json`',
  },
  'escaped import markers': { 'CLAUDE.md': '\\@gone.md and *a* \\@gone.md and &#64;gone.md' },
  'links in examples': {
    [SKILL]: createSkill('', '[a](https://example.com/a.md) [b](<name>.md) [c](url)\n\n```md\n[d](gone.md)\n```\n'),
  },
  "a sub-project's command, and one to avoid": {
    ...PACKAGE,
    'web/package.json': { scripts: { e2e: 'true' } },
    'CLAUDE.md': 'Run `npm run e2e`.\nNever run `npm run wipe`.',
  },
  'a document inside a fence of its own kind': {
    [AGENT]: `${createAgent()}\n\`\`\`md\n\`\`\`sh\nls\n\`\`\`\n[Next](part-2.md)\n\`\`\`\n`,
  },
  'a list of files in a fence, and a placeholder name': {
    'CLAUDE.md': '```\nsrc/config.ts  The settings\n```\n\nCheck with `bash -n script.sh`.',
  },
  'an indented tree of files, with comments': { 'CLAUDE.md': '```\nshop/\n  api/cart.ts   # The cart\n```\n' },
  'text after a command, and placeholders for its name': {
    ...PACKAGE,
    Makefile: 'test:\n\ttrue\n',
    'CLAUDE.md': [
      '```',
      ...['  Run the tests', '→ review', '- all tests', '// all', '运行测试', 'or make'].map(
        (suffix) => `make test ${suffix}`,
      ),
      ...['test: all', 'test/lint', 'SCRIPT_NAME'].map((suffix) => `npm run ${suffix}`),
      'make sure that it passes',
      '```',
    ].join('\n'),
  },
  'commands of another repository or machine': {
    ...PACKAGE,
    'CLAUDE.md': [
      'Then run `firmware/scripts/flash.sh --all`.',
      '```sh\ncd ../firmware\nnpm run flash\n```',
      '```sh\nssh shop\n./restart.sh\n```',
      '```sh\n# In your clone of the samples\ncd hello && npm start\n```',
    ].join('\n\n'),
  },
  'warnings and examples in other languages': {
    ...PACKAGE,
    'api/cart.proto': '',
    'CLAUDE.md': '不要运行 `npm run wipe`\n\nNunca `npm run wipe`\n\n`api/xxx_service.proto`',
  },
  'a submodule that is not checked out': {
    ...PACKAGE,
    ...createStopHook({ command: 'node "$CLAUDE_PROJECT_DIR"/kit/stop.js' }),
    '.gitmodules': '[submodule "kit"]\n\tpath = kit\n',
    'CLAUDE.md': '@kit/rules.md\n\n[Guide](kit/guide.md), `cd kit && npm run sync`',
  },
  'an AGENTS.md that is nearly a copy': {
    'CLAUDE.md': '# Claude\n1\n2\n3\n4\n5\n6\n7\n',
    'AGENTS.md': '# Agents\n1\n2\n3\n4\n5\n6\n7\n',
  },
  'a skill that a manifest names again': {
    [MANIFEST]: createManifest({ skills: ['./skills/deploy'] }),
    'skills/deploy/SKILL.md': createSkill(),
  },
  'a template among the agents': { '.claude/agents/_template.md': createMarkdown('name: [name]\ntools: Read') },
  'scripts inside .claude-plugin': { [MANIFEST]: createManifest(), '.claude-plugin/hooks/start.js': '' },
  "an example's command": {
    ...PACKAGE,
    'examples/demo/package.json': { scripts: { tour: 'true' } },
    'CLAUDE.md': 'Run `npm run tour`.',
  },
  'a global install': { ...PACKAGE, 'pnpm-lock.yaml': '', 'CLAUDE.md': 'Run `npm install -g pnpm`.' },
  'the managed block as an example, and one that only imports': {
    'CLAUDE.md': '<!-- plumbline:begin -->\n@AGENTS.md\n<!-- plumbline:end -->\n',
    'AGENTS.md': '```md\n<!-- plumbline:begin -->\n## Agent team\n<!-- plumbline:end -->\n```\n',
  },
  'an imported AGENTS.md': { 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'Two' },
  'an AGENTS.md alone, and one in a fixture': { 'AGENTS.md': 'Two', 'fixtures/a/CLAUDE.md': '@gone.md' },
  'a hook that checks for its script': createStopHook({
    command: '[ -f "$CLAUDE_PROJECT_DIR/a.js" ] && node "$CLAUDE_PROJECT_DIR/a.js"',
  }),
  'a long timeout in seconds': createStopHook({ command: 'true', timeout: 3600 }),
  'a Write rule beside its Edit rule': createPermissions(
    'deny',
    'Write(.env)',
    'Edit(.env)',
    'Read(.env.*)',
    'Read(!.env.example)',
  ),
  'settings that the client tolerates': {
    [SETTINGS]: { $schema: 'x', env: { PORT: 3 }, effortLevel: 'max', hooks: { PreToolUse: null } },
    [LOCAL]: '',
  },
  'secrets from the environment': {
    '.mcp.json': {
      mcpServers: {
        db: { command: 'node', env: { API_KEY: '${DB_KEY_2024_PRODUCTION}', TOKEN: 'your-token-goes-here-1' } },
      },
    },
  },
  'a marketplace entry without a manifest': {
    [MARKETPLACE]: createMarketplace({ name: 'kit', source: './', skills: ['./skills/ops/deploy'] }),
    'skills/ops/deploy/SKILL.md': createSkill(),
  },
};

describe('finds', () => {
  for (const [finding, text, files, options] of FINDING_CASES) {
    test.skipIf(process.platform === 'win32' && text === 'not executable')(`${finding}: ${text}`, () => {
      const findings = getFindings(createDoctorProject(files, options));
      expect(findings.map(({ rule, file, line }) => `${rule} ${file}:${line}`)).toEqual([finding]);
      expect(findings[0].message).toContain(text);
    });
  }

  test('a personal file that is tracked in spite of .gitignore', () => {
    const project = createDoctorProject({ [LOCAL]: {}, '.gitignore': `${LOCAL}\n` }, { git: true });
    expect(summarizeFindings(project)).toEqual([]);
    project.git('add', '-f', LOCAL);
    expect(summarizeFindings(project)).toEqual([`local-file-shared ${LOCAL}:1`]);
  });

  test('a case for every rule', () => {
    expect(new Set(FINDING_CASES.map(([finding]) => finding.split(' ')[0]))).toEqual(new Set(Object.keys(RULES)));
  });

  test('the same findings in files saved with a BOM and CRLF', () => {
    for (const [finding, text, files, options] of FINDING_CASES.filter(
      ([name]) => !/^(file-unreadable|script-not)/.test(name),
    )) {
      const project = createDoctorProject(files, options);
      for (const file of Object.keys(files))
        project.edit(file, (content) => `\uFEFF${content.replaceAll('\n', '\r\n')}`);
      expect(summarizeFindings(project), text).toEqual([finding]);
    }
  });

  test.skipIf(process.platform === 'win32')('a #! line that ends in CRLF', () => {
    const project = createDoctorProject({
      ...createStopHook({ command: '"$CLAUDE_PROJECT_DIR"/a.sh' }),
      'a.sh': '#!/bin/sh\r\n',
    });
    chmodSync(project.path('a.sh'), 0o755);
    expect(summarizeFindings(project)).toEqual([`script-not-runnable ${SETTINGS}:8`]);
  });
});

test.each(Object.entries(VALID_SETUPS))('accepts %s', (_, files) => {
  expect(summarizeFindings(createDoctorProject(files))).toEqual([]);
});
