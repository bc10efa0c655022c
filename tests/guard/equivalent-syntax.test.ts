import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateGuard } from '../../src/policy/guard/guard.ts';
import { evaluateRole } from '../../src/policy/roles/roles.ts';
import { quoteWord } from '../../src/shell/quote.ts';
import { createPolicyProject, createToolCall, getDecisionName, readCommandTable } from '../support/policy.ts';

const { root } = createPolicyProject();
const PROPERTY_OPTIONS = { seed: 20_240_607, numRuns: 1500 };

const WRAP_FUNCTIONS = [
  (line) => `bash -c ${quoteWord(line)}`,
  (line) => `sudo -u root sh -ec ${quoteWord(line)}`,
  (line) => `env A=1 timeout 5 nice -n 2 zsh -c ${quoteWord(line)}`,
  (line) => `eval ${quoteWord(line)}`,
  (line) => `bash <<< ${quoteWord(line)}`,
  (line) => `(\n${line}\n)`,
  (line) => `{\n${line}\n} 2>&1`,
  (line) => `true && {\n${line}\n}`,
  (line) => `if true; then\n${line}\nfi`,
  (line) => `for turn in 1 2; do\n${line}\ndone`,
  (line) => `# a comment\n${line}\necho done`,
  (line) => line.replaceAll(/\r?\n/g, '\r\n'),
];

const QUOTE_FUNCTIONS = [
  (word) => word,
  (word) => `'${word}'`,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => `\\${word}`,
  (word) => `${word[0]}""${word.slice(1)}`,
  (word) => `\\\n${word}`,
];

const HOOKS = [
  ['guard', evaluateGuard, [...readCommandTable('deny'), ...readCommandTable('ask'), ...readCommandTable('silent')]],
  ['roles', evaluateRole, [...readCommandTable('read-only'), ...readCommandTable('writing')]],
];

const getDecision = (evaluateCall, command) =>
  getDecisionName(evaluateCall(createToolCall(root, 'Bash', { command }, { agent: 'reviewer' })));

test.each(HOOKS)('%s: wrapping a command preserves the decision', (_name, evaluateCall, table) => {
  const wrappings = fc.array(fc.constantFrom(...WRAP_FUNCTIONS), { minLength: 1, maxLength: 3 });
  const validLines = table.filter((line) => !line.includes('unclosed'));
  const property = fc.property(fc.constantFrom(...validLines), wrappings, (line, transforms) => {
    expect(
      getDecision(
        evaluateCall,
        transforms.reduce((inner, wrapLine) => wrapLine(inner), line),
      ),
    ).toBe(getDecision(evaluateCall, line));
  });
  fc.assert(property, PROPERTY_OPTIONS);
});

test.each(HOOKS)('%s: quoting the words or adding a prefix preserves the decision', (_name, evaluateCall, table) => {
  const unquotedLines = table.filter((line) => /^[a-z][\w ./:+-]*$/.test(line));
  const quotings = fc.array(fc.constantFrom(...QUOTE_FUNCTIONS), { minLength: 5, maxLength: 5 });
  const prefix = fc.constantFrom('', 'command ', 'sudo -E ', 'A=1 ', 'env -i ', 'nohup ', 'exec ', '! ');
  const property = fc.property(
    fc.constantFrom(...unquotedLines),
    quotings,
    prefix,
    (line, transforms, chosenPrefix) => {
      const words = line.split(' ').map((word, index) => transforms[index % 5](word));
      expect(getDecision(evaluateCall, chosenPrefix + words.join('  '))).toBe(getDecision(evaluateCall, line));
    },
  );
  fc.assert(property, PROPERTY_OPTIONS);
});

test.each(HOOKS)('%s: a malformed line does not throw', (_name, evaluateCall, table) => {
  const row = fc.constantFrom(...table, ...readCommandTable('powershell'));
  const property = fc.property(
    row,
    row,
    fc.nat(40),
    fc.constantFrom('Bash', 'PowerShell'),
    (first, second, splitIndex, tool) => {
      const command = first.slice(0, splitIndex) + second.slice(splitIndex);
      expect(() => evaluateCall(createToolCall(root, tool, { command }, { agent: 'debugger' }))).not.toThrow();
    },
  );
  fc.assert(property, PROPERTY_OPTIONS);
});
