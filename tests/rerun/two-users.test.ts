import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listSharedFiles, listUnmergedPaths, tryGit } from '../support/branches.ts';
import { createProject, NODE_APP } from '../support/project.ts';
import { getPropertyOptions } from '../support/property.ts';
import { applyTestPlan, CONFIG, LOCK, listWrites, plans, SETTINGS } from '../support/setup.ts';

const FILES = { ...NODE_APP, 'CLAUDE.md': '# Shop\n', '.gitignore': 'dist\n' };
const ANSWERS = [
  ...[
    'preset=lean',
    'preset=team',
    'packs=lifecycle',
    'packs=git,review',
    'packs=',
    'orchestrator=boss',
    'orchestrator=lead',
  ],
  ...['commands.test=make check', 'commands.test=make verify', 'commands.lint=none', 'commitConvention=conventional'],
  ...['houseRules=Amounts are in cents.', 'houseRules=Use UTC.', 'issueLog=docs/log.md', 'instructions=agents'],
  ...['hooks.guard=off', 'hooks.reminder=on', 'readableEnvFiles=.env', 'models.coder=opus'],
];

const answerList = fc.subarray(ANSWERS, { minLength: 1, maxLength: 2 });
const round = fc.record(
  {
    firstAnswers: answerList,
    secondAnswers: answerList,
    operation: fc.constantFrom('merge', 'rebase', 'cherry-pick'),
    lockSide: fc.constantFrom('--ours', '--theirs', 'hunks'),
    commitsBeforeRun: fc.boolean(),
    stashes: fc.boolean(),
    clonesAgain: fc.boolean(),
  },
  { noNullPrototype: true },
);

const runSetup = (project, answers = []) => applyTestPlan(plans.setup(project, answers));

/**
 * Returns the shared files with the lines of the config and settings sorted, because their order depends on the order
 * of the runs.
 */
function normalizeFiles(project) {
  const { [LOCK]: _lock, ...files } = listSharedFiles(project);
  const sortLines = (text = '') => text.replaceAll(',\n', '\n').split('\n').sort().join('\n');
  return { ...files, [CONFIG]: sortLines(files[CONFIG]), [SETTINGS]: sortLines(files[SETTINGS]) };
}

/** Integrates `origin/main` and the local commit with `operation`, resolving only the lock and the config. */
function integrateBranches(project, { operation, lockSide, commitsBeforeRun }, config) {
  project.git('fetch', '-q', 'origin');
  if (operation === 'cherry-pick') {
    project.git('checkout', '-q', '-B', 'picked', 'origin/main');
    tryGit(project, 'cherry-pick', '--keep-redundant-commits', 'feature');
  } else tryGit(project, operation, 'origin/main');
  const unmergedPaths = listUnmergedPaths(project);
  // An editor's "accept current change" keeps what git merged cleanly from the other side.
  if (lockSide === 'hunks') project.edit(LOCK, (text) => text.replace(/^<{7} .*\n|^={7}\n[\s\S]*?^>{7} .*\n/gm, ''));
  else if (unmergedPaths.includes(LOCK)) project.git('checkout', lockSide, '--', LOCK);
  project.write(CONFIG, config);
  project.git('add', '-A');
  if (operation === 'rebase' && unmergedPaths.length > 0) project.git('-c', 'core.editor=true', 'rebase', '--continue');
  else if (commitsBeforeRun) project.commit('Integrate');
}

test('two users who branch, merge, stash and clone get what one user making all the changes gets', async () => {
  const property = fc.asyncProperty(
    answerList,
    fc.array(round, { minLength: 1, maxLength: 2 }),
    async (initialAnswers, rounds) => {
      const [expected, first] = [createProject(FILES, { git: false }), createProject(FILES)];
      first.git('branch', '-M', 'main');
      for (const project of [expected, first]) await runSetup(project, initialAnswers);
      first.commit('Set up');
      let second = first.clone();
      for (const step of rounds) {
        if (step.clonesAgain) second = first.clone();
        second.git('fetch', '-q', 'origin');
        second.git('checkout', '-q', '-B', 'feature', 'origin/main');
        const baseConfig = first.read(CONFIG);
        await runSetup(first, step.firstAnswers);
        first.commit('First change');
        await runSetup(second, step.secondAnswers);
        if (step.stashes && second.git('status', '--porcelain')) {
          second.git('stash', '-q', '--include-untracked');
          await runSetup(second);
          second.git('stash', 'pop', '-q');
        }
        second.commit('Second change');
        // Repeating a saved answer changes nothing on a branch, but would override the other user's change in `expected`.
        fc.pre([first, second].every((project) => project.read(CONFIG) !== baseConfig));
        for (const answers of [step.firstAnswers, step.secondAnswers]) await runSetup(expected, answers);

        integrateBranches(second, step, expected.read(CONFIG));
        await runSetup(second);
        expect(normalizeFiles(second)).toEqual(normalizeFiles(expected));
        second.commit('Run again');
        first.git('pull', '-q', '--ff-only', second.root, 'HEAD');
        const { files } = plans.setup(first, [], undefined, { personal: false });
        expect(files.filter(({ action }) => action !== 'keep').map(({ path }) => path)).toEqual([]);
      }
      await applyTestPlan(plans.remove(first));
      expect(listSharedFiles(first)).toEqual(FILES);
      expect(listWrites(plans.remove(first))).toEqual([]);
    },
  );
  await fc.assert(property, { ...getPropertyOptions(8), endOnFailure: true });
});
