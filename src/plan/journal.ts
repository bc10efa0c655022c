import { ignoreInputError } from '../base/ignore-input-error.ts';
import { CONFIG_PATH, LOCAL_ANSWERS_PATH, UNDO_DIRECTORY } from '../base/project-paths.ts';
import { findGitRoot, runGit } from '../repo/git.ts';
import type { WorkingTree } from '../repo/working-tree.ts';
import { openGitDirectory } from './git-directory.ts';
import { type JournalEntry, parseUndoJournal, type UndoJournal } from './journal-format.ts';
import type { Content } from './plan.ts';
import { collectValues, listPlaceholders, restoreValues } from './redaction.ts';
import { isTrackedPersonalPath } from './tracked-personal-paths.ts';

const JOURNAL_NAME_PATTERN = /^[1-9]\d{0,8}\.json$/;

/** An undo journal in the project, or in the git directory. */
export interface JournalFile {
  readonly workingTree: WorkingTree;
  readonly path: string;
  readonly number: number;
}

/** Lists the journals in `directory`, oldest first. */
export function listJournalFiles(workingTree: WorkingTree, directory: string): JournalFile[] {
  return workingTree
    .listNames(directory)
    .filter((name) => JOURNAL_NAME_PATTERN.test(name))
    .map((name) => ({ workingTree, path: `${directory}/${name}`, number: Number.parseInt(name, 10) }))
    .sort((a, b) => a.number - b.number);
}

/** Lists the project's journals, oldest first. Excludes tracked journals, which came from another checkout. */
export function listLocalJournals(workingTree: WorkingTree): JournalFile[] {
  const files = listJournalFiles(workingTree, UNDO_DIRECTORY);
  return files.filter(({ path }) => !isTrackedPersonalPath(workingTree, path));
}

/** Lists the journals in the git directory, which `remove` writes. They are older than all local journals. */
export function listGitJournals(workingTree: WorkingTree): JournalFile[] {
  const git = openGitDirectory(workingTree);
  return git ? listJournalFiles(git.workingTree, git.journalDirectory) : [];
}

/** Returns undefined if the journal is damaged. */
export function readJournal({ workingTree, path }: JournalFile): UndoJournal | undefined {
  return parseUndoJournal(`${workingTree.readBytes(path) ?? ''}`, path);
}

/** Reads a journal, or returns undefined if it is invalid. An invalid journal must block no command except `undo`. */
export function readUsableJournal(file: JournalFile | undefined): UndoJournal | undefined {
  return file && ignoreInputError(() => readJournal(file));
}

export function readEmptyDirectories(workingTree: WorkingTree): readonly string[] {
  return readUsableJournal(listJournalFiles(workingTree, UNDO_DIRECTORY).at(-1))?.emptyDirectories ?? [];
}

/** Returns the content of `path` in HEAD, or undefined if HEAD or the file does not exist. */
export function readCommittedText(root: string, path: string): string | undefined {
  const objectId = runGit(root, ['rev-parse', '--verify', '--quiet', `HEAD:./${path}`], { acceptedExitCodes: [1] });
  return objectId ? runGit(root, ['cat-file', '-p', objectId.trim()]) : undefined;
}

/**
 * Replaces the placeholders in `entries` with values found in the affected files or the answer files, on disk or in
 * HEAD.
 */
export function restoreEntries(workingTree: WorkingTree, entries: readonly JournalEntry[]): JournalEntry[] {
  const listEntryPlaceholders = ({ before, after }: JournalEntry): string[] =>
    [before, after].flatMap(listPlaceholders);
  const placeholders = entries.flatMap(listEntryPlaceholders);
  const redactedPaths = entries.filter((entry) => listEntryPlaceholders(entry).length > 0).map(({ path }) => path);
  const sourcePaths = [...redactedPaths, CONFIG_PATH, LOCAL_ANSWERS_PATH].filter(workingTree.isInside);
  const values = new Map<string, string>();
  const collectSourceValues = (readContent: (path: string) => Content | undefined): void => {
    for (const path of sourcePaths) {
      if (placeholders.every((placeholder) => values.has(placeholder))) return;
      for (const [placeholder, value] of collectValues(path, readContent(path))) values.set(placeholder, value);
    }
  };
  collectSourceValues(workingTree.readContent);
  if (findGitRoot(workingTree.root)) collectSourceValues((path) => readCommittedText(workingTree.root, path));
  return entries.map((entry) => ({
    ...entry,
    before: restoreValues(entry.before, values),
    after: restoreValues(entry.after, values),
  }));
}
