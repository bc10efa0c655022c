import { expect, test } from 'vitest';
import { describeTool } from '../../src/tools/describe-tool.ts';
import { getCommand, TOOLS } from '../../src/tools/registry.ts';

function summarizeTool(line) {
  const tool = describeTool(line.split(' '));
  if (!tool) return undefined;
  const properties = [...tool.capabilities, tool.changesSource && 'writes', tool.isLongRunning && 'watches'];
  return `${tool.name}: ${properties.filter(Boolean).join(' ')}`;
}

function listDuplicates(names) {
  return names.filter((name, index) => names.indexOf(name) !== index);
}

test.each([
  ['npx -y vitest@3 run a.test.ts', 'vitest: test'],
  ['pnpm vitest', 'vitest: test watches'],
  ['yarn jest -u', 'jest: test writes'],
  ['pnpm exec playwright test --update-snapshots', 'playwright test: e2e writes'],
  ['node --import tsx --test', 'node --test: test'],
  ['npx prettier --check .', 'prettier: formatCheck'],
  ['bunx prettier -w .', 'prettier: format writes'],
  ['npx @biomejs/biome check --write', 'biome check: lint format writes'],
  ['tsc -w', 'tsc: typecheck watches'],
  ['uv run --group test python3.12 -m pytest', 'pytest: test'],
  ['poetry run ruff check --fix', 'ruff check: lint writes'],
  ['ruff format --diff', 'ruff format: formatCheck'],
  ['python -m build', 'pyproject-build: build'],
  ['go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2 run', 'golangci-lint run: lint'],
  ['go test -bench=. ./...', 'go test: bench'],
  ['gofmt -l .', 'gofmt: formatCheck'],
  ['cargo +nightly fmt --all -- --check', 'cargo fmt: formatCheck'],
  ['bundle exec rubocop -A', 'rubocop: lint format writes'],
  ['php vendor/bin/pint --test', 'pint: formatCheck'],
  ['./gradlew :app:testDebugUnitTest spotlessApply', 'gradle: test format writes'],
  ['./mvnw package -DskipTests', 'maven: build'],
  ['eslint --version', undefined],
  ['constructor', undefined],
  [`${'npx '.repeat(50)}jest`, undefined],
])('`%s` is described as %s', (line, expected) => {
  expect(summarizeTool(line)).toBe(expected);
});

test('no two records share a name, alias, command or launcher', () => {
  expect(listDuplicates(TOOLS.flatMap(({ name, aliases = [] }) => [name, ...aliases]))).toEqual([]);
  expect(listDuplicates(TOOLS.flatMap(({ commands = {} }) => Object.keys(commands)))).toEqual([]);
  expect(listDuplicates(TOOLS.flatMap(({ launchers = {} }) => Object.keys(launchers)))).toEqual([]);
});

test('each command is recognized by its own name', () => {
  const names = TOOLS.flatMap(({ commands = {} }) => Object.keys(commands));
  expect(names.map((name) => describeTool(name.split(' '))?.name)).toEqual(names);
});

test('formatters and linters refer only to known commands', () => {
  const names = TOOLS.flatMap(({ formatter, linter }) => [formatter, linter]).flatMap(
    (role) => role?.commandNames ?? [],
  );
  expect(names.filter((name) => !getCommand(name))).toEqual([]);
});

test('each default command is recognized and, unless it is a server, exits', () => {
  for (const { kind, run } of TOOLS.flatMap(({ defaultCommands = [] }) => defaultCommands)) {
    expect(describeTool(run.split(' '))?.isLongRunning, run).toBe(kind === 'dev');
  }
});

test('no lint hook command changes source', () => {
  for (const { argv } of TOOLS.flatMap(({ linter }) => linter?.hook ?? [])) {
    expect(describeTool(argv)?.changesSource, argv.join(' ')).toBe(false);
  }
});
