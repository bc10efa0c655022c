import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { readFrontMatter } from '../../src/clients/claude/front-matter.ts';
import {
  AGENT,
  createDoctorProject,
  createMarkdown,
  getFindings,
  MANIFEST,
  MARKETPLACE,
  SETTINGS,
  SKILL,
} from '../support/doctor-project.ts';

const KEYS = [
  'name',
  'description',
  'hooks',
  'PreToolUse',
  'Stop',
  'matcher',
  'type',
  'command',
  'args',
  'if',
  'timeout',
  'permissions',
  'allow',
  'deny',
  'agent',
  'agents',
  'skills',
  'tools',
  'model',
  'mcpServers',
  'plugins',
  'source',
  'url',
  'metadata',
  'pluginRoot',
  'statusLine',
  'context',
  'effort',
  'paths',
  'constructor',
  '__proto__',
];
const STRINGS = [
  'command',
  '',
  '.',
  './',
  '../..',
  '/',
  'Bash(',
  'Write(a)',
  '(a+)+$',
  'node $CLAUDE_PROJECT_DIR/"',
  './\0',
  'helper',
  'fork',
];

const { value: arbitraryValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 6 },
    fc.constantFrom(...STRINGS, null, true, 5000),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('object'),
  ),
  object: fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 6 }),
}));
const arbitraryFields = fc.dictionary(fc.constantFrom(...KEYS), arbitraryValue, { minKeys: 8, maxKeys: 20 });

test('arbitrary values produce findings that name their file, and never a crash', () => {
  const files = [SETTINGS, '.mcp.json', MANIFEST, MARKETPLACE, 'hooks/hooks.json', '.claude/plumbline/config.yaml'];
  const project = createDoctorProject({});
  fc.assert(
    fc.property(arbitraryFields, (value) => {
      const handlers = [value, { ...value, type: 'command' }];
      const text = JSON.stringify(
        {
          'doctor.off': value.name,
          hooks: { Stop: [{ ...value, hooks: handlers }] },
          plugins: [value],
          mcpServers: { value },
          ...value,
        },
        null,
        1,
      );
      for (const file of files) project.write(file, text);
      for (const file of [AGENT, SKILL]) project.write(file, createMarkdown(text));
      for (const { rule, file, message } of getFindings(project))
        expect(project.has(file) && rule !== 'file-unreadable', message).toBe(true);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each([
  ['nested JSON', SETTINGS, `{"a":${'['.repeat(100_000)}`],
  ['nested but valid JSON', SETTINGS, `{"agent":${'['.repeat(100_000)}${']'.repeat(100_000)}}`],
  ['nested YAML', AGENT, createMarkdown(`name:\n  ${'['.repeat(50_000)}`)],
  [
    'a list that contains itself',
    AGENT,
    createMarkdown('name: helper\ndescription: Helps\nmodel: &a [*a]\nhooks: &b { Stop: [{ hooks: [*b] }] }'),
  ],
  [
    'a nested shell line',
    SETTINGS,
    JSON.stringify({
      model: 1,
      statusLine: { type: 'command', command: `$CLAUDE_PROJECT_DIR ${'$('.repeat(20_000)}` },
    }),
  ],
  [
    'a matcher that backtracks',
    SETTINGS,
    JSON.stringify({ model: 1, hooks: { PreToolUse: [{ matcher: `${'(.*)*'.repeat(9)}!`, hooks: [] }] } }),
  ],
])('%s gives a finding that names the file', (_, file, text) => {
  expect(getFindings(createDoctorProject({ [file]: text })).map((finding) => finding.file)).toContain(file);
});

test('front matter that is valid YAML has the fields that the YAML parser returns', () => {
  const value = fc.array(
    fc.constantFrom('a', 'B c', ' ', ':', '#', '"', "'", '-', ',', 'true', 'null', '1', '[', ']', '\\'),
    { maxLength: 4 },
  );
  const line = fc
    .tuple(fc.constantFrom('a: ', 'b: ', 'c:', '- ', '  - ', '  ', '# ', ''), value)
    .map(([start, rest]) => start + rest.join(''));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), (lines) => {
      const source = `z: y\n${lines.join('\n')}`;
      fc.pre(!source.includes('---'));
      const tree = parseDocument(`${source}\n`, { logLevel: 'error' });
      fc.pre(tree.errors.length === 0);
      expect(readFrontMatter(createMarkdown(source)).fields).toEqual(tree.toJS());
    }),
    { seed: 1, numRuns: 1000 },
  );
});
