import { extname, join } from 'node:path';
import { containsPath } from '../../base/paths.ts';
import type { FormatterInvocation, ProjectTool } from '../../tools/project-tool.ts';
import { getTool } from '../../tools/registry.ts';
import type { FileCommand } from '../../tools/tool.ts';
import type { HookEvent, HookResult } from '../event.ts';
import { truncateText } from '../excerpt.ts';
import { getEditedPath } from '../system.ts';
import { runInstalledProgram } from './installed-program.ts';
import { runFormatter } from './run-formatter.ts';

const MAX_FINDINGS_LENGTH = 3000;

/** Returns the `tools` that cover `path`, each with its command, ordered from the innermost subproject outward. */
function selectToolsForFile<Entry extends ProjectTool, Command extends FileCommand>(
  path: string,
  tools: readonly Entry[],
  getCommand: (name: string) => Command | undefined,
): (Entry & { command: Command })[] {
  const extension = extname(path).slice(1);
  return tools
    .flatMap((tool) => {
      const command = getCommand(tool.name);
      return command?.extensions.includes(extension) && containsPath(tool.dir, path) ? [{ ...tool, command }] : [];
    })
    .sort((left, right) => getPathDepth(right.dir) - getPathDepth(left.dir));
}

function getPathDepth(projectPath: string): number {
  return projectPath === '.' ? 0 : projectPath.split('/').length;
}

function matchesInvocation({ path = '.', include = [], exclude = [] }: FormatterInvocation, file: string): boolean {
  const matchesFile = (pattern: string): boolean => new RegExp(pattern).test(file);
  return containsPath(path, file) && include.every(matchesFile) && !exclude.some(matchesFile);
}

/**
 * Formats the edited file. A formatter's failure is not reported, because a file is often invalid between two edits.
 */
export function runFormatHook(event: HookEvent): undefined {
  const { root, config } = event;
  const path = getEditedPath(event);
  if (!path) return;
  const invocations = selectToolsForFile(path, config.formatters, (name) => getTool(name)?.formatter?.hook)
    .map((invocation) => ({ ...invocation, args: invocation.args ?? [], cwd: invocation.cwd ?? invocation.dir }))
    .sort(
      (left, right) =>
        getPathDepth(right.dir) - getPathDepth(left.dir) || getPathDepth(right.cwd) - getPathDepth(left.cwd),
    );
  // If the innermost subproject's formatter excludes the file, an enclosing project's formatter must not format it.
  const [innermost] = invocations;
  const [selected, ...alternatives] = invocations
    .filter(({ name, dir }) => name === innermost?.name && dir === innermost.dir)
    .filter((invocation) => matchesInvocation(invocation, path));
  if (!selected) return;
  const { command, args, dir, cwd } = selected;
  const hasConflictingOptions = alternatives.some((other) => other.cwd === cwd && other.args.join() !== args.join());
  if (hasConflictingOptions) return;
  runFormatter({
    command,
    args,
    root,
    dir: join(root, dir),
    cwd: join(root, cwd),
    operand: join(root, selected.path ?? dir),
    file: join(root, path),
  });
}

/** Lints the edited file, and returns the output of the first linter that fails. */
export function runLintHook(event: HookEvent): HookResult | undefined {
  const { root, config } = event;
  const path = getEditedPath(event);
  if (!path) return undefined;
  const linters = selectToolsForFile(path, config.linters, (name) => getTool(name)?.linter?.hook);
  for (const { name, dir, command } of linters) {
    const result = runInstalledProgram([...command.argv, join(root, path)], { root, dir: join(root, dir) });
    if (!result?.status || command.excludedFilePattern?.test(result.stderr)) continue;
    const findings = truncateText(`${result.stdout}\n${result.stderr}`, MAX_FINDINGS_LENGTH);
    return { context: `${name} reports on ${path}:\n${findings}` };
  }
  return undefined;
}
