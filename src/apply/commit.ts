import { dirname, join, relative } from 'node:path';
import type { CommitConvention } from '../answers/answers.ts';
import { CONFIG_PATH, isPersonalPath, LOCK_PATH } from '../base/project-paths.ts';
import { computeFingerprint, isEquivalentContent } from '../plan/fingerprint.ts';
import { listLocalJournals, readCommittedText, readUsableJournal, restoreEntries } from '../plan/journal.ts';
import type { JournalEntry } from '../plan/journal-format.ts';
import { isWrite, listSharedPaths, type Plan } from '../plan/plan.ts';
import { toPlannedPath } from '../plan/planned-path.ts';
import { createGitInvocation, findGitRoot, runGit } from '../repo/git.ts';
import { openWorkingTree, type WorkingTree } from '../repo/working-tree.ts';

export interface CommitOutcome {
  readonly state: 'committed' | 'skipped' | 'failed';
  readonly message: string;
}

/** `git check-ignore --verbose` prints the source file, line, pattern and path of each match. */
const CHECK_IGNORE_FIELD_COUNT = 4;

const SUBJECT_FORMATTERS: Record<CommitConvention, (summary: string) => string> = {
  conventional: (summary) => `chore: ${summary}`,
  scoped: (summary) => `claude: ${summary}`,
  gitmoji: (summary) => `:wrench: ${capitalizeText(summary)}`,
  imperative: capitalizeText,
  ticket: capitalizeText,
  none: capitalizeText,
};

function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Returns `paths` as literal pathspecs. `--literal-pathspecs` is not used, because the user's commit hooks would
 * inherit it through the environment.
 */
function toPathspecs(paths: readonly string[]): string[] {
  return ['--', ...paths.map((path) => `:(literal)${path}`)];
}

function listSharedWritePaths(plan: Plan): string[] {
  return plan.files.filter((change) => isWrite(change) && !isPersonalPath(change.path)).map(({ path }) => path);
}

/** Returns the two-letter `git status` code of each uncommitted file among `paths`, excluding ignored files. */
function readStatus(root: string, paths: readonly string[]): Map<string, string> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const entries = runGit(root, ['status', ...options, ...toPathspecs(paths)])
    .split('\0')
    .filter(Boolean);
  // Git prints paths relative to the repository root, which may be an ancestor of `root`.
  const prefix = relative(findGitRoot(root) ?? root, root);
  return new Map(entries.map((entry) => [entry.slice(3 + (prefix ? prefix.length + 1 : 0)), entry.slice(0, 2)]));
}

