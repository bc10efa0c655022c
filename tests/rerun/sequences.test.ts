import { cpSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPersonalPath } from '../../src/base/project-paths.ts';
import { getPropertyOptions } from '../support/property.ts';
import {
  applyTestPlan,
  BLOCK_BEGIN,
  CODER,
  CONFIG,
  createNodeProject,
  editJsonFile,
  formatJson,
  GUARD,
  HOOK_CONFIG,
  LOCAL_ANSWERS,
  LOCAL_DIRECTORY,
  LOCAL_SETTINGS,
  LOCK,
  listWrites,
  plans,
  SETTINGS,
} from '../support/setup.ts';
import { toCrlf } from '../support/text.ts';

const ORCHESTRATOR = '.claude/agents/shop-orchestrator.md';
const SKILL = '.claude/skills/ideate/SKILL.md';
const MARKDOWN_PATHS = ['CLAUDE.md', 'CLAUDE.md', 'AGENTS.md', 'KNOWN_ISSUES.md', CODER, ORCHESTRATOR, SKILL];
const ANSWERS = [
  ...['preset=lean', 'preset=team', 'packs=lifecycle', 'packs=', 'instructions=agents', 'instructions=claude'],
  ...['commands.test=make check', 'commands.test=', 'commands.lint=none', 'commitConvention=conventional'],
  ...['houseRules=Amounts are in cents.', 'houseRules=', 'issueLog=docs/log.md', 'issueLog=none', 'orchestrator=boss'],
  ...['hooks.guard=off', 'hooks.reminder=on', 'local.hooks.loop=off', 'readableEnvFiles=.env', 'models.coder=opus'],
  ...['policy=auto', 'policy=never', 'policy=none', 'defaultAgent=true', 'defaultAgent=false', 'omit=', 'local.omit='],
];
const USER_HOOK_GROUP = { hooks: [{ type: 'command', command: 'echo mine' }] };

const createTextArbitrary = (...texts) =>
  fc
    .tuple(fc.constantFrom(...texts), fc.constantFrom('', '', '\uFEFF'), fc.boolean(), fc.boolean())
    .map(([text, bom, isCrlf, isTrimmed]) => bom + (isCrlf ? toCrlf : String)(isTrimmed ? text.trimEnd() : text));
const startingFiles = fc.record(
  {
    'CLAUDE.md': createTextArbitrary('# Shop\n\n* Amounts are in cents.\n', 'Заметки\n\n\n', '\n'),
    'AGENTS.md': createTextArbitrary('# Agents\n'),
    '.gitignore': createTextArbitrary('node_modules\n', '*.local.json\n', '\n'),
    '.prettierrc': fc.constant('{}\n'),
    '.markdownlint.json': fc.constant('{}\n'),
    'biome.jsonc': createTextArbitrary('{\n\t// Ours.\n\t"organizeImports": {} // Why.\n}\n'),
    'eslint.config.js': createTextArbitrary("import shared from 'shared';\n\nexport default [\n  shared,\n];\n"),
    [CODER]: createTextArbitrary('---\nname: coder\ndescription: Mine.\n---\nMy own.\n'),
    [SETTINGS]: createTextArbitrary(
      '{}\n',
      '\n',
      formatJson(
        { permissions: { deny: ['Read(.env)'], allow: [] }, hooks: { SessionStart: [USER_HOOK_GROUP] } },
        '\t',
      ),
      formatJson({ permissions: {}, agent: 'mine' }, 0),
    ),
  },
  { requiredKeys: [], noNullPrototype: true },
);

const createStepArbitrary = (kind, fields = {}) =>
  fc.record({ kind: fc.constant(kind), ...fields }, { noNullPrototype: true });
const createChoiceArbitrary = (...values) => fc.constantFrom(...values);
const runStep = createStepArbitrary('run', {
  pairs: fc.subarray(ANSWERS, { maxLength: 2 }),
  resolution: createChoiceArbitrary(undefined, 'keep'),
});
const repositoryChangeStep = createStepArbitrary('changeRepository', {
  script: createChoiceArbitrary('test', 'lint', 'build'),
  nested: fc.boolean(),
});
const userEditStep = fc.oneof(
  createStepArbitrary('addLine', { file: createChoiceArbitrary(...MARKDOWN_PATHS), position: fc.nat(60) }),
  createStepArbitrary('changeLine', { file: createChoiceArbitrary(...MARKDOWN_PATHS), position: fc.nat(60) }),
  createStepArbitrary('deleteLine', { file: createChoiceArbitrary(...MARKDOWN_PATHS), position: fc.nat(60) }),
  createStepArbitrary('append', { file: createChoiceArbitrary('.gitignore', CONFIG, LOCAL_ANSWERS, GUARD) }),
  createStepArbitrary('addRule', { file: createChoiceArbitrary(SETTINGS, LOCAL_SETTINGS), position: fc.nat(20) }),
  createStepArbitrary('editEntry', {
    file: createChoiceArbitrary(SETTINGS, LOCAL_SETTINGS),
    editName: createChoiceArbitrary('timeout', 'rule', 'hook', 'agent', 'mode'),
  }),
  createStepArbitrary('deleteFile', {
    file: createChoiceArbitrary(...MARKDOWN_PATHS, GUARD, SETTINGS, LOCAL_SETTINGS),
  }),
  createStepArbitrary('restyle', {
    file: createChoiceArbitrary(...MARKDOWN_PATHS, CONFIG, LOCK, GUARD, HOOK_CONFIG, SETTINGS, '.gitignore'),
  }),
);

