// A snapshot here is a stored format: changing one needs a new format number and a migration.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { describeShape } from '../support/json-shape.ts';
import { createProject, NODE_APP, runPlumbline } from '../support/project.ts';

const STATE_DIRECTORY = '.claude/plumbline';
const FAULT_INJECTOR = fileURLToPath(new URL('../rerun/faults.cjs', import.meta.url));
const EXISTING_FILES = {
  ...NODE_APP,
  'CLAUDE.md': 'Amounts are in cents.',
  '.gitignore': 'dist',
  '.claude/settings.json': '{\n  "permissions": { }\n}\n',
};

const expectShape = (name, ...values) => expect(describeShape(...values)).toMatchFileSnapshot(`snapshots/${name}.txt`);

test('the locks and the undo journal', async () => {
  const [empty, existing] = [createProject(), createProject(EXISTING_FILES)];
  existing.write('.claude/settings.local.json', '{ "permissions": { "defaultMode": "plan" } }\n');
  for (const project of [empty, existing]) {
    project.run('--yes', '--set', 'policy=ask');
    project.run('--yes', '--preset', 'lean');
  }
  const readAll = (path) => [empty, existing].map((project) => project.json(`${STATE_DIRECTORY}/${path}`));
  await expectShape('lock', ...readAll('lock.json'));
  await expectShape('local-lock', ...readAll('local/lock.json'));
  const journals = readdirSync(empty.path(`${STATE_DIRECTORY}/local/undo`));
  await expectShape('undo-journal', ...journals.flatMap((name) => readAll(`local/undo/${name}`)));
});

test('the journal of an interrupted write', async () => {
  const project = createProject(EXISTING_FILES);
  const env = {
    NODE_OPTIONS: `--require "${FAULT_INJECTOR}"`,
    FAULT_CALL: 'renameSync',
    FAULT_COUNT: '4',
    FAULT_KIND: 'SIGKILL',
  };
  runPlumbline(['--yes'], { cwd: project.root, env });
  await expectShape('pending-journal', project.json('.plumbline-run/pending.json'));
});
