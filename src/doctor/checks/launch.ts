import { posix } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { isRecord } from '../../base/is-record.ts';
import { getLauncherScript } from '../../clients/claude/launcher.ts';
import { parseShellCommands } from '../../shell/parse.ts';
import { quoteWord } from '../../shell/quote.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, type Findings } from '../finding.ts';
import { createJsonRepair, type LocatedValue, selectValue } from '../json-file.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { checkProgram } from './programs.ts';
import { checkScript, type LaunchContext, ROOT_PLACEHOLDER, SCRIPT_RULES } from './scripts.ts';

export const LAUNCH_RULES = defineRules({
  'hook-arguments-unexpanded': defineError(
    'A hook with `args` runs without a shell, yet has arguments in `command` or a variable without braces.',
    'Keep only the program in `command`, and write `${CLAUDE_PROJECT_DIR}`.',
  ),
  'hook-variable-unset': defineWarning(
    'A hook reads a variable that Claude Code does not set.',
    'Read the JSON on standard input, as in `jq -r .tool_input.file_path`.',
  ),
  'hook-path-unquoted': defineWarning(
    'A directory variable is unquoted, so the hook fails where the path has a space.',
    'Put it in double quotes.',
    'Adds the quotes in a JSON file.',
  ),
});

const DIRECTORY_VARIABLE_PATTERN = /^\$\{?CLAUDE_(PROJECT_DIR|PLUGIN_ROOT)\}?$/;
const UNBRACED_DIRECTORY_VARIABLE_PATTERN = /^\$CLAUDE_P\w+\//;
const PROGRAM_WITH_ARGUMENTS_PATTERN = /^[\w-]+ /;
/** Captures a variable that hooks commonly expect but that Claude Code does not set. */
const UNSET_VARIABLE_PATTERN = /\$\{?(CLAUDE_(?:FILE_PATHS?|TOOL_[A-Z_]+|USER_PROMPT)|TOOL_(?:INPUT|OUTPUT|NAME))\b/;
/** Matches existence checks (`[ -f`, `command -v`), which exempt a line from `script-missing` and `program-missing`. */
const EXISTENCE_CHECK_PATTERNS = [/(\[|\btest) +!? *-[efxrsd] /, /\b(command -v|which|type|hash) /];

/** Returns `line` with double quotes around each directory variable that is subject to word splitting. */
function quoteDirectoryVariables(line: string): string {
  const unquotedRanges: { pos: number; end: number }[] = [];
  const visitNode = (node: SyntaxNode): void => {
    const words = node.type === 'Command' ? [node.name, ...node.args] : [];
    const parts = words.flatMap((word) => (word?.type === 'Word' ? (word.parts ?? []) : []));
    unquotedRanges.push(
      ...parts.filter(({ type, text }) => type.endsWith('Expansion') && DIRECTORY_VARIABLE_PATTERN.test(text)),
    );
    forEachChild(node, visitNode);
  };
  visitNode(parse(line));
  return unquotedRanges
    .sort((left, right) => right.pos - left.pos)
    .reduce((text, { pos, end }) => `${text.slice(0, pos)}"${text.slice(pos, end)}"${text.slice(end)}`, line);
}

function* checkShellVariables(line: string, source: LocatedValue): Findings {
  const quotedLine = quoteDirectoryVariables(line);
  if (quotedLine !== line) {
    const message = 'This command fails in a directory whose path contains a space.';
    yield createFinding(
      LAUNCH_RULES['hook-path-unquoted'],
      source.getLocation([]),
      message,
      createJsonRepair(source, quotedLine),
    );
  }
  const unsetVariable = UNSET_VARIABLE_PATTERN.exec(line)?.[1];
  if (unsetVariable && !line.includes(`${unsetVariable}=`))
    yield createFinding(
      LAUNCH_RULES['hook-variable-unset'],
      source.getLocation([]),
      `Claude Code does not set $${unsetVariable}.`,
    );
}

/** Returns the variable that Claude Code sets to the project or `plugin` directory, with a placeholder value. */
function getDirectoryVariable(plugin: string | undefined): { name: string; value: string } {
  return plugin === undefined
    ? { name: 'CLAUDE_PROJECT_DIR', value: ROOT_PLACEHOLDER }
    : { name: 'CLAUDE_PLUGIN_ROOT', value: posix.join(ROOT_PLACEHOLDER, plugin) };
}

/** Checks the script and the program of each simple command in the shell `line`. */
function* checkSimpleCommands(line: string, context: LaunchContext): Findings {
  const variable = getDirectoryVariable(context.plugin);
  const altersProgramLookup = line.includes('PATH=') || line.includes('()');
  for (const command of parseShellCommands(`${variable.name}=${quoteWord(variable.value)}\n${line}`)) {
    yield* checkScript(command, context);
    if (!command.isStatusHidden && !altersProgramLookup) yield* checkProgram(command.argv[0], context.getLocation);
  }
}

/** Checks a `command` that Claude Code spawns with `args` and without a shell. */
function* checkDirectLaunch(command: string, args: unknown, context: LaunchContext): Findings {
  const argv = [command, args ?? []].flat().map(String);
  const needsShell =
    PROGRAM_WITH_ARGUMENTS_PATTERN.test(command) ||
    argv.some((argument) => UNBRACED_DIRECTORY_VARIABLE_PATTERN.test(argument));
  if (context.kind === 'hook' && needsShell) {
    const message = 'With "args" no shell runs, so the command is not split and $NAME is not expanded.';
    return yield createFinding(LAUNCH_RULES['hook-arguments-unexpanded'], context.getLocation(), message);
  }
  // Claude Code itself substitutes the `${NAME}` form.
  const variable = getDirectoryVariable(context.plugin);
  const expandedArgv = argv.map((argument) => argument.replaceAll(`\${${variable.name}}`, () => variable.value));
  yield* checkSimpleCommands(expandedArgv.map((argument) => quoteWord(argument)).join(' '), context);
}

/** Checks the programs and scripts that the `command` and `args` of `entry` would start, without running them. */
export function* checkLaunch(
  project: DoctorContext,
  entry: LocatedValue,
  plugin: string | undefined,
  kind: LaunchContext['kind'],
): Findings {
  if (!isRecord(entry.value)) return;
  const { command, args, shell, cwd } = entry.value;
  if (typeof command !== 'string' || shell === 'powershell' || cwd) return;
  const context: LaunchContext = {
    project,
    plugin,
    kind,
    file: entry.file,
    getLocation: () => entry.getLocation(['command']),
  };
  const launcherScript = getLauncherScript(command);
  if (launcherScript) {
    if (plugin === undefined && !project.getStats(launcherScript))
      yield createFinding(
        SCRIPT_RULES['script-missing'],
        context.getLocation(),
        `${launcherScript} does not exist, so this hook does nothing.`,
      );
    yield* checkProgram('node', context.getLocation);
  } else if (Array.isArray(args) || kind === 'MCP server') {
    yield* checkDirectLaunch(command, args, context);
  } else {
    yield* checkShellVariables(command, selectValue(entry, ['command']));
    if (!EXISTENCE_CHECK_PATTERNS.some((pattern) => pattern.test(command)))
      yield* checkSimpleCommands(command, context);
  }
}