/** Applies `change` to one line below the front matter, unless that line is a marker or the user wrote it. */
function editLine(text, position, change) {
  const lines = text.split(/(?<=\n)/);
  const start = /^\uFEFF?---/.test(text)
    ? lines.findIndex((line, index) => index > 0 && line.startsWith('---')) + 1
    : 0;
  const index = start + (position % Math.max(lines.length - start, 1));
  if (/plumbline:|mine-/.test(lines[index] ?? 'mine-')) return text;
  return lines.with(index, change(lines[index])).join('');
}

const ENTRY_EDITS = {
  timeout: ({ hooks }) => Object.assign(hooks?.PreToolUse?.at(-1)?.hooks[0] ?? {}, { timeout: 5 }),
  rule: ({ permissions }) => /^Read\(~/.test(permissions?.deny?.at(-1)) && permissions.deny.pop(),
  hook: ({ hooks }) => delete hooks?.PostToolUse,
  agent: (settings) => delete settings.agent,
  mode: ({ permissions }) => Object.assign(permissions ?? {}, { defaultMode: 'plan' }),
};
const EDITS = {
  addLine: (project, { file, position }, marker) =>
    project.edit(file, (text) => editLine(text, position, (old) => `${marker}\n${old}`)),
  changeLine: (project, { file, position }, marker) =>
    project.edit(file, (text) => editLine(text, position, () => `* ${marker}\n`)),
  deleteLine: (project, { file, position }) => project.edit(file, (text) => editLine(text, position, () => '')),
  append: (project, { file }, marker) =>
    project.edit(file, (text) => `${text}\n${file === GUARD ? '//' : '#'} ${marker}\n`),
  addRule: (project, { file, position, tool = 'Read' }, marker) =>
    editJsonFile(project, file, (settings) => {
      settings.permissions = { deny: [], ...settings.permissions };
      settings.permissions.deny.splice(position, 0, `${tool}(${marker})`);
    }),
  editEntry: (project, { file, editName }) => editJsonFile(project, file, ENTRY_EDITS[editName]),
  deleteFile: (project, { file }) => project.delete(file),
  restyle: (project, { file }) =>
    project.write(file, toCrlf(file.endsWith('.json') ? formatJson(project.json(file), '\t') : project.read(file))),
};

function applyRepositoryChange(project, { script, nested }) {
  editJsonFile(project, 'package.json', ({ scripts }) => {
    const [from, to] = script in scripts ? [script, `${script}:all`] : [`${script}:all`, script];
    scripts[to] = scripts[from];
    delete scripts[from];
  });
  if (nested && project.has('api')) project.delete('api');
  else if (nested) project.write('api/AGENTS.md', '# API\n');
}

const selectFiles = (snapshot, test = () => true) =>
  Object.fromEntries(Object.entries(snapshot).filter(([path, content]) => content !== '(directory)' && test(path)));
const isOutsideJournal = (path) => !new RegExp(`^${LOCAL_DIRECTORY}/(undo/|\\.gitignore)`).test(path);
const listUserMarkers = (files) =>
  Object.entries(files)
    .flatMap(([path, text]) => (text.match(/mine-\d+/g) ?? []).map((marker) => `${marker} in ${path}`))
    .sort();

/** Applies `plan`, and asserts that it writes exactly the previewed content and preserves all of the user's text. */
async function applyAndVerifyPlan(project, plan) {
  const before = selectFiles(project.snapshot(), isOutsideJournal);
  await applyTestPlan(plan);
  const after = selectFiles(project.snapshot(), isOutsideJournal);
  const previewed = { ...before };
  for (const { path, action, content } of listWrites({ files: plan.files })) {
    if (action === 'delete') delete previewed[path];
    else previewed[path] = Buffer.from(content).toString('latin1');
  }
  expect(after).toEqual(previewed);
  expect(listUserMarkers(after)).toEqual(listUserMarkers(before));
  return before;
}

/** Simulates a clone by copying all files except the personal ones, which is faster than running git. */
function simulateClone(project) {
  const clone = createNodeProject({}, { name: 'elsewhere' });
  rmSync(clone.root, { recursive: true });
  const isShared = (file) => !isPersonalPath(`${file.slice(project.root.length + 1).replaceAll('\\', '/')}`);
  cpSync(project.root, clone.root, { recursive: true, filter: (file) => isShared(file) && isShared(`${file}/x`) });
  return clone;
}

async function runInTemporaryProject(files, operation) {
  const projects = [createNodeProject(files)];
  try {
    await operation(projects[0], () => projects[projects.push(simulateClone(projects[0])) - 1]);
  } finally {
    for (const { root } of projects) rmSync(dirname(root), { recursive: true });
  }
}

const formatChanges = (changes) => changes.map(({ path, action }) => `${action} ${path}`);

test('any sequence of edits, runs, undos and removals preserves user text, is idempotent and writes the preview', async () => {
  const anyStep = fc.oneof(
    { arbitrary: userEditStep, weight: 8 },
    { arbitrary: runStep, weight: 5 },
    { arbitrary: repositoryChangeStep, weight: 1 },
    { arbitrary: createStepArbitrary('undo'), weight: 2 },
    { arbitrary: createStepArbitrary('remove'), weight: 1 },
  );
  const steps = fc.array(anyStep, { minLength: 4, maxLength: 14, size: 'max' });
  const property = fc.asyncProperty(startingFiles, runStep, steps, (files, first, rest) =>
    runInTemporaryProject(files, async (project) => {
      for (const [index, next] of [first, ...rest].entries()) {
        if (next.kind === 'changeRepository') applyRepositoryChange(project, next);
        else if (next.kind === 'undo') await applyAndVerifyPlan(project, plans.undo(project));
        else if (next.kind === 'remove') {
          await applyAndVerifyPlan(project, plans.remove(project));
          expect(formatChanges(listWrites(plans.remove(project)))).toEqual([]);
          expect(project.has('CLAUDE.md') ? project.read('CLAUDE.md') : '').not.toContain(BLOCK_BEGIN);
        } else if (next.kind === 'run') {
          await applyAndVerifyPlan(project, plans.setup(project, next.pairs, next.resolution));
          expect(formatChanges(listWrites(plans.setup(project)))).toEqual([]);
        } else if (project.has(next.file) && project.read(next.file).trim()) {
          EDITS[next.kind](project, next, `mine-${index}`);
        }
      }
    }),
  );
  await fc.assert(property, getPropertyOptions(30));
});

test('undo restores the exact bytes from before each run, whatever was edited earlier', async () => {
  const rounds = fc.array(fc.tuple(fc.array(userEditStep, { maxLength: 3 }), runStep, fc.boolean()), { maxLength: 4 });
  const property = fc.asyncProperty(startingFiles, runStep, rounds, (files, first, rest) =>
    runInTemporaryProject(files, async (project) => {
      for (const [edits, { pairs }, replaces] of [[[], first, false], ...rest]) {
        for (const edit of edits)
          if (project.has(edit.file) && project.read(edit.file).trim()) EDITS[edit.kind](project, edit, 'mine-1');
        const plan = plans.setup(project, pairs, replaces ? 'replace' : undefined);
        if (listWrites(plan).length === 0) continue;
        const before = project.snapshot();
        await applyTestPlan(plan);
        await applyTestPlan(plans.undo(project));
        // An ignore line is retained while its personal file exists.
        const isCompared = (path) => path !== '.gitignore' || !(LOCAL_SETTINGS in before);
        expect(selectFiles(project.snapshot(), isCompared)).toEqual(selectFiles(before, isCompared));
        await applyTestPlan(plans.setup(project, pairs, replaces ? 'replace' : undefined));
      }
    }),
  );
  await fc.assert(property, getPropertyOptions(12));
});

test('after any runs, a clone passes the check, and remove restores the original bytes in the project and the clone', async () => {
  const property = fc.asyncProperty(startingFiles, fc.array(runStep, { minLength: 1, maxLength: 4 }), (files, runs) =>
    runInTemporaryProject(files, async (project, createClone) => {
      const original = project.snapshot();
      for (const { pairs } of runs) await applyTestPlan(plans.setup(project, pairs));
      const clone = createClone();
      const check = plans.setup(clone, [], undefined, { personal: false });
      expect(formatChanges(check.files.filter(({ action }) => action !== 'keep'))).toEqual([]);
      for (const copy of [project, clone]) {
        await applyTestPlan(plans.remove(copy));
        expect(copy.snapshot()).toEqual(original);
      }
    }),
  );
  await fc.assert(property, getPropertyOptions(20));
});

test('an edit is not drift, unless it deletes managed content', async () => {
  const edits = fc.array(
    userEditStep
      .filter(({ kind, editName }) => kind !== 'deleteFile' && !['rule', 'hook'].includes(editName))
      // The managed exceptions would cancel an earlier `Read` rule, so a run would reorder the list.
      .map((edit) => ({ ...edit, tool: 'Bash' })),
    { minLength: 1, maxLength: 6 },
  );
  const property = fc.asyncProperty(startingFiles, runStep, edits, (files, { pairs }, steps) =>
    runInTemporaryProject(files, async (project) => {
      await applyTestPlan(plans.setup(project, pairs));
      for (const edit of steps)
        if (project.has(edit.file) && project.read(edit.file).trim()) EDITS[edit.kind](project, edit, 'mine-1');
      const check = plans.setup(project, [], undefined, { personal: false });
      expect(formatChanges(check.files.filter(({ action }) => action !== 'keep'))).toEqual([]);
    }),
  );
  await fc.assert(property, getPropertyOptions(20));
});
