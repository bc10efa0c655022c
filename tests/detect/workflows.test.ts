import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';

const CI_COMMAND = 'go test -race ./...';
const DEFAULT_COMMAND = 'go test ./...';
const TEST_STEP = `      - run: ${CI_COMMAND}\n`;

const createWorkflow = (steps, trigger = 'pull_request') => `on: ${trigger}\njobs:\n  check:\n    steps:\n${steps}`;

/** Returns the detected commands of a Go project that has `workflows`, which maps file names to their content. */
function detectCommands(workflows) {
  const files = Object.entries(workflows).map(([name, text]) => [`.github/workflows/${name}`, text]);
  const project = createProject(
    { 'go.mod': 'module shop\n', 'cart_test.go': '', ...Object.fromEntries(files) },
    { git: false },
  );
  const { commands, warnings } = project.run('detect', '--json').json;
  expect(warnings).toEqual([]);
  return commands;
}

test.each([
  ['pre-merge.yml', CI_COMMAND],
  ['async-tests.yml', CI_COMMAND],
  ['blockchain.yml', CI_COMMAND],
  ['build-and-deploy.yml', CI_COMMAND],
  ['releases.yml', DEFAULT_COMMAND],
  ['NightlyBuild.yml', DEFAULT_COMMAND],
])('the name %s is classified by whole words', (name, expected) => {
  expect(detectCommands({ [name]: createWorkflow(TEST_STEP) }).test[0].run).toBe(expected);
});

test.each([
  ['[workflow_dispatch, merge_group]', CI_COMMAND],
  ['{ push: { tags: [v*], branches: [main] } }', CI_COMMAND],
  ['{ push: { tags: [v*] } }', DEFAULT_COMMAND],
  ['workflow_dispatch # not on push', DEFAULT_COMMAND],
])('the trigger %s determines whether a workflow is read', (trigger, expected) => {
  expect(detectCommands({ 'ci.yml': createWorkflow(TEST_STEP, trigger) }).test[0].run).toBe(expected);
});

test('a step with a commented-out uses key above its run key is read', () => {
  const setupSteps = '      - uses: actions/setup-go@v5\n'.repeat(20);
  const step = `      - name: Test\n        # uses: x/y@v4\n        run: ${CI_COMMAND}\n`;
  expect(detectCommands({ 'ci.yml': createWorkflow(setupSteps + step) }).test[0].run).toBe(CI_COMMAND);
});

test('lint.yml is read beside a ci.yml of 8 KB', () => {
  const largeWorkflow = createWorkflow('      - run: go build ./...\n'.repeat(300) + TEST_STEP);
  expect(largeWorkflow.length).toBeGreaterThan(8 * 1024);
  const commands = detectCommands({
    'ci.yml': largeWorkflow,
    'lint.yml': createWorkflow('      - run: staticcheck ./...\n'),
  });
  expect([commands.test[0].run, commands.lint[0].run]).toEqual([CI_COMMAND, 'staticcheck ./...']);
});

test('a command whose program is an expression is located in its own step', () => {
  const steps = `      - run: \${{ env.GO }} test -race ./...\n      - run: go test -run Smoke ./...\n`;
  const [command] = detectCommands({ 'ci.yml': `env:\n  GO: go\n${createWorkflow(steps)}` }).test;
  expect(command).toMatchObject({ run: CI_COMMAND, source: { line: 7 } });
});
