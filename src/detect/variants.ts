import type { ManifestReader } from '../repo/manifest-reader.ts';
import { quoteWord } from '../shell/quote.ts';
import { WATCH_OPTION_PATTERN } from '../tools/common-options.ts';
import { describeTool } from '../tools/describe-tool.ts';
import { getTraits } from '../tools/registry.ts';
import type { ToolCapability } from '../tools/tool.ts';
import type { Candidate, CommandEvidence } from './command-evidence.ts';
import type { ToolInvocation } from './command-resolution.ts';
import { hasCapability } from './ranking/candidate-evaluation.ts';
import type { WeightName } from './ranking/weights.ts';
import { parseLine, resolveCommand } from './resolve-command.ts';
import { splitShellWords, toLocalCommand } from './sources/local-command.ts';
import { listKindsForName } from './task-names.ts';

/** The options that are removed to turn a formatter's check into a write. */
// biome-ignore format: word lists are easier to scan in rows
const CHECK_OPTIONS = new Set([
  '--check', '--check-only', '--check-formatted', '--diff', '--dry-run', '--test', '--lint', '--verify-no-changes',
  '--list-different', '--set-exit-if-changed', '--output=none', '--using-cache=no', '--Werror', '-l', '-d',
]);
/** Matches combined short options that include `-d` or `-l`, such as `-sl`. */
const COMBINED_CHECK_OPTION_PATTERN = /^-(?=[a-z]{2,4}$).*[dl]/;
const SINGLE_WILDCARD_PATTERN = /^[\w./-]*\*[\w./-]*$/;
const LOCAL_BIN_PREFIX_PATTERN = /^\S*(venv|node_modules)\/\.?bin\//;
const WATCH_ARGUMENTS = new Set(['-w', 'watch']);
const WATCHABLE_CAPABILITIES = new Set<ToolCapability | undefined>(['test', 'build', 'typecheck']);
const EXTRACTABLE_CAPABILITIES = new Set<ToolCapability | undefined>(['lint', 'typecheck', 'format']);

/** Formats `argv` as a shell line. A glob with one wildcard stays unquoted, so that the shell expands it. */
export function formatCommandLine(argv: readonly string[]): string {
  return argv
    .filter((argument) => argument !== '$@')
    .map((argument) => (SINGLE_WILDCARD_PATTERN.test(argument) ? argument : quoteWord(argument)))
    .join(' ')
    .replace(LOCAL_BIN_PREFIX_PATTERN, '');
}

/** Returns the form of a test command in watch mode that runs once and exits. */
function findRunOnceCommand(files: ManifestReader, { run, dir, resolution }: Candidate): string | undefined {
  const watcher = resolution.invocations.find(
    ({ isLongRunning, capabilities }) => isLongRunning && capabilities.includes('test'),
  );
  if (!watcher) return undefined;
  const { runOnceOption, runsOnceInCi } = getTraits(watcher.name);
  if (!runOnceOption) return undefined;
  const separator = run.startsWith('npm ') && !run.includes(' -- ') ? ' -- ' : ' ';
  const lines = [`${run}${separator}${runOnceOption}`, ...(runsOnceInCi ? [`CI=true ${run}`] : [])];
  return lines.find((line) => !resolveCommand(files, line, dir).invocations.some(({ isLongRunning }) => isLongRunning));
}

/** Converts `line`, which runs a formatter in check mode, to the command that writes. */
function toWriteCommand({ name, args }: ToolInvocation, line: string): string | undefined {
  const { preferredWriteOption, checkOptions = [] } = getTraits(name);
  const words = splitShellWords(
    line.replace(/ (-o|--output) none/, '').replace('php-cs-fixer check', 'php-cs-fixer fix'),
  ).filter((word) => !CHECK_OPTIONS.has(word) && !(word.startsWith('-') && checkOptions.includes(word)));
  if (words.at(-1) === '--') words.pop();
  if (preferredWriteOption) {
    const hasOperand = args.some((argument) => !argument.startsWith('-'));
    if (!hasOperand || args.some((argument) => COMBINED_CHECK_OPTION_PATTERN.test(argument))) return undefined;
    const lastNameWord = name.split(' ').at(-1) as string;
    words.splice(words.findIndex((word) => word.endsWith(lastNameWord)) + 1, 0, preferredWriteOption);
  }
  return describeTool(words)?.capabilities.includes('format') ? words.join(' ') : undefined;
}

