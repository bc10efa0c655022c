import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { memoize } from '../base/memoize.ts';
import { findGitRoot, runGit } from './git.ts';

export interface IgnoreRule {
  /** Relative to the project root, with forward slashes; absolute for `core.excludesFile`. */
  readonly file: string;
  readonly line: number;
  readonly pattern: string;
}

interface RuleFile {
  readonly file: string;
  /** The directory that the patterns are relative to. */
  readonly base: string;
  readonly lines: readonly string[];
  readonly matcher: Ignore;
}

interface Scope {
  /** In order of precedence. */
  readonly ruleFiles: readonly RuleFile[];
  readonly ignoreCase: boolean;
  /** The rule that excludes the directory or an ancestor. Git lets no rule re-include a path below it. */
  readonly exclusion?: IgnoreRule;
}

const toRelativePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/');

function readRuleBytes(path: string, getStats: typeof statSync): Buffer | undefined {
  try {
    return getStats(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  } catch {
    // Git also skips a rule file that it cannot open.
    return undefined;
  }
}

function parseRuleFile(bytes: Buffer | undefined, file: string, base: string, ignoreCase: boolean): RuleFile[] {
  if (!bytes) return [];
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  return [{ file, base, lines, matcher: ignore({ ignoreCase, allowRelativePaths: true }).add(lines) }];
}

/** Returns `ruleFile` with a negation for `directory`, which a file of higher precedence has re-included. */
function reincludeDirectory(ruleFile: RuleFile, directory: string, ignoreCase: boolean): RuleFile {
  const path = `${toRelativePath(ruleFile.base, directory)}/`;
  if (!ruleFile.matcher.ignores(path)) return ruleFile;
  const negation = `!/${path.replace(/[\\*?[]/g, '\\$&')}`;
  return { ...ruleFile, matcher: ignore({ ignoreCase, allowRelativePaths: true }).add([ruleFile.matcher, negation]) };
}

/** Returns whether `directory` is a repository root. A stale `.git` file of a former submodule does not count. */
function isRepositoryTop(directory: string): boolean {
  const args = ['rev-parse', '--resolve-git-dir', '.git'];
  return existsSync(join(directory, '.git')) && runGit(directory, args, { acceptedExitCodes: [128] }) !== '';
}

/** Reads `info/exclude` and `core.excludesFile` of the repository whose working tree starts at `top`. */
function readRepositoryScope(top: string, root: string): Scope {
  const queryGit = (...args: string[]): string => runGit(top, args).replace(/\n$/, '');
  const { XDG_CONFIG_HOME, HOME, USERPROFILE = '' } = process.env;
  const defaultFile = join(XDG_CONFIG_HOME || join(HOME ?? USERPROFILE, '.config'), 'git/ignore');
  const local = resolve(top, queryGit('rev-parse', '--git-path', 'info/exclude'));
  const global = resolve(top, queryGit('config', '--type=path', '--default', defaultFile, 'core.excludesFile'));
  const ignoreCase = queryGit('config', '--type=bool', '--default', 'false', 'core.ignoreCase') === 'true';
  const ruleFiles = [
    ...parseRuleFile(readRuleBytes(local, statSync), toRelativePath(root, local), top, ignoreCase),
    ...parseRuleFile(readRuleBytes(global, statSync), global, top, ignoreCase),
  ];
  return { ruleFiles, ignoreCase };
}

function matchRule({ ruleFiles, exclusion }: Scope, path: string, isDirectory: boolean): IgnoreRule | undefined {
  if (exclusion) return exclusion;
  for (const { file, base, lines, matcher } of ruleFiles) {
    const below = path.slice(base.endsWith(sep) ? base.length : base.length + 1).replaceAll(sep, '/');
    const { unignored, rule } = matcher.test(isDirectory ? `${below}/` : below);
    if (unignored) return undefined;
    if (rule) return { file, line: lines.lastIndexOf(rule.pattern) + 1, pattern: rule.pattern.trim() };
  }
  return undefined;
}

/**
 * Finds the rule that ignores a path below `root`, from all of git's sources up to the directory `top`. Callers ask
 * about paths one at a time, many of which don't exist, so `git check-ignore` would cost a process for each.
 */
export function createIgnoreRuleFinder(
  root: string,
  top: string,
  readSparse?: (path: string) => Buffer | undefined,
): (path: string, isDirectory?: boolean) => IgnoreRule | undefined {
  function getInheritedScope(directory: string): Scope {
    const parent = directory === top ? undefined : getScope(dirname(directory));
    const exclusion = parent && matchRule(parent, directory, true);
    if (!exclusion && (parent ? isRepositoryTop(directory) : findGitRoot(top) === top))
      return readRepositoryScope(directory, root);
    const { ruleFiles = [], ignoreCase = false } = parent ?? {};
    if (exclusion) return { ruleFiles: [], ignoreCase, exclusion };
    return { ruleFiles: ruleFiles.map((ruleFile) => reincludeDirectory(ruleFile, directory, ignoreCase)), ignoreCase };
  }
  const getScope = memoize((directory: string): Scope => {
    const scope = getInheritedScope(directory);
    const path = join(directory, '.gitignore');
    const file = toRelativePath(root, path);
    // Git does not follow a .gitignore that is a symbolic link.
    const own = parseRuleFile(readRuleBytes(path, lstatSync) ?? readSparse?.(file), file, directory, scope.ignoreCase);
    return { ...scope, ruleFiles: [...own, ...scope.ruleFiles] };
  });
  const topPrefix = join(top, sep);
  return (path, isDirectory = false) => {
    const absolute = resolve(root, path);
    const isBelowTop = absolute !== top && absolute.startsWith(topPrefix);
    return isBelowTop ? matchRule(getScope(dirname(absolute)), absolute, isDirectory) : undefined;
  };
}
