import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, createProject, runPlumbline } from '../support/project.ts';

/** Captures the function name of a stack frame in the built command. */
const BUILT_FRAME_PATTERN = /^\s+at (?:async )?(?:\w+\.)?(\w+) \(.*\/dist\/.*\)$/gm;

function readSourceCode() {
  const paths = readdirSync(join(CHECKOUT, 'src'), { recursive: true }).filter((path) => path.endsWith('.ts'));
  return paths.map((path) => readFileSync(join(CHECKOUT, 'src', path), 'utf8')).join('\n');
}

test('the stack trace of an internal error names functions of the source code', () => {
  const project = createProject({
    'fail.cjs': "require('child_process').spawnSync = () => { throw new TypeError('defect'); };",
  });
  const { status, stderr } = runPlumbline(['detect'], {
    cwd: project.root,
    env: { NODE_OPTIONS: '--require ./fail.cjs' },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining('TypeError: defect')]);
  const sourceCode = readSourceCode();
  const functionNames = [...stderr.matchAll(BUILT_FRAME_PATTERN)].map(([, name]) => name);
  expect(functionNames.filter((name) => name.length > 3 && sourceCode.includes(`${name}(`)).length).toBeGreaterThan(2);
});
