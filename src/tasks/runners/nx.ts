import { splitArguments } from '../call-parsing.ts';
import { FILTER_OPTIONS } from '../package-call.ts';
import type { TaskCall, TaskRunner } from '../task-runner.ts';
import { packageScripts } from './package-scripts.ts';

const TARGET_OPTIONS = ['-t', '--target', '--targets'];
const PROJECT_OPTIONS = [...FILTER_OPTIONS, '-p', '--projects'];
const OPTIONS_WITH_VALUES = [
  ...TARGET_OPTIONS,
  ...PROJECT_OPTIONS,
  '--concurrency',
  '--exclude',
  '--base',
  '--head',
  '-c',
  '--configuration',
];
const AFFECTED_PREFIX = 'affected:';

/** Parses `nx run-many -t TARGET`, `nx affected:TARGET`, `nx run PROJECT:TARGET` and `nx TARGET PROJECT`. */
function parseNxCall(argv: readonly string[]): TaskCall | undefined {
  const args = splitArguments(argv, OPTIONS_WITH_VALUES);
  const [subcommand = '', ...operands] = args.operands;
  const call = { args: args.forwardedArguments, members: args.getValues(PROJECT_OPTIONS), allowsUnknownTask: true };
  const targets = args.getValues(TARGET_OPTIONS).flatMap((list) => list.split(','));
  if (targets.length > 0) return { ...call, names: [...targets, ...operands] };
  if (subcommand.startsWith(AFFECTED_PREFIX)) return { ...call, names: [subcommand.slice(AFFECTED_PREFIX.length)] };
  const [project, target] = subcommand === 'run' ? (operands[0]?.split(':') ?? []) : [operands[0], subcommand];
  if (!target || subcommand.startsWith('format')) return undefined;
  return { ...call, names: [target], members: project === undefined ? [] : [project] };
}

export const nx: TaskRunner = { ...packageScripts, name: 'nx', programNames: ['nx'], parseCall: parseNxCall };
