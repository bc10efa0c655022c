import { memoize } from '../base/memoize.ts';
import { getToolName } from '../tools/launchers.ts';
import { cargoAliases } from './runners/cargo-aliases.ts';
import { cargoMake } from './runners/cargo-make.ts';
import { composer } from './runners/composer.ts';
import { concurrently } from './runners/concurrently.ts';
import { deno } from './runners/deno.ts';
import { devbox } from './runners/devbox.ts';
import { grunt } from './runners/grunt.ts';
import { gulp } from './runners/gulp.ts';
import { hatch } from './runners/hatch.ts';
import { invoke } from './runners/invoke.ts';
import { just } from './runners/just.ts';
import { mage } from './runners/mage.ts';
import { make } from './runners/make.ts';
import { melos } from './runners/melos.ts';
import { mise } from './runners/mise.ts';
import { mixAliases } from './runners/mix-aliases.ts';
import { nodeRun } from './runners/node-run.ts';
import { nox } from './runners/nox.ts';
import { npmRunAll } from './runners/npm-run-all.ts';
import { nx } from './runners/nx.ts';
import { packageScripts } from './runners/package-scripts.ts';
import { pdm } from './runners/pdm.ts';
import { pipelineTools } from './runners/pipeline-tools.ts';
import { pipenv } from './runners/pipenv.ts';
import { pixi } from './runners/pixi.ts';
import { poe } from './runners/poe.ts';
import { preCommit } from './runners/pre-commit.ts';
import { rake } from './runners/rake.ts';
import { rye } from './runners/rye.ts';
import { taskfile } from './runners/taskfile.ts';
import { taskipy } from './runners/taskipy.ts';
import { tox } from './runners/tox.ts';
import type { TaskRunner } from './task-runner.ts';

/** The runners that define tasks. If two propose commands of equal rank, the earlier one wins. */
export const TASK_RUNNERS: readonly TaskRunner[] = [
  deno,
  packageScripts,
  composer,
  melos,
  make,
  just,
  taskfile,
  mise,
  devbox,
  pdm,
  rye,
  pipenv,
  pixi,
  poe,
  taskipy,
  hatch,
  tox,
  nox,
  invoke,
  mage,
  rake,
  grunt,
  gulp,
  mixAliases,
  cargoAliases,
  cargoMake,
  preCommit,
];

/** The runners that only run package scripts, and so propose no commands. */
const SCRIPT_LAUNCHERS: readonly TaskRunner[] = [pipelineTools, nx, nodeRun, npmRunAll, concurrently];

export const getRunnersForProgram = memoize((program: string): readonly TaskRunner[] =>
  [...TASK_RUNNERS, ...SCRIPT_LAUNCHERS].filter((runner) => runner.programNames.includes(program)),
);

/** Returns whether `argv` tells a task runner to print its commands instead of running them. */
export function isTaskDryRun(argv: readonly string[]): boolean {
  const runners = getRunnersForProgram(getToolName(argv[0] ?? ''));
  return runners.some(({ dryRunOptions = [] }) => dryRunOptions.some((option) => argv.includes(option)));
}
