import { execSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { BIN, CHECKOUT, createProject, createTemporaryDirectory, runPlumbline } from '../support/project.ts';

const { version } = fs.readJsonSync(join(CHECKOUT, 'package.json'));
const PATH = process.env.PATH.split(delimiter)
  .filter((directory) => !fs.existsSync(join(directory, 'plumbline')))
  .join(delimiter);

/** Copies parts of the built package below `root`, as a dependency on `spec`, and returns the path of its binary. */
function installPackage(root, spec, parts = ['bin', 'dist']) {
  const directory = join(root, 'node_modules/create-plumbline');
  for (const part of parts) fs.copySync(join(CHECKOUT, part), join(directory, part));
  fs.outputJsonSync(join(root, 'package.json'), { dependencies: { 'create-plumbline': spec } });
  return join(directory, 'bin/create-plumbline.js');
}

describe('flags through a package manager', () => {
  const project = createProject();
  const before = project.snapshot();
  const yarnEnvironment = {
    npm_config_user_agent: 'yarn/1.22.22 npm/? node/v20.20.2 linux x64',
    npm_config_argv: JSON.stringify({ original: ['create', 'plumbline', '--dry-run', '--', '--yes'] }),
  };

  test.each([
    ['a -- between flags', ['--yes', '--', '--dry-run'], {}, 0, 'Dry run'],
    ['a -- before a command', ['--', 'detect'], {}, 0, 'npm test'],
    ['a --dry-run that Yarn 1 dropped', ['--yes'], yarnEnvironment, 0, 'Dry run'],
    ['a typographic dash', ['--yes', '—dry-run'], {}, 2, 'is not a flag'],
    ['a lone dash', ['--yes', '-'], {}, 2, 'is not a flag'],
  ])('write nothing with %s', (_name, args, env, status, message) => {
    const result = runPlumbline(args, { cwd: project.root, env });
    expect(result).toMatchObject({ status, output: expect.stringContaining(message) });
    expect(project.snapshot()).toEqual(before);
  });
});

describe('a hint', () => {
  const project = createProject();
  const cacheDirectory = createTemporaryDirectory();
  const bin = installPackage(cacheDirectory, `^${version}`);
  const getHintedCommand = (options, env) =>
    /Did you mean "(.*) remove"/.exec(runPlumbline(['uninstall'], { ...options, env: { PATH, ...env } }).stderr)[1];

  test.each([
    ['npm/11.0.0', 'npx', 'npx --no-install'],
    ['pnpm/10.0.0', 'pnpm dlx', 'pnpm exec'],
    ['yarn/4.0.0', 'yarn dlx', 'yarn run'],
    ['bun/1.3.0', 'bunx', 'bun run'],
  ])('under %s pins the version, or names the installed binary', (userAgent, remoteRunner, localRunner) => {
    const env = { npm_config_user_agent: userAgent };
    expect(getHintedCommand({ bin, cwd: project.root }, env)).toBe(`${remoteRunner} create-plumbline@${version}`);
    expect(getHintedCommand({ bin, cwd: cacheDirectory }, env)).toBe(`${localRunner} plumbline`);
  });

  test('does not name the registry for a package that came from git', () => {
    const gitBin = installPackage(createTemporaryDirectory(), 'git+https://example.com/plumbline.git');
    const command = getHintedCommand({ bin: gitBin, cwd: project.root }, { npm_config_user_agent: 'npm/11.0.0' });
    expect(command).toMatch(/^node .*create-plumbline\.js$/);
  });

  test('names plumbline when that is on the PATH, unless Yarn may have put it there', () => {
    const binDirectory = createProject({ plumbline: '' }, { git: false }).root;
    expect(getHintedCommand({ bin: BIN, cwd: project.root }, { PATH: binDirectory })).toBe('plumbline');
    const yarnEnvironment = { PATH: binDirectory, npm_config_user_agent: 'yarn/1.22.22' };
    expect(getHintedCommand({ bin: BIN, cwd: project.root }, yarnEnvironment)).toMatch(/^node /);
  });

  test('to undo works as printed, for a project in another directory', () => {
    const [target, cwd] = [createProject(), createTemporaryDirectory()];
    const { stdout } = runPlumbline(['--yes', target.root], { cwd, env: { PATH } });
    const command = /take this run back: (.*)/.exec(stdout)[1];
    execSync(`${command} --yes`, { cwd });
    expect(target.has('CLAUDE.md')).toBe(false);
  });
});

test.each([
  ['no build', ['bin']],
  ['part of a build', ['bin', 'dist/index.js']],
])('an installation with %s says how to install, without a stack trace', (_name, parts) => {
  const { status, stderr } = runPlumbline(['--version'], {
    bin: installPackage(createTemporaryDirectory(), version, parts),
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm pack <git URL>')]);
  expect(stderr).not.toMatch(/^\s+at /m);
});
