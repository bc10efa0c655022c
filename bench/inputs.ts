import { execFileSync } from 'node:child_process';
import { basename, join, resolve } from 'node:path';
import fs from 'fs-extra';

function runGit(cwd: string, ...args: string[]): void {
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], { cwd, stdio: 'pipe' });
}

export function commitAll(dir: string): void {
  runGit(dir, 'add', '-A');
  runGit(dir, 'commit', '-q', '--allow-empty', '-m', 'Start');
}

export function resetWorkingTree(dir: string): void {
  runGit(dir, 'checkout', '-q', '.');
  runGit(dir, 'clean', '-xffdq');
}

/** Creates a temporary clone of `source` without a Claude Code set-up, so that the original is never modified. */
export function createClone(source: string, target: string): string {
  runGit('.', 'clone', '-q', '--shared', '--no-checkout', resolve(source), target);
  // The files are copied, because a partial clone lacks the objects for a checkout.
  const shouldCopy = (path: string): boolean => !['.git', 'node_modules'].includes(basename(path));
  fs.cpSync(source, target, { recursive: true, verbatimSymlinks: true, filter: shouldCopy });
  for (const name of ['.claude', 'CLAUDE.md']) fs.removeSync(join(target, name));
  commitAll(target);
  return target;
}

const createRange = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const createManifest = (name: string, rest = {}): string =>
  JSON.stringify({ name, scripts: { test: 'vitest run', lint: 'eslint .', build: 'tsc' }, ...rest });

export function createRepository(target: string, files: Iterable<readonly [string, string]>): string {
  fs.outputFileSync(join(target, 'package.json'), createManifest('app'));
  fs.outputFileSync(join(target, 'src/app.test.js'), '');
  for (const [path, text] of files) fs.outputFileSync(join(target, path), text);
  runGit(target, 'init', '-q');
  commitAll(target);
  return target;
}

export function createSourceFiles(count: number): [string, string][] {
  return createRange(count).map((index) => [
    `src/area${index % 40}/part${index % 1100}/file${index}.js`,
    `export const value = ${index};\n`,
  ]);
}

export function createWorkspaceFiles(packages: number): [string, string][] {
  const members = createRange(packages).flatMap((index): [string, string][] => [
    [`packages/p${index}/package.json`, createManifest(`p${index}`)],
    [`packages/p${index}/src/index.test.js`, ''],
  ]);
  return [['package.json', JSON.stringify({ name: 'root', private: true, workspaces: ['packages/*'] })], ...members];
}

export function createAgentsAndSkills(count: number): [string, string][] {
  const body = 'Read `src/app.test.js`, then run `npm test`.\n\n'.repeat(20);
  return createRange(count).map((index) => [
    index % 2 ? `.claude/agents/own-${index}.md` : `.claude/skills/own-${index}/SKILL.md`,
    `---\nname: own-${index}\ndescription: Looks after part ${index} of the app.\n---\n\n${body}`,
  ]);
}

export function createLongInstructions(lines: number): [string, string][] {
  return [
    [
      'CLAUDE.md',
      createRange(lines)
        .map((index) =>
          index % 10 ? `- Rule ${index}: see \`src/app.test.js\` and run \`npm test\`.\n` : `## Part ${index}\n`,
        )
        .join(''),
    ],
  ];
}
