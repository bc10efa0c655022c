import { expect, test } from 'vitest';
import { matchesCommandTable } from '../../src/policy/command-patterns.ts';
import { parseShellCommands } from '../../src/shell/parse.ts';

const TABLE = [
  { programs: ['tool', 'tool.*'], patterns: ['list', ['db', '*:show'], ['format', '--check']] },
  { programs: ['tool'], patterns: [['env', { not: ['-w', '--write'] }]] },
  { programs: ['any'], patterns: [[]] },
];

test.each([
  ['tool list extra', true, true],
  ['tool.exe list', true, true],
  ['tool.ext4 list', true, true],
  ['other list', false, false],
  ['tool remove list', false, false],
  ['tool db', false, false],
  ['tool db user:show', true, true],
  ['tool --check format', true, true],
  ['tool format', false, false],
  ['tool env', true, true],
  ['tool env -uw', false, false],
  ['tool env --write=all', false, false],
  ['tool --namespace remove list', true, true],
  ['tool --namespace list remove', true, false],
  ['tool --quiet remove list', true, false],
  ['tool --quiet=1 remove list', false, false],
  ['any', true, true],
])('%s matches loosely: %j, strictly: %j', (line, expectedLoose, expectedStrict) => {
  const [command] = parseShellCommands(line);
  expect(matchesCommandTable(TABLE, command, 'loose')).toBe(expectedLoose);
  expect(matchesCommandTable(TABLE, command, 'strict')).toBe(expectedStrict);
});
