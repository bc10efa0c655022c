import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluateRole } from '../../src/policy/roles/roles.ts';
import {
  createPolicyProject,
  createToolCall,
  getDecisionName,
  listRoleCases,
  readCommandTable,
} from '../support/policy.ts';

const shopProject = createPolicyProject();
const evaluateCall = (agent, tool, input) => evaluateRole(createToolCall(shopProject.root, tool, input, { agent }));
const getBashDecision = (agent, command) => getDecisionName(evaluateCall(agent, 'Bash', { command }));

test.each(listRoleCases(['lead', 'reviewer']))('$expected: $agent $command', ({ expected, agent, command }) => {
  expect(getBashDecision(agent, command)).toBe(expected);
});

test('every role may run read-only commands, and writers and unconfigured agents are unrestricted', () => {
  const listDeniedCommands = (agents, table) =>
    agents.flatMap((agent) => readCommandTable(table).filter((line) => getBashDecision(agent, line) === 'deny'));
  expect(listDeniedCommands(['debugger', 'planner', 'tester', 'scribe'], 'read-only')).toEqual([]);
  expect(listDeniedCommands(['coder', 'Explore', 'constructor', undefined], 'writing')).toEqual([]);
});

test.each([
  ['lead', [], ['README.md', 'src/app.ts']],
  ['reviewer', [], ['README.md', '../other/note.txt']],
  ['debugger', [], ['src/app.ts']],
  ['planner', ['STATE.md', 'docs/plans/cart.md'], ['src/app.ts', 'docs/conf.py', '../other/plan.md']],
  [
    'tester',
    [
      'tests/a.py',
      'src/a.spec.tsx',
      'a_test.go',
      'pkg/testdata/a.json',
      'conftest.py',
      'database/factories/CartFactory.php',
      'Shop.Tests/A.cs',
      'src/test/A.java',
    ],
    [
      'src/app.ts',
      'src/factories/cart.ts',
      'src/latest.ts',
      'src/contest/a.ts',
      'src/Request.java',
      'package.json',
      'README.md',
    ],
  ],
  [
    'scribe',
    ['README.md', 'CHANGELOG', 'docs/conf.py', 'api/guide.rst'],
    ['src/app.ts', 'requirements.txt', 'src/docs/route.ts'],
  ],
])('%s may write only the files of its role', (agent, allowed, denied) => {
  for (const tool of ['Write', 'Edit', 'NotebookEdit']) {
    const key = tool === 'NotebookEdit' ? 'notebook_path' : 'file_path';
    expect(
      [...allowed, ...denied].filter((file) => !evaluateCall(agent, tool, { [key]: shopProject.path(file) })),
    ).toEqual(allowed);
  }
});

test("every role may write notes in the user's Claude directory, but not the instructions there", () => {
  const getWriteDecision = (file) =>
    getDecisionName(evaluateCall('planner', 'Write', { file_path: join(process.env.HOME, '.claude', file) }));
  expect(['environment-quirks.md', 'plans/cart.md', 'CLAUDE.md'].map(getWriteDecision)).toEqual([
    'silent',
    'silent',
    'deny',
  ]);
});

test.each([
  ['silent', 'Get-ChildItem src -Recurse | Where-Object { $_.Length -gt 100 } | Select-Object -First 5'],
  ['silent', '(Get-Content src\\app.ts).Count; git log -3 2>$null'],
  ['silent', 'foreach ($f in Get-ChildItem src) { Write-Host $f }'],
  ['deny', 'Set-Content src\\app.ts x'],
  ['deny', "'x' > src\\app.ts"],
  ['deny', 'Get-ChildItem src | ForEach-Object { Remove-Item $_ }'],
  ['deny', 'Get-ChildItem src | ForEach-Object { $_.Delete() }'],
  ['deny', "[IO.File]::WriteAllText('src/app.ts', 'x')"],
  ['deny', '& $tool src'],
])('PowerShell: %s: %s', (expected, command) => {
  expect(getDecisionName(evaluateCall('reviewer', 'PowerShell', { command }))).toBe(expected);
});

test('a denial states the cause and an alternative', () => {
  expect(evaluateCall('lead', 'Bash', { command: "sed -i 's/a/b/' src/app.ts" }).reason).toBe(
    'This agent coordinates and never writes, and this would change `src/app.ts`. Delegate it to an agent that may write, such as `coder`.',
  );
});