/** Returns a skip reason if a shared file is ignored. Queries git, because the rule may be in a global ignore file. */
function findIgnoreSkipReason({ root, files }: Plan): string | undefined {
  const checkIgnore = (paths: readonly string[], ...options: string[]): string[] =>
    runGit(root, ['check-ignore', '--stdin', '-z', ...options], {
      input: paths.map((path) => `./${path}\0`).join(''),
      acceptedExitCodes: [1],
    })
      .split('\0')
      .slice(0, -1);
  const ignoredPaths = checkIgnore(listSharedPaths(files)).map((path) => path.replace(/^\.\//, ''));
  const [first, ...others] = ignoredPaths;
  if (!first) return undefined;

  const fields = checkIgnore(ignoredPaths, '--verbose');
  const rules = new Set(
    ignoredPaths.map((_, index) => {
      const [file, line, pattern] = fields.slice(index * CHECK_IGNORE_FIELD_COUNT);
      return `"${pattern}" at ${file}:${line}`;
    }),
  );
  const ignored = others.length > 0 ? `${first} and ${others.length} more` : first;
  return `git ignores ${ignored}, so it would contain only part of the set-up. Delete ${[...rules].join(' and ')}, and run again`;
}

function findSubmoduleSkipReason({ root, files }: Plan): string | undefined {
  const projectGitRoot = findGitRoot(root);
  const nestedRoot = files
    .filter(({ path }) => !isPersonalPath(path))
    .map(({ path }) => findGitRoot(dirname(join(root, path))))
    .find((gitRoot) => gitRoot !== projectGitRoot);
  if (!nestedRoot) return undefined;
  const path = relative(root, nestedRoot).replaceAll('\\', '/');
  return `${path} is a submodule or a nested repository, so it would contain only part of the set-up. Commit the files in ${path} first, and then the rest here`;
}

/** Lists the journal entries of the set-up runs since the lock was last committed, newest first. */
function listUncommittedEntries(workingTree: WorkingTree): JournalEntry[] {
  const lockPath = toPlannedPath(workingTree, LOCK_PATH);
  const committedLock = readCommittedText(workingTree.root, lockPath);
  const entries: JournalEntry[] = [];
  let lock = workingTree.readContent(LOCK_PATH) as JournalEntry['before'];
  for (const file of listLocalJournals(workingTree).toReversed()) {
    if (isEquivalentContent(lockPath, lock, committedLock)) break;
    const runEntries = restoreEntries(workingTree, readUsableJournal(file)?.entries ?? []);
    const lockEntry = runEntries.find(({ path }) => path === lockPath);
    // `add` and `doctor --fix` do not change the lock, and the files that they write are not managed.
    if (!lockEntry) continue;
    entries.push(...runEntries.filter(({ path }) => !isPersonalPath(path) && workingTree.isInside(path)));
    lock = lockEntry.before;
  }
  return entries;
}

/** Returns whether reverting `entries`, newest first, turns the content of `path` into its content in HEAD. */
function isChangedOnlyBy(
  workingTree: WorkingTree,
  path: string,
  status: string,
  entries: readonly JournalEntry[],
): boolean {
  // The commit would replace a staged version that differs from the working tree.
  if (status !== '??' && !status.includes(' ')) return false;
  let content = workingTree.readContent(path) as JournalEntry['before'];
  for (const { before, after, createdFingerprint } of entries.filter((entry) => entry.path === path)) {
    const isUnedited = createdFingerprint
      ? content !== undefined && computeFingerprint(path, content) === createdFingerprint
      : isEquivalentContent(path, content, after);
    if (!isUnedited) return false;
    content = before;
  }
  return isEquivalentContent(path, content, status === '??' ? undefined : readCommittedText(workingTree.root, path));
}

export interface CommitPlan {
  /** The paths that this run writes, and those that earlier runs wrote but did not commit. */
  readonly paths: readonly string[];
  /** The reason why no commit can be made, if any. */
  readonly skipReason?: string;
  /** True if a clone would lack some of the set-up even after the user commits by hand. */
  readonly isIgnored?: boolean;
}

/** Determines which paths to commit. Must be called before `plan` is applied. */
export function planCommit(plan: Plan): CommitPlan {
  if (!findGitRoot(plan.root)) return { paths: [], skipReason: 'this is not a git repository' };
  const submoduleSkipReason = findSubmoduleSkipReason(plan);
  const skipReason = submoduleSkipReason ?? findIgnoreSkipReason(plan);
  if (skipReason) return { paths: [], skipReason, isIgnored: !submoduleSkipReason };
  const workingTree = openWorkingTree(plan.root);
  const entries = listUncommittedEntries(workingTree);
  const statePaths = [CONFIG_PATH, LOCK_PATH].map((path) => toPlannedPath(workingTree, path));
  const paths = [...new Set([...listSharedWritePaths(plan), ...entries.map(({ path }) => path), ...statePaths])];
  const editedPaths = [...readStatus(plan.root, paths)]
    .filter(([path, status]) => !isChangedOnlyBy(workingTree, path, status, entries))
    .map(([path]) => path);
  return editedPaths.length > 0
    ? { paths, skipReason: `${editedPaths.join(', ')} already held uncommitted work` }
    : { paths };
}

/** Commits only the shared files. The user's staged changes remain staged, and their commit hooks run. */
export async function commitChanges(
  root: string,
  commitPlan: CommitPlan,
  convention: CommitConvention,
): Promise<CommitOutcome> {
  if (commitPlan.skipReason) return { state: 'skipped', message: `Skipped the commit: ${commitPlan.skipReason}.` };
  const status = readStatus(root, commitPlan.paths);
  if (status.size === 0) return { state: 'skipped', message: 'Nothing to commit.' };
  const isFirstSetup = /^[?A]/.test(status.get(toPlannedPath(openWorkingTree(root), LOCK_PATH)) ?? '');
  const subject = SUBJECT_FORMATTERS[convention](
    isFirstSetup ? 'set up Claude Code with Plumbline' : 'update the Claude Code set-up',
  );
  const { execa } = await import('execa');
  const runGitOnPaths = async (args: readonly string[], paths: readonly string[]): Promise<string | undefined> => {
    const invocation = createGitInvocation(root, [...args, ...toPathspecs(paths)]);
    const result = await execa('git', invocation.args, {
      cwd: invocation.cwd,
      reject: false,
      all: true,
      stdin: 'ignore',
    });
    return result.failed ? result.all || result.shortMessage : undefined;
  };
  const paths = [...status.keys()];
  const untrackedPaths = paths.filter((path) => status.get(path) === '??');
  // `commit --only` takes tracked files from the working tree, so only new ones are staged.
  const stagingError = untrackedPaths.length > 0 ? await runGitOnPaths(['add', '--force'], untrackedPaths) : undefined;
  const error = stagingError ?? (await runGitOnPaths(['commit', '--quiet', '--only', '-m', subject], paths));
  if (error === undefined) return { state: 'committed', message: `Committed as "${subject}".` };
  if (untrackedPaths.length > 0) await runGitOnPaths(['reset', '--quiet'], untrackedPaths);
  return { state: 'failed', message: `The files are written, but git refused the commit:\n${error}` };
}
