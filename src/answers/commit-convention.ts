import { findGitRoot, runGit } from '../repo/git.ts';
import type { GitVisibleFiles } from '../repo/git-visible-files.ts';
import type { CommitConvention } from './answers.ts';

/** The first match wins: `feat: …` also matches `scoped`, and most capitalized subjects match `imperative`. */
const SUBJECT_PATTERNS: readonly (readonly [CommitConvention, RegExp])[] = [
  ['conventional', /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: /i],
  ['ticket', /^\[?[A-Z][A-Z0-9]+-\d+\b/],
  // An emoji shortcode, a symbol, or the high surrogate of an emoji.
  ['gitmoji', /^(:[a-z_]+:|[\u2190-\u2bff\ud83c-\ud83e])/],
  ['scoped', /^[\w./,*()-]+: \S/],
  // A capitalized first word, other than "Initial" or one that ends in -ed, -ing or -s.
  ['imperative', /^(?!Initial |\S+(?:[^e]ed|ing|[^su]s) )[A-Z][a-z]+ /],
];
/** Matches the config files of commitlint and Commitizen, which enforce Conventional Commits. */
const COMMIT_LINTER_CONFIG_PATTERN = /^(commitlint\.config\.|\.commitlintrc|\.czrc$|\.cz\.)/;
const MAX_COMMIT_COUNT = 60;
const MIN_COMMIT_COUNT = 2;

/** Returns whether HEAD names a branch that has no commit yet. `symbolic-ref` fails for a corrupt branch. */
function isUnbornBranch(gitRoot: string): boolean {
  const branch = runGit(gitRoot, ['symbolic-ref', '--quiet', 'HEAD'], { acceptedExitCodes: [1] }).trim();
  return branch !== '' && !runGit(gitRoot, ['rev-parse', '--quiet', '--verify', branch], { acceptedExitCodes: [1] });
}

/** Returns one `author NUL subject` line for each recent commit. Returns '' outside git or before the first commit. */
function readGitLog(directory: string): string {
  const gitRoot = findGitRoot(directory);
  if (!gitRoot) return '';
  try {
    return runGit(gitRoot, ['log', `-${MAX_COMMIT_COUNT}`, '--no-merges', '--encoding=UTF-8', '--format=%an%x00%s']);
  } catch (error) {
    if (isUnbornBranch(gitRoot)) return '';
    throw error;
  }
}

/** Lists the subjects of recent commits, except those by bots. */
function listCommitSubjects(directory: string): string[] {
  return readGitLog(directory)
    .split('\n')
    .filter((line) => line && !line.includes('[bot]\0'))
    .map((line) => line.slice(line.indexOf('\0') + 1));
}

function classifySubject(subject: string): CommitConvention | undefined {
  return SUBJECT_PATTERNS.find(([, pattern]) => pattern.test(subject))?.[0];
}

/** Returns the convention of the majority of recent commits, or undefined if there are too few commits. */
export function detectCommitConvention(repo: GitVisibleFiles): CommitConvention | undefined {
  if (repo.listEntries('.').some(({ name }) => COMMIT_LINTER_CONFIG_PATTERN.test(name))) return 'conventional';
  const conventions = listCommitSubjects(repo.root).map(classifySubject);
  if (conventions.length < MIN_COMMIT_COUNT) return undefined;
  const countCommits = (convention: CommitConvention): number =>
    conventions.filter((other) => other === convention).length;
  const isMajority = (commitCount: number): boolean => commitCount > conventions.length / 2;

  // In a `scoped` log, a subject whose scope is `docs` or `ci` is classified as `conventional`.
  const scopedCount = countCommits('scoped');
  const conventionalCount = countCommits('conventional');
  if (scopedCount > conventionalCount && isMajority(scopedCount + conventionalCount)) return 'scoped';
  return SUBJECT_PATTERNS.find(([convention]) => isMajority(countCommits(convention)))?.[0] ?? 'none';
}
