import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseShellCommands } from '../../src/shell/parse.ts';
import { quoteWord } from '../../src/shell/quote.ts';

const parseLastCommand = (line) => parseShellCommands(line).at(-1);

test.each([
  ['a && b | c; d &', ['a', 'b', 'c', 'd']],
  ['echo "$(git status)"', ['git status', 'echo $(git status)']],
  ['cross-env CI=1 dotenv -e .env.test -- jest --ci', ['jest --ci']],
  ['dotenv run pytest', ['pytest']],
  ['time nice -n 5 timeout -k 1 60 xvfb-run -a -s "-screen 0" npm test', ['npm test']],
  ['bash -euo pipefail -c "a; b"', ['a', 'b']],
  ['bash +x -c a', ['a']],
  ['bash script.sh', ['bash script.sh']],
  ['command -v git', ['command -v git']],
  ['env', ['env']],
  ['cat <<EOF\nnot a command\nEOF', ['cat']],
  ['T="go test"; $T ./{a,b}', ['go test ./a ./b']],
  ['rm {a,{b,c}}', ['rm a b c']],
  ['echo $UNKNOWN "*.js"', ['echo $UNKNOWN *.js']],
  ['find . -exec wc -l {} +', ['find . -exec wc -l {} +', 'wc -l {}']],
  ['\uFEFFnpm \\\r\n  test\r\n', ['npm test']],
  ['npm test; if (', ['npm test']],
  ['', []],
])('%j parses to %j', (line, expected) => {
  expect(parseShellCommands(line).map(({ argv }) => argv.join(' '))).toEqual(expected);
});

test.each([
  ['cd a && cd ../b/c; x', 'b/c'],
  ['(cd a); x', '.'],
  ['pushd a; pushd /b; popd; x', 'a'],
  ['cd a; cd b; cd -; x', 'a'],
  ['env -C a x', 'a'],
  ['eval "cd a"; x', 'a'],
  ['sh -c "cd a"; x', '.'],
  ['cd "$DIR"; x', undefined],
  ['cd; x', undefined],
])('the last command of %j runs in %j', (line, expected) => expect(parseLastCommand(line).dir).toBe(expected));

test.each([
  ['t', false],
  ['t && b', false],
  ['t || exit 1', false],
  ['set -o pipefail; t | b', false],
  ['set -e; t; b', false],
  ['t | b', true],
  ['t; b', true],
  ['t && b || c', true],
  ['! t', true],
  ['t &', true],
  ['if t; then b; fi', true],
  ['echo $(t)', true],
])("in %j, t's failure is hidden: %j", (line, expected) => {
  expect(parseShellCommands(line).find(({ program }) => program === 't').isStatusHidden).toBe(expected);
});

test('a command records its variables, redirections and offset', () => {
  const line = 'export A=1\r\nB=2 env C=3 go test <in >out 2>&1';
  expect(parseLastCommand(line)).toMatchObject({
    env: { A: '1', B: '2', C: '3' },
    redirects: [
      { direction: 'read', target: 'in' },
      { direction: 'write', target: 'out' },
    ],
    text: 'B=2 env C=3 go test <in >out 2>&1',
    offset: line.indexOf('B=2'),
    isDynamic: false,
  });
});

test('the length of a repeatedly doubled variable is bounded', () => {
  expect(parseLastCommand(`a=xx; ${'a=$a$a; '.repeat(200)}echo $a`).argv[1].length).toBeLessThan(5000);
});

test('parsing inverts quoteWord', () => {
  const property = fc.property(fc.string(), (word) => {
    expect(parseLastCommand(`echo ${quoteWord(word)}`).argv).toEqual(['echo', word]);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
