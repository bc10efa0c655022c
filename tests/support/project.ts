import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import { afterAll } from 'vitest';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(CHECKOUT, 'bin/create-plumbline.js');

export const NODE_APP = {
  'package.json': `${JSON.stringify({ name: 'shop', scripts: { test: 'node --test', lint: 'eslint .', build: 'tsc' } }, null, 2)}\n`,
  'package-lock.json': '{}\n',
  'src/sum.js': 'exports.sum = (a, b) => a + b;\n',
  'test/sum.test.js':
    "require('node:test')('sum', () => require('node:assert').equal(require('../src/sum').sum(1, 2), 3));\n",
};

const temporaryDirectories = [];
afterAll(() => {
  for (const directory of temporaryDirectories.splice(0))
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
});

export function createTemporaryDirectory() {
  temporaryDirectories.push(realpathSync(mkdtempSync(join(tmpdir(), 'plumbline-'))));
  return temporaryDirectories.at(-1);
}

/** Runs the built command. `json` parses its standard output. */
export function runPlumbline(args, { cwd, env = {}, input = '', bin = BIN } = {}) {
  const options = { cwd, input, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], options);
  return {
    status,
    stdout,
    stderr,
    output: stdout + stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

export function openProject(root) {
  const resolvePath = (file) => join(root, file);
  const project = {
    root,
    path: resolvePath,
    run: (...args) => runPlumbline(args, { cwd: root }),
    git: (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }),
    has: (file) => fs.existsSync(resolvePath(file)),
    read: (file) => readFileSync(resolvePath(file), 'utf8'),
    json: (file) => JSON.parse(project.read(file).replace(/^\uFEFF/, '')),
    write: (file, content) => fs.outputFileSync(resolvePath(file), content),
    edit: (file, change) => project.write(file, change(project.read(file))),
    delete: (file) => rmSync(resolvePath(file), { recursive: true }),
    commit(message = 'Work') {
      project.git('add', '-A');
      project.git('commit', '-q', '--allow-empty', '-m', message);
    },
    clone(name = 'clone') {
      const target = join(createTemporaryDirectory(), name);
      project.git('clone', '-q', root, target);
      return openProject(target);
    },
    /** Returns the content of every file, link and directory outside `.git`, keyed by path. */
    snapshot() {
      const entries = readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => {
        const file = join(entry.parentPath, entry.name);
        const name = relative(root, file).replaceAll('\\', '/');
        if (/^\.git(\/|$)/.test(name)) return undefined;
        if (entry.isSymbolicLink()) return [name, `(link to ${readlinkSync(file)})`];
        return [name, entry.isDirectory() ? '(directory)' : readFileSync(file, 'latin1')];
      });
      return Object.fromEntries(entries.filter(Boolean));
    },
  };
  return project;
}

/** Creates a temporary project with `files`, committed unless `git` is false. */
export function createProject(files = NODE_APP, { name = 'shop', git = true } = {}) {
  const project = openProject(join(createTemporaryDirectory(), name));
  fs.ensureDirSync(project.root);
  for (const [file, content] of Object.entries(files)) project.write(file, content);
  if (git) {
    project.git('init', '-q');
    project.commit('Start');
  }
  return project;
}