function formatWithoutWatchMode(argv: readonly string[]): string {
  const remaining = argv.filter((argument) => !WATCH_OPTION_PATTERN.test(argument) && !WATCH_ARGUMENTS.has(argument));
  return formatCommandLine(remaining).replace(/\bvitest(?! run)/, 'vitest run');
}

/** Returns `invocation` as a separate command if its task only checks, watches, deploys or also runs other tools. */
function toStandaloneCommand(invocation: ToolInvocation, { resolution }: Candidate): string | undefined {
  const { argv, capabilities, isLongRunning, stack } = invocation;
  const [capability] = capabilities;
  if (capability === 'formatCheck') return toWriteCommand(invocation, formatCommandLine(argv));
  if (isLongRunning && WATCHABLE_CAPABILITIES.has(capability)) return formatWithoutWatchMode(argv);
  const buildsBeforeDeploying = capability === 'build' && stack === 'node' && hasCapability(resolution, 'publish');
  const isExtractable = EXTRACTABLE_CAPABILITIES.has(capability) || buildsBeforeDeploying;
  return isExtractable && resolution.invocations.length > 1 ? formatCommandLine(argv) : undefined;
}

function getExtractionWeight({ capabilities: [capability], isLongRunning }: ToolInvocation): WeightName {
  if (capability === 'build') return 'extractedBuildStep';
  return isLongRunning && capability !== 'test' ? 'extractedWatchStep' : 'extractedStep';
}

/** Returns evidence for running one invocation of the candidate's task on its own. */
function extractInvocation(files: ManifestReader, candidate: Candidate, invocation: ToolInvocation): CommandEvidence[] {
  const { location, dir, capabilities, dependsOnTaskContext } = invocation;
  const mayRunElsewhere = capabilities[0] === 'typecheck' || capabilities[0] === 'test';
  if (!location || dependsOnTaskContext || (dir !== candidate.dir && !mayRunElsewhere)) return [];
  const line = toStandaloneCommand(invocation, candidate);
  const [command] = line ? parseLine(files, line) : [];
  const run = command && toLocalCommand(command)?.run;
  return run ? [{ run, dir, sourceKind: 'script', location, adjustments: [getExtractionWeight(invocation)] }] : [];
}

/** Splits `./gradlew lint test assemble` into one command for each goal. */
function splitGoals(run: string): string[] {
  const [program = '', ...args] = splitShellWords(run);
  const goals = args.filter((argument) => describeTool([program, argument]));
  return goals.length > 1 ? goals.map((goal) => `${program} ${goal}`) : [];
}

/** Lists the variants of `run`, which calls the tool of `invocation` directly. */
function listDirectCallVariants(invocation: ToolInvocation, run: string): string[] {
  if (invocation.name === 'gradle') return splitGoals(run);
  const writeCommand = invocation.capabilities.includes('formatCheck') ? toWriteCommand(invocation, run) : undefined;
  return writeCommand ? [writeCommand] : [];
}

function isCheckOrKindName(name: string): boolean {
  return /check|^ci$/.test(name) || listKindsForName(name).length > 0;
}

/** Derives the commands that `candidate` implies: its run-once form, a formatter's write form, and single invocations. */
export function deriveVariants(files: ManifestReader, candidate: Candidate): CommandEvidence[] {
  const { run, dir, resolution } = candidate;
  const usableEvidence = candidate.evidence.filter(({ isDiscouraged, isUsage }) => !isDiscouraged && !isUsage);
  if (usableEvidence.length === 0) return [];
  const copyEvidence = (line: string): CommandEvidence[] =>
    usableEvidence.map(({ commandKind: _commandKind, ...evidence }) => ({ ...evidence, run: line, dir }));
  const isRoutineTask = usableEvidence[0]?.sourceKind === 'ci' || resolution.taskNames.some(isCheckOrKindName);
  const invocationVariants = resolution.invocations.flatMap((invocation) => {
    if (!invocation.location) return listDirectCallVariants(invocation, run).flatMap(copyEvidence);
    return isRoutineTask ? extractInvocation(files, candidate, invocation) : [];
  });
  const runOnceCommand = findRunOnceCommand(files, candidate);
  return [...(runOnceCommand ? copyEvidence(runOnceCommand) : []), ...invocationVariants];
}
