import picomatch from 'picomatch';
import { containsPath, joinPath, listAncestors } from '../base/paths.ts';
import { getStringAt } from '../formats/document.ts';
import type { ManifestReader } from '../repo/manifest-reader.ts';
import { commandContainsSecret } from '../secrets/secrets.ts';
import { splitFormatterArguments } from '../tools/formatter-options.ts';
import type { FormatterInvocation } from '../tools/project-tool.ts';
import { getTraits } from '../tools/registry.ts';
import type { FormatCommand, Tool } from '../tools/tool.ts';
import type { ToolInvocation } from './command-resolution.ts';
import type { ToolCallSite } from './commit-hook-uses.ts';

/** The parsed arguments of one call of a formatter. */
interface FormatterCall {
  readonly cwd: string;
  readonly options: readonly string[];
  readonly operands: readonly string[];
  readonly filter?: ToolCallSite['filter'];
}

/** Matches a variable, a command substitution or an undecodable byte, any of which may hide an option or a path. */
const UNKNOWN_TEXT_PATTERN = /\$[\w({]|[`\uFFFD]/;
/** Matches the selection of a toolchain, which may format differently from the default one. */
const TOOLCHAIN_SELECTION_PATTERN = / \+\w|^rustup /;
/** Matches the `...` at the end of a Go package pattern. */
const RECURSIVE_SUFFIX_PATTERN = /(^|\/)\.\.\.$/;
const MODE_SUBCOMMANDS = new Set(['format', 'check', 'lint']);

/** Returns the source of a regular expression for the paths that match `glob` and for everything below them. */
function compileGlob(glob: string): string {
  return picomatch.makeRe(`${glob}{,/**}`, { dot: true }).source;
}

function isValidPattern(source: string): boolean {
  try {
    return !!new RegExp(source);
  } catch {
    return false;
  }
}

/**
 * Returns whether Black's config has an `include` that omits some Python files, which the hook's `--include` overrides.
 */
function hasNarrowBlackInclude(files: ManifestReader, dir: string): boolean {
  return listAncestors(dir).some((directory) => {
    const pyproject = files.readToml(joinPath(directory, 'pyproject.toml'))?.value;
    const include = getStringAt(pyproject, ['tool', 'black', 'include']);
    return include !== undefined && !(isValidPattern(include) && new RegExp(include).test('/x.py'));
  });
}

/** Lists the paths and globs that a formatter processes when it runs in `cwd` without operands. */
function listDefaultOperands(files: ManifestReader, cwd: string, hook: FormatCommand | undefined): string[] {
  const config = hook?.inputConfig;
  return config ? config.parseGlobs(files.readText(joinPath(cwd, config.file)) ?? '') : ['.'];
}

/** Creates one invocation for each operand of `call`. An operand that starts with `!` is an exclusion. */
function createInvocations(
  files: ManifestReader,
  hook: FormatCommand | undefined,
  call: FormatterCall,
): FormatterInvocation[] {
  const { cwd, options: args, operands, filter } = call;
  const inputs = operands.filter((operand) => !operand.startsWith('!'));
  const negatedGlobs = operands
    .filter((operand) => operand.startsWith('!'))
    .map((operand) => joinPath(cwd, operand.slice(1)));
  const filterIncludes = filter?.include ?? [];
  const exclude = [...(filter?.exclude ?? []), ...negatedGlobs.map(compileGlob), ...(hook?.excludedPaths ?? [])];
  return (inputs.length > 0 ? inputs : listDefaultOperands(files, cwd, hook))
    .map((operand) => joinPath(cwd, operand.replace(RECURSIVE_SUFFIX_PATTERN, '$1.')))
    .map((path) =>
      picomatch.scan(path).isGlob && !files.hasPath(path)
        ? { cwd, args, include: [...filterIncludes, compileGlob(path)], exclude }
        : { cwd, args, path, include: filterIncludes, exclude },
    )
    .filter(({ include }) => [...include, ...exclude].every(isValidPattern));
}

/** Returns whether the hook can reproduce `invocation` from its arguments, and can store them in a committed file. */
function isReproducible({ name, argv }: ToolInvocation): boolean {
  const line = argv.filter((argument) => argument !== '$@').join(' ');
  if (getTraits(name).isOpaqueWrapper || commandContainsSecret(line)) return false;
  return !UNKNOWN_TEXT_PATTERN.test(line) && !TOOLCHAIN_SELECTION_PATTERN.test(line);
}

/** Parses a call site. Returns undefined if its options or its files cannot be determined. */
function parseCallSite(
  files: ManifestReader,
  hook: FormatCommand,
  { invocation, filter }: ToolCallSite,
): FormatterCall | undefined {
  if (!isReproducible(invocation)) return undefined;
  const [firstArgument = ''] = invocation.args;
  const hasSubcommand = MODE_SUBCOMMANDS.has(firstArgument) && !files.hasPath(joinPath(invocation.dir, firstArgument));
  const args = invocation.args.slice(hasSubcommand ? 1 : 0).filter((argument) => argument !== '$@');
  const parsed = splitFormatterArguments(args, hook.options);
  if (!parsed) return undefined;
  // Without an operand or a filter, the files come from `xargs` or from the script's caller.
  const hasKnownFiles = parsed.operands.length > 0 || filter || getTraits(invocation.name).hasDefaultOperand;
  return hasKnownFiles ? { ...parsed, cwd: invocation.dir, filter } : undefined;
}

/** Omits each field that has its default value, to keep the committed hook config short. */
function omitDefaults({ cwd, args, path, include, exclude }: FormatterInvocation, dir: string): FormatterInvocation {
  return {
    ...(cwd !== dir && { cwd }),
    ...(args?.length && { args }),
    ...(path && !containsPath(path, dir) && { path }),
    ...(include?.length && { include }),
    ...(exclude?.length && { exclude }),
  };
}

/**
 * Lists the ways in which the project runs the formatter `tool` on the files of `dir`. If `callSites` is undefined, the
 * formatter runs without options. A call site that cannot be repeated for a single file yields no invocation.
 */
export function listFormatterInvocations(
  files: ManifestReader,
  tool: Tool,
  dir: string,
  callSites: readonly ToolCallSite[] | undefined,
): FormatterInvocation[] {
  const hook = tool.formatter?.hook;
  if (hook?.adapter === 'black' && hasNarrowBlackInclude(files, dir)) return [];
  const defaultCall: FormatterCall = { cwd: dir, options: [], operands: [] };
  const calls = callSites?.flatMap((callSite) => (hook && parseCallSite(files, hook, callSite)) ?? []) ?? [defaultCall];
  const invocations = calls
    .flatMap((call) => createInvocations(files, hook, call))
    .filter(({ path = dir }) => containsPath(dir, path) || containsPath(path, dir))
    .map((invocation) => omitDefaults(invocation, dir));
  return [...new Map(invocations.map((invocation) => [JSON.stringify(invocation), invocation])).values()];
}
