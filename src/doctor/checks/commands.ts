import { posix } from 'node:path';
import { joinPath } from '../../base/paths.ts';
import { BLOCK_BEGIN, BLOCK_END } from '../../base/project-paths.ts';
import { type CommandExistence, createCommandChecker } from '../../detect/command-existence.ts';
import { getPositionAt } from '../../formats/document.ts';
import { createManifestReader } from '../../repo/manifest-reader.ts';
import type { DoctorContext } from '../context.ts';
import { getFirstSegment } from '../file-reader.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import type { InstructionFile } from '../instruction-files.ts';
import type { Reference } from '../references.ts';
import { defineError, defineRules, defineWarning, type Rule } from '../rule.ts';
import type { ProjectScan } from '../scan.ts';
import { formatSuggestion } from '../suggestions.ts';
import { isPlaceholder } from '../text-heuristics.ts';
import { LINK_RULES } from './links.ts';
import { findPackageManagerUse } from './package-manager.ts';
import { PATH_RULES } from './paths.ts';

export const COMMAND_RULES = defineRules({
  'command-missing': defineError(
    'A command names a script, target, task or file that the project does not have.',
    'Update the command. If Plumbline wrote it, run Plumbline again, with `--set commands.ROLE=…` for a command that you had set.',
  ),
  'package-manager-wrong': defineWarning(
    'A command uses another package manager than the project does.',
    "Use the project's package manager.",
  ),
});

/** A command that an instruction file mentions. */
interface DocumentedCommand {
  readonly run: string;
  readonly directory: string;
  /** True if the text states `directory`. Otherwise the command may belong to any subproject. */
  readonly hasExplicitDirectory: boolean;
  readonly isLowConfidence: boolean;
  readonly isInUntypedFence: boolean;
}

interface CommandProblem {
  readonly rule: Rule;
  readonly message: string;
}

type MissingTarget = Extract<CommandExistence, { status: 'missing' }>;

/** Matches optional variable assignments, followed by a program with an argument or by a `./` path. */
const COMMAND_START_PATTERN = /^\(?(?:[A-Z_]+=\S* )*(?:[a-z][\w./-]* +\S|\.\/)/;
/** Matches a description in a second column, after the command. */
const DESCRIPTION_COLUMN_PATTERN = / {2}[A-Z][a-z]+\b(?!=).*/;
const NESTED_INSTRUCTIONS_PATTERN = /^(?!\.claude\/)(.+)\/(?:CLAUDE|AGENTS)\.md$/;

const TRAILING_COMMENT_PATTERN = /\s#.*/;
const QUOTED_STRING_PATTERN = /"[^"]*"|'[^']*'/g;
const NON_ASCII_PATTERN = /[^ -~\t]/;
const CONNECTIVE_PATTERN = /\s(or|-+>|=>)\s/;
/** Matches a token that is neither an option nor an assignment. */
const POSITIONAL_TOKEN_PATTERN = /(?<!\S)[^\s=-][^\s=]*(?!\S)/g;
/** A program and a task name. */
const MAX_UNTYPED_FENCE_TOKENS = 2;

/** Words that follow `make` or `just` in an English sentence. */
const SENTENCE_WORDS: ReadonlySet<string> = new Set(['a', 'an', 'the', 'it', 'or', 'and', 'then', 'sure', 'like']);
const TASK_PLACEHOLDER_PATTERN = /^(script|target|task|command|recipe)([_-]?name)?$/i;
const TASK_PUNCTUATION_PATTERN = /^[/-]|:$|[^\w@.:+/-]/;

const LEADING_PATH_PATTERN = /^\S*\//;
const EXECUTABLE_PATH_PATTERN = /\.(ba)?sh$|(^|\/)(scripts?|bin)\/[^.]+$/;
const SCRIPT_DIRECTORIES: ReadonlySet<string> = new Set(['script', 'scripts', 'bin']);

/** Returns whether `run` contains only a command. In an untyped fence, further tokens may be a sentence. */
function isCommandOnly({ run, isInUntypedFence }: DocumentedCommand): boolean {
  const command = run.replace(TRAILING_COMMENT_PATTERN, '').replace(QUOTED_STRING_PATTERN, '');
  if (NON_ASCII_PATTERN.test(command) || CONNECTIVE_PATTERN.test(command)) return false;
  const tokens = command.replace(/.*&&/, '').match(POSITIONAL_TOKEN_PATTERN) ?? [];
  return !isInUntypedFence || tokens.filter((token) => token !== 'run').length <= MAX_UNTYPED_FENCE_TOKENS;
}

