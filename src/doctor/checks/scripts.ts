import { posix } from 'node:path';
import { getRelativePath } from '../../base/paths.ts';
import { LOCAL_SETTINGS_PATH } from '../../base/project-paths.ts';
import { hasScriptExtension, SCRIPT_INTERPRETERS } from '../../shell/scripts.ts';
import type { SimpleCommand } from '../../shell/simple-command.ts';
import { type DoctorContext, isMissingPath } from '../context.ts';
import { createFinding, type Finding, type FindingLocation, type Findings, quoteExcerpt } from '../finding.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { checkProgram } from './programs.ts';

export const SCRIPT_RULES = defineRules({
  'hook-path-fragile': defineWarning(
    "A hook's script is found only from one working directory, or on one user's machine.",
    'Start the path with `"$CLAUDE_PROJECT_DIR"/`, or in a plugin with `"${CLAUDE_PLUGIN_ROOT}"/`.',
  ),
  'script-missing': defineError(
    'A hook, status line or MCP server runs a script that does not exist.',
    'Correct the path, or add the script.',
  ),
  'script-not-runnable': defineError(
    'A script is started directly, but is not executable, or its `#!` line ends in CRLF.',
    'Run `chmod +x` on it and save it with LF line endings, or start it through its interpreter.',
    'Sets the executable bit.',
  ),
});

/** The configuration entry that starts a command. */
export interface LaunchContext {
  readonly project: DoctorContext;
  readonly plugin: string | undefined;
  readonly kind: 'hook' | 'status line' | 'MCP server';
  readonly file: string;
  getLocation(): FindingLocation;
}

/** Represents the project root while the variables of a command are expanded. */
export const ROOT_PLACEHOLDER = '/project-root';

/** After one of these options, a file name argument is not a script, or is not relative to the working directory. */
const NON_SCRIPT_OPTIONS: ReadonlySet<string> = new Set([
  '-c',
  '-e',
  '-p',
  '-m',
  '-C',
  '--eval',
  '--print',
  '--directory',
  '--project',
  '--cwd',
  '--prefix',
  '-Command',
]);
const PACKAGE_RUNNERS: ReadonlySet<string> = new Set(['npx', 'bunx']);
const EXECUTE_BITS = 0o111;

const PLUGIN_ROOT_PATTERN = /^\$\{?CLAUDE_PLUGIN_ROOT\}?\//;
/** Matches a path with a variable, a glob, a substitution, a tilde or Windows syntax. */
const UNRESOLVABLE_PATH_PATTERN = /[$*?`~%\\]|^\w:/;
const HOME_DIRECTORY_PATTERN = /^\/(Users|home)\//;
/** Captures the program after `env`, and a carriage return at the end of the line. */
const SHEBANG_PATTERN = /^#! ?(?:\S*env (?:-S )?(\S+))?[^\r\n]*(\r)?/;

/** Returns whether `argument` may precede the script: an option, `run`, or a nested interpreter such as `tsx`. */
function isInterpreterArgument(argument: string): boolean {
  if (NON_SCRIPT_OPTIONS.has(argument)) return false;
  return argument.startsWith('-') || argument === 'run' || SCRIPT_INTERPRETERS.includes(argument);
}

function findScriptPath({ argv, program }: SimpleCommand): string | undefined {
  const [executable, ...args] = argv;
  if (!SCRIPT_INTERPRETERS.includes(program)) return executable?.includes('/') ? executable : undefined;
  const candidate = args.find((argument) => !isInterpreterArgument(argument));
  const isPackageName =
    PACKAGE_RUNNERS.has(program) && candidate === args.find((argument) => !argument.startsWith('-'));
  if (!candidate || isPackageName) return undefined;
  return hasScriptExtension(candidate) || candidate.startsWith(`${ROOT_PLACEHOLDER}/`) ? candidate : undefined;
}

/** Checks the execute permission and the shebang of `file`, which is started without an interpreter. */
function* checkExecutable(file: string, { project, getLocation }: LaunchContext): Findings {
  const stats = project.getStats(file);
  if (process.platform === 'win32' || !stats?.isFile()) return;
  if ((stats.mode & EXECUTE_BITS) === 0)
    yield createFinding(
      SCRIPT_RULES['script-not-runnable'],
      getLocation(),
      `${quoteExcerpt(file)} is not executable.`,
      { kind: 'executable-bit', file },
    );
  const [, interpreter, carriageReturn] = SHEBANG_PATTERN.exec(project.readText(file) ?? '') ?? [];
  if (carriageReturn) {
    const message = `The #! line of ${quoteExcerpt(file)} ends in CRLF, so only Windows can start it.`;
    yield createFinding(SCRIPT_RULES['script-not-runnable'], getLocation(), message);
  }
  yield* checkProgram(interpreter, getLocation);
}

/** Checks that the script of `command`, if it has one, exists and is found from any working directory. */
export function* checkScript(command: SimpleCommand, context: LaunchContext): Findings {
  const { project, plugin, kind, file, getLocation } = context;
  const script = findScriptPath(command);
  if (!script) return;
  if (plugin === undefined && kind === 'hook' && PLUGIN_ROOT_PATTERN.test(script)) {
    const message = "CLAUDE_PLUGIN_ROOT is set only for a plugin's hooks, so this script is not found.";
    return yield createFinding(SCRIPT_RULES['script-missing'], getLocation(), message);
  }
  if (UNRESOLVABLE_PATH_PATTERN.test(script) || command.dir === undefined) return;
  const resolvedPath = posix.join(posix.isAbsolute(script) ? '' : command.dir, script);
  const isRootRelative = resolvedPath.startsWith(`${ROOT_PLACEHOLDER}/`);
  const path = isRootRelative ? getRelativePath(ROOT_PLACEHOLDER, resolvedPath) : resolvedPath;
  const createPortabilityFinding = (reason: string): Finding =>
    createFinding(SCRIPT_RULES['hook-path-fragile'], getLocation(), `${quoteExcerpt(path)} ${reason}.`);

  if (posix.isAbsolute(path)) {
    const isSharedHook = kind === 'hook' && file !== LOCAL_SETTINGS_PATH;
    if (isSharedHook && HOME_DIRECTORY_PATTERN.test(path))
      yield createPortabilityFinding("is in one user's home directory");
  } else if (plugin !== undefined && !isRootRelative) {
    if (project.getStats(posix.join(plugin, path)))
      yield createPortabilityFinding("is resolved in the user's project, not in the plugin");
  } else if (isMissingPath(project, path)) {
    yield createFinding(
      SCRIPT_RULES['script-missing'],
      getLocation(),
      `This ${kind} runs ${quoteExcerpt(path)}, which does not exist.`,
    );
  } else {
    if (!isRootRelative && kind === 'hook')
      yield createPortabilityFinding('is not found once Claude has changed directory');
    if (script === command.argv[0]) yield* checkExecutable(path, context);
  }
}
