import picomatch from 'picomatch';
import { joinPath, listAncestors } from '../base/paths.ts';
import { getEntriesAt, getListAt, getStringAt, getStringsAt, getValueAt } from '../formats/document.ts';
import { type ManifestReader, memoizePerProject } from '../repo/manifest-reader.ts';
import { quoteWord } from '../shell/quote.ts';
import { getPublishedHookCommand } from '../tasks/runners/pre-commit.ts';
import type { ToolInvocation } from './command-resolution.ts';
import { resolveCommand } from './resolve-command.ts';

export const PRE_COMMIT_CONFIG = '.pre-commit-config.yaml';

/** One invocation of a tool by the project. A commit hook appends the files that `filter` selects to its arguments. */
export interface ToolCallSite {
  readonly invocation: ToolInvocation;
  readonly filter?: { readonly include: readonly string[]; readonly exclude: readonly string[] };
}

/** Regular expression sources for the extensions of each pre-commit file type whose name is not its extension. */
const EXTENSIONS_BY_TYPE = new Map([
  ['file', ['.*']],
  ['text', ['.*']],
  ['python', ['py']],
  ['jupyter', ['ipynb']],
  ['javascript', ['[cm]?js']],
  ['yaml', ['ya?ml']],
  ['markdown', ['md']],
  ['rust', ['rs']],
  ['ruby', ['rb', 'rake', 'gemspec']],
  ['shell', ['sh', 'bash']],
  ['c++', ['cc', 'cpp', 'cxx', 'h', 'hh', 'hpp']],
  ['c#', ['cs']],
]);

const VERBOSE_FLAG = '(?x)';
const PYTHON_TOKEN_REPLACEMENTS = new Map([
  [VERBOSE_FLAG, ''],
  ['(?P<', '(?<'],
  ['\\A', '^'],
  ['\\Z', '$'],
]);
/** Matches the verbose flag, the start of a named group, an escape, a character class, whitespace or a comment. */
const PYTHON_TOKEN_PATTERN = /\(\?x\)|\(\?P<|\\.|\[(?:\\.|[^\]\\])*\]|\s|#.*/g;
const LINT_STAGED_CONFIG_PATTERN = /^\.lintstagedrc(\.json|\.ya?ml)?$/;

/**
 * Converts the Python regular expression syntax that pre-commit configs use: verbose mode, named groups, `\A` and `\Z`.
 */
function convertPythonPattern(pattern: string): string {
  const isVerbose = pattern.includes(VERBOSE_FLAG);
  return pattern.replace(PYTHON_TOKEN_PATTERN, (token) =>
    isVerbose && /^[\s#]/.test(token) ? '' : (PYTHON_TOKEN_REPLACEMENTS.get(token) ?? token),
  );
}

/** Returns one regular expression source that matches the files of all `types`, or none if `types` is empty. */
function createTypePatterns(types: readonly string[]): string[] {
  const extensions = types.flatMap((type) => EXTENSIONS_BY_TYPE.get(type) ?? type);
  return extensions.length > 0 ? [`\\.(${extensions.join('|')})$`] : [];
}

function listCallSites(
  files: ManifestReader,
  line: string,
  dir: string,
  filter?: ToolCallSite['filter'],
): ToolCallSite[] {
  return resolveCommand(files, line, dir).invocations.map((invocation) => ({ invocation, filter }));
}

function readPreCommitCallSites(files: ManifestReader, dir: string): ToolCallSite[] {
  const config = files.readYaml(joinPath(dir, PRE_COMMIT_CONFIG))?.value;
  return getListAt(config, ['repos'])
    .flatMap((repository) => getListAt(repository, ['hooks']))
    .flatMap((hook) => {
      const id = getStringAt(hook, ['id']) ?? '';
      const entry = getStringAt(hook, ['entry']) ?? getPublishedHookCommand(id);
      const line = [entry, ...getListAt(hook, ['args']).map((argument) => quoteWord(String(argument)))].join(' ');
      const getPathPatterns = (key: string): string[] =>
        [config, hook].flatMap((level) => getStringAt(level, [key]) || []).map(convertPythonPattern);
      const getTypePatterns = (key: string): string[] => createTypePatterns(getStringsAt(hook, [key]));
      return listCallSites(files, line, dir, {
        include: [...getPathPatterns('files'), ...getTypePatterns('types'), ...getTypePatterns('types_or')],
        exclude: [...getPathPatterns('exclude'), ...getTypePatterns('exclude_types')],
      });
    });
}

function readLintStagedCallSites(files: ManifestReader, dir: string): ToolCallSite[] {
  const manifest = files.readJson(joinPath(dir, 'package.json'))?.value;
  const configFile = files.findByName(dir, LINT_STAGED_CONFIG_PATTERN);
  const config =
    getValueAt(manifest, ['lint-staged']) ??
    getValueAt(manifest, ['nano-staged']) ??
    (configFile && files.readYaml(configFile)?.value);
  return getEntriesAt(config).flatMap(([glob, commands]) => {
    // A glob without a slash matches the file name at any depth.
    const projectGlob = joinPath(dir, glob.includes('/') ? glob : `**/${glob}`);
    const filter = { include: [picomatch.makeRe(projectGlob, { dot: true }).source], exclude: [] };
    return [commands]
      .flat(2)
      .flatMap((line) => (typeof line === 'string' ? listCallSites(files, line, dir, filter) : []));
  });
}

const readDirectoryCallSites = memoizePerProject((files, dir): ToolCallSite[] => [
  ...(dir === '.' ? readPreCommitCallSites(files, dir) : []),
  ...readLintStagedCallSites(files, dir),
  ...listCallSites(files, files.readText(joinPath(dir, '.husky/pre-commit')) ?? '', dir),
]);

/** Lists the tool invocations that pre-commit, lint-staged and husky run on the files of `dir`. */
export function listCommitHookUses(files: ManifestReader, dir: string): ToolCallSite[] {
  return listAncestors(dir).flatMap((directory) => readDirectoryCallSites(files, directory));
}