function listDocumentedCommands(
  project: DoctorContext,
  { path, text }: InstructionFile,
  references: readonly Reference[],
): { command: DocumentedCommand; line: number }[] {
  const [blockBeginLine = 0, blockEndLine = 0] = [BLOCK_BEGIN, BLOCK_END].map(
    (marker) => getPositionAt(text, text.indexOf(marker)).line,
  );
  const baseDirectory = NESTED_INSTRUCTIONS_PATTERN.exec(path)?.[1] ?? '.';
  const resolveDirectory = (directory: string): string | undefined =>
    [directory, `${baseDirectory}/${directory}`].map((candidate) => joinPath('.', candidate)).find(project.getStats);
  return references.flatMap((reference) => {
    const { kind, line, isLowConfidence = false, isInUntypedFence = false } = reference;
    const run = reference.text.trim().replace(DESCRIPTION_COLUMN_PATTERN, '');
    if (kind === 'link' || !COMMAND_START_PATTERN.test(run)) return [];
    const statedDirectory = reference.directory && resolveDirectory(reference.directory);
    // The managed block states the directory of every command that does not run in the base directory.
    const isInManagedBlock = line > blockBeginLine && line < blockEndLine;
    const isManagedCommand = isInManagedBlock && reference.isLabelled && !reference.directory;
    const hasExplicitDirectory = Boolean(statedDirectory || isManagedCommand);
    const directory = statedDirectory || baseDirectory;
    return { command: { run, directory, hasExplicitDirectory, isLowConfidence, isInUntypedFence }, line };
  });
}

function isPathTarget({ kind }: MissingTarget): boolean {
  return kind === 'file' || kind === 'directory';
}

/** Returns whether the `missing` name is probably ordinary text rather than something that `run` executes. */
function isFalsePositive(missing: MissingTarget, run: string): boolean {
  const { kind, name, known } = missing;
  if (isPlaceholder(name)) return true;
  // A leading path more often names a file under discussion than a script to execute.
  if (isPathTarget(missing))
    return kind === 'file' && LEADING_PATH_PATTERN.test(run) && !EXECUTABLE_PATH_PATTERN.test(name);
  if (SENTENCE_WORDS.has(name.toLowerCase())) return true;
  if (TASK_PLACEHOLDER_PATTERN.test(name) || TASK_PUNCTUATION_PATTERN.test(name)) return true;
  // `dev/build` is shorthand for two scripts.
  return known.includes(getFirstSegment(name));
}

/** Returns a check for the commands among the `references` of a `file`. Each distinct command is resolved once. */
export function createCommandCheck(
  project: DoctorContext,
  scan: ProjectScan,
): (file: InstructionFile, references: readonly Reference[]) => Findings {
  const checkExistence = createCommandChecker(project.repo);
  const manifests = createManifestReader(project.repo);
  const problemsByCommand = new Map<string, CommandProblem[]>();

  function listAlternativeDirectories({ directory, hasExplicitDirectory }: DocumentedCommand): string[] {
    return hasExplicitDirectory ? [] : scan.listDirectories().filter((candidate) => candidate !== directory);
  }

  function* checkPackageManager(command: DocumentedCommand): Generator<CommandProblem> {
    const usage = findPackageManagerUse(manifests, command.run);
    const projectManager = usage?.findProjectManager(command.directory);
    if (!usage || !projectManager || projectManager === usage.manager) return;
    if (listAlternativeDirectories(command).some((directory) => usage.findProjectManager(directory) === usage.manager))
      return;
    yield {
      rule: COMMAND_RULES['package-manager-wrong'],
      message: `This command uses ${usage.manager}, but the project uses ${projectManager}.`,
    };
  }

  /** Returns whether `command` may belong to a submodule, another repository or another subproject. */
  function isPossiblyExternal(command: DocumentedCommand, missing: MissingTarget): boolean {
    const { run, directory, hasExplicitDirectory } = command;
    if (project.listUninitializedSubmodules().some((path) => `${directory} ${run}`.includes(path))) return true;
    // The directory in which the command runs must contain this entry.
    const requiredEntry = isPathTarget(missing)
      ? getFirstSegment(posix.relative(directory, missing.name))
      : posix.basename(missing.file);
    const isInSubdirectory = missing.kind === 'file' && requiredEntry !== posix.basename(missing.name);
    const isInUnknownDirectory =
      isInSubdirectory &&
      !SCRIPT_DIRECTORIES.has(requiredEntry) &&
      !project.getStats(posix.join(directory, requiredEntry));
    if (isInUnknownDirectory && !hasExplicitDirectory) return true;
    return listAlternativeDirectories(command).some(
      (candidate) =>
        project.listNames(candidate).includes(requiredEntry) && checkExistence(run, candidate).status !== 'missing',
    );
  }

  function* checkCommandTarget(command: DocumentedCommand): Generator<CommandProblem> {
    const target = checkExistence(command.run, command.directory);
    if (target.status !== 'missing' || isFalsePositive(target, command.run) || isPossiblyExternal(command, target))
      return;
    const name = quoteExcerpt(target.name);
    const problem = isPathTarget(target) ? `${name} does not exist.` : `${target.file} has no ${target.kind} ${name}.`;
    const message = problem + formatSuggestion(target.name, target.known);
    if (target.kind === 'directory') yield { rule: PATH_RULES['path-missing'], message };
    else if (command.isLowConfidence || !isCommandOnly(command))
      yield { rule: LINK_RULES['reference-doubtful'], message };
    else yield { rule: COMMAND_RULES['command-missing'], message };
  }

  return function* checkCommands(file, references): Findings {
    for (const { command, line } of listDocumentedCommands(project, file, references)) {
      const key = JSON.stringify(command);
      const problems = problemsByCommand.get(key) ?? [...checkPackageManager(command), ...checkCommandTarget(command)];
      problemsByCommand.set(key, problems);
      for (const { rule, message } of problems) yield createFinding(rule, { file: file.path, line }, message);
    }
  };
}
