import { parseArguments } from '../../../shell/arguments.ts';
import type { RootTools } from './root-tools.ts';

/** Matches the root entries that can run a tool with arguments that are not parsed: CI, commit hooks, task runners. */
const AUTOMATION_ENTRY_PATTERN =
  /^\.?(github|gitlab-ci|circleci|travis|husky|pre-commit|lint-?staged|lefthook|justfile|taskfile|mise)/i;

function isRunElsewhere(tools: RootTools, program: string): boolean {
  if (/"(lint-staged|nano-staged)"/.test(tools.readText('package.json'))) return true;
  return tools.listFilesUnder(AUTOMATION_ENTRY_PATTERN).some((path) => tools.readText(path).includes(program));
}

/**
 * Returns whether every invocation of `program` names its paths, as in `prettier src test`, and none of those paths
 * shares a top-level directory with `files`.
 */
export function runsOnlyOnOtherPaths(
  tools: RootTools,
  program: string,
  optionsWithValues: readonly string[],
  files: readonly string[],
): boolean {
  const isUnrelatedPath = (path: string): boolean => {
    const topLevelName = /^(?:\.\/)?(\w[\w.-]*)(?:\/|$)/.exec(path)?.[1];
    return topLevelName !== undefined && !files.some((file) => file.split('/')[0] === topLevelName);
  };
  const operandLists = tools
    .getScriptArguments(program)
    .map((args) => parseArguments(args, optionsWithValues).operands);
  const hasOnlyUnrelatedPaths =
    operandLists.length > 0 && operandLists.every((paths) => paths.length > 0 && paths.every(isUnrelatedPath));
  return hasOnlyUnrelatedPaths && !isRunElsewhere(tools, program);
}
