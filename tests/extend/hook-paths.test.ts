import { expect, test } from 'vitest';
import { createDoctorContext } from '../../src/doctor/context.ts';
import { createPluginBuilder } from '../../src/plugin/plugin-builder.ts';
import { createScriptRelocator, relocateHandler } from '../../src/plugin/scripts.ts';
import { createProject } from '../support/project.ts';

const FILES =
  '.claude/hooks/a.sh .claude/hooks/b.py .claude/notes.md .claude/settings.json tools/c.js src/d.js manage.py gradlew';
const { root } = createProject(
  Object.fromEntries([...FILES.split(' '), '.claude/hooks/my e.sh'].map((file) => [file, ''])),
);
const relocateTestHandler = (handler) =>
  relocateHandler(handler, root, createScriptRelocator(createPluginBuilder(createDoctorContext(root), []), new Set()));
const toPluginArgument = (path) => `"\${CLAUDE_PLUGIN_ROOT}/${path}"`;
const A = toPluginArgument('hooks/a.sh');

test.each([
  ['.claude/hooks/a.sh', A],
  ['bash ./.claude/hooks/a.sh --fast', `bash ${A} --fast`],
  ['$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh', A],
  ['"${CLAUDE_PROJECT_DIR:-.}"/.claude/hooks/a.sh', A],
  ['"$(git rev-parse --show-toplevel)/.claude/hooks/a.sh"', A],
  [`'${root}/.claude/hooks/a.sh'`, A],
  ["sh '.claude/hooks/my e.sh'", `sh ${toPluginArgument('hooks/my e.sh')}`],
  ['[ -f .claude/hooks/a.sh ] && . .claude/hooks/a.sh || true', `[ -f ${A} ] && . ${A} || true`],
  [
    'cd "$CLAUDE_PROJECT_DIR" && uv run .claude/hooks/b.py',
    `cd "$CLAUDE_PROJECT_DIR" && uv run ${toPluginArgument('hooks/b.py')}`,
  ],
  ['cd $CLAUDE_PROJECT_DIR/.claude/hooks && python3 b.py', `cd ${toPluginArgument('hooks')} && python3 b.py`],
  ["bash -c 'python3 .claude/hooks/b.py'", `bash -c 'python3 ${toPluginArgument('hooks/b.py')}'`],
  ['echo "$(cat .claude/notes.md)"', `echo "$(cat ${toPluginArgument('notes.md')})"`],
  ['npx tsx tools/c.js src/d.js', `npx tsx ${toPluginArgument('project/tools/c.js')} src/d.js`],
])('%s is moved into the plugin', (command, expected) => {
  expect(relocateTestHandler({ command }).command).toBe(expected);
});

test.each([
  'npx eslint src/d.js',
  './gradlew check',
  'python manage.py check',
  'date >> .claude/notes.md',
  'jq . .claude/settings.json',
  '~/.claude/hooks/a.sh',
  '../.claude/hooks/a.sh',
  'echo "see .claude/hooks/a.sh"',
  '.claude/hooks/gone.sh',
])("%s stays the project's", (command) => {
  expect(relocateTestHandler({ command }).command).toBe(command);
});

test('a command with args is moved without quotes', () => {
  expect(
    relocateTestHandler({ command: 'python3', args: ['${CLAUDE_PROJECT_DIR}/.claude/hooks/b.py', 'src/d.js'] }),
  ).toEqual({
    command: 'python3',
    args: ['${CLAUDE_PLUGIN_ROOT}/hooks/b.py', 'src/d.js'],
  });
});
