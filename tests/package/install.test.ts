import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import fs from 'fs-extra';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHECKOUT, createProject, createTemporaryDirectory, NODE_APP, openProject } from '../support/project.ts';

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
);
const runShell = (line, cwd) => execSync(line, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 });

/** A repository with the files of the working tree that git does not ignore. */
const source = openProject(join(createTemporaryDirectory(), 'plumbline'));
const gitUrl = `git+${pathToFileURL(source.root)}`;
const manifest = fs.readJsonSync(join(CHECKOUT, 'package.json'));
const tarball = join(createTemporaryDirectory(), `${manifest.name}-${manifest.version}.tgz`);
beforeAll(() => {
  const files = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  }).split('\0');
  for (const file of files.filter((path) => path && fs.existsSync(join(CHECKOUT, path))))
    fs.copySync(join(CHECKOUT, file), source.path(file));
  source.git('init', '-q');
  source.commit();
  runShell(`npm pack "${gitUrl}"`, join(tarball, '..'));
});

function createProjectWithPackage(spec) {
  const project = createProject({ ...NODE_APP, '.gitignore': 'node_modules\n' });
  project.delete('package-lock.json');
  runShell(`npm install --save-dev --no-audit "${spec}"`, project.root);
  return project;
}

function expectSetUp(project) {
  expect(project.read('CLAUDE.md')).toContain('`npm test`');
  expect(project.has('.claude/hooks/plumbline/run.hook')).toBe(true);
}

test("the README's commands work in a fresh clone", () => {
  const project = createProject();
  const blocks = [...source.read('README.md').matchAll(/^```sh\n([\s\S]*?)^```/gm)];
  const lines = blocks.flatMap(([, block]) => block.trim().split('\n')).map((line) => line.replace(/ +#.*/, ''));
  expect(lines).toContain('npm ci && npm test');
  // Skip `npm test`, which would recurse. Set-up gets `--yes`, because there is no terminal for the interview.
  for (const line of lines.filter((other) => !other.endsWith('npm test'))) {
    const scripted = /^npm ci && node \S+ \S+$/.test(line) ? `${line} --yes` : line;
    runShell(scripted.replaceAll('../my-project', `"${project.root}"`), source.root);
    if (scripted !== line) expectSetUp(project);
  }
}, 600_000);

test('the tarball installs alone, with its licences, and works through npm create', () => {
  const project = createProjectWithPackage(tarball);
  const modules = openProject(project.path('node_modules'));
  expect(fs.readdirSync(modules.root).filter((name) => !name.startsWith('.'))).toEqual(['create-plumbline']);
  for (const library of ['@clack/prompts', 'handlebars', 'gray-matter', 'yaml', 'fs-extra', 'execa']) {
    expect(modules.read('create-plumbline/dist/LICENSES.txt')).toMatch(new RegExp(`^=== ${library} \\d`, 'm'));
  }

  expect(runShell('npm create --offline plumbline --dry-run', project.root)).toContain('Dry run');
  expect(project.has('CLAUDE.md')).toBe(false);
  expect(runShell('npm create --offline plumbline -- --yes', project.root)).toContain(
    'npx --no-install plumbline undo',
  );
  expectSetUp(project);
  expect(runShell('npx --no-install plumbline --check', project.root)).toContain('Up to date');
}, 600_000);

test('it builds itself when installed from git', () => {
  const project = createProjectWithPackage(gitUrl);
  runShell('npx --offline create-plumbline --yes', project.root);
  expectSetUp(project);
}, 600_000);

/** Starts a loopback registry that serves only the tarball, and resolves to its URL. */
async function startRegistry() {
  const bytes = fs.readFileSync(tarball);
  const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
  const { name, version } = manifest;
  const server = createServer((request, response) => {
    if (request.url.endsWith('.tgz')) return response.end(bytes);
    const dist = { integrity, tarball: `http://${request.headers.host}/${name}/-/${name}-${version}.tgz` };
    response.writeHead(request.url === `/${name}` ? 200 : 404, { 'content-type': 'application/json' });
    const versions = { [version]: { ...manifest, dist } };
    response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

describe('package managers', () => {
  const toolsDirectory = createTemporaryDirectory();
  beforeAll(() => {
    runShell('npm install --prefix . --no-audit pnpm@10.34.11 bun@1.5.0', toolsDirectory);
  });

  /** Creates a function that runs a shell command whose home directory, caches and global prefixes are temporary. */
  function createShell(variables = {}) {
    const home = createTemporaryDirectory();
    const binDirectory = join(home, 'bin');
    const PATH = [binDirectory, join(toolsDirectory, 'node_modules/.bin'), env.PATH].join(delimiter);
    const prefixes = { HOME: home, TMPDIR: home, npm_config_prefix: home, PNPM_HOME: binDirectory, BUN_INSTALL: home };
    const options = { shell: true, extendEnv: false, all: true, reject: false, stdin: 'ignore' };
    return (line, cwd = home) => execa(line, { ...options, cwd, env: { ...env, ...prefixes, PATH, ...variables } });
  }

  test.each(['npm install', 'pnpm add', 'bun add'])('%s --global installs the tarball', async (install) => {
    const [runCommand, project] = [createShell(), createProject()];
    expect(await runCommand(`${install} --global "${tarball}"`)).toMatchObject({ exitCode: 0 });
    expect((await runCommand('plumbline --yes', project.root)).all).toContain('back: plumbline undo');
    expectSetUp(project);
  });

  test.each(['npm install', 'bun add'])(
    '%s --global from git works, or prints instructions that do',
    async (install) => {
      const { all } = await createShell()(`${install} --global "${gitUrl}" && plumbline --help`);
      expect(all).toMatch(/npm pack <git URL>|^Usage$/m);
    },
  );

  test.each(['npm', 'pnpm', 'bun'])('%s create passes flags on, and its undo hint works', async (manager) => {
    // A shared npm cache would keep the package from an earlier test run.
    const variables = { npm_config_registry: await startRegistry(), npm_config_cache: createTemporaryDirectory() };
    const [runCommand, project] = [createShell(variables), createProject()];
    const before = project.snapshot();
    expect((await runCommand(`${manager} create plumbline --yes -- --dry-run`, project.root)).all).toContain('Dry run');
    expect(project.snapshot()).toEqual(before);
    const { stdout } = await runCommand(`${manager} create plumbline -- --yes`, project.root);
    expectSetUp(project);
    const hint = /take this run back: (.*)/.exec(stdout)[1];
    expect(hint).toContain(`create-plumbline@${manifest.version} undo`);
    await runCommand(`${hint} --yes`, project.root);
    expect(project.has('CLAUDE.md')).toBe(false);
  });
});
