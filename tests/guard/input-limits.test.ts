import { expect, test } from 'vitest';
import { matchesGlob } from '../../src/policy/glob.ts';
import { evaluateGuard } from '../../src/policy/guard/guard.ts';
import { runWithTimeout } from '../../src/policy/timeout.ts';
import { createPolicyProject, createToolCall, getDecisionName } from '../support/policy.ts';

const { root } = createPolicyProject();
const getBashDecision = (command) => getDecisionName(evaluateGuard(createToolCall(root, 'Bash', { command })));

test('60,000 arguments are all checked', () => {
  const names = Array.from({ length: 60_000 }, (_, index) => `out/${index % 1000}`).join(' ');
  expect([getBashDecision(`rm -rf ${names}`), getBashDecision(`rm -rf ${names} ~`)]).toEqual(['silent', 'deny']);
});

test.each([
  ['words', `ls ${'a '.repeat(100_000)}`],
  ['characters', `echo ${'a'.repeat(4_000_000)}`],
  ['open substitutions', '"$('.repeat(80_000)],
  ['open expansions', `"\${a:-`.repeat(80_000)],
])('a line with too many %s needs approval', (_limit, line) => expect(getBashDecision(line)).toBe('ask'));

test('an evaluation that exceeds the timeout returns the result of onTimeout', () => {
  const call = createToolCall(root, 'Bash', { command: 'a'.repeat(5000) });
  const loopForever = () => {
    for (;;);
  };
  expect(runWithTimeout(call, loopForever, () => 'timed out')).toBe('timed out');
});

test('a command after a 1 MB here-document is checked', () => {
  const heredoc = `cat > big.txt <<EOF\n${'rm -rf / and $HOME\n'.repeat(55_000)}EOF\n`;
  expect([getBashDecision(heredoc), getBashDecision(`${heredoc}git reset --hard`)]).toEqual(['silent', 'deny']);
});

test.each([
  ['$(', ')'],
  ['( ', ' )'],
  ['{ ', '; }'],
  ['eval ', ''],
  ['sudo ', ''],
  ['npx ', ''],
  ['if true; then ', '; fi'],
])('a line that exceeds the depth limit is never allowed: %s', (open, close) => {
  expect(getBashDecision(`${open.repeat(5000)}git reset --hard${close.repeat(5000)}`)).not.toBe('silent');
});

test('a glob with many wildcards does not backtrack exponentially', () => {
  expect(matchesGlob(`${'*a'.repeat(100)}b`, 'a'.repeat(255))).toBe(false);
});
