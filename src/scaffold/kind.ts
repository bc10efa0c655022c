import type { DoctorContext } from '../doctor/context.ts';
import type { FileChange } from '../plan/plan.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

/** The answers, keyed by flag. An enabled boolean flag has one empty value. */
export type ScaffoldAnswers = ReadonlyMap<string, readonly string[]>;

interface Choice {
  /** An empty value omits the flag. */
  readonly value: string;
  readonly label?: string;
  readonly hint?: string;
}

/** A flag of a scaffold kind, with its interview question. */
export interface ScaffoldField {
  readonly flag: string;
  /** If absent, the interview does not ask for the flag. */
  readonly question?: string;
  /** The interview's choices; the first is the default. The flag may accept other values. */
  readonly choices?: readonly Choice[];
  /** If set, the flag is required, and this describes its value in the error message. */
  readonly required?: string;
  /** Returns false if `answers` make the field irrelevant. */
  isApplicable?(answers: ScaffoldAnswers): boolean;
  validate?(value: string, answers: ScaffoldAnswers): string | undefined;
}

export interface ScaffoldTarget {
  readonly name: string;
  readonly workingTree: WorkingTree;
  readonly project: DoctorContext;
}

export interface Scaffold {
  readonly files: readonly FileChange[];
  readonly warnings?: readonly string[];
  /** Instructions that are printed after the files are written. */
  readonly next: readonly string[];
}

/** A kind of file that `add` can create. */
export interface ScaffoldKind {
  readonly summary: string;
  readonly fields: readonly ScaffoldField[];
  /** Returns a description of the existing item that has the target's name, if any. */
  findNameConflict(target: ScaffoldTarget): string | undefined;
  createScaffold(target: ScaffoldTarget, answers: ScaffoldAnswers): Scaffold;
}

/** The message omits the value, because output is often logged. */
export const SECRET_MESSAGE =
  'It seems to hold a secret, and the file is shared. Write ${NAME} in its place, to take it from the environment.';

export function getAnswer(answers: ScaffoldAnswers, flag: string): string {
  return answers.get(flag)?.at(-1) ?? '';
}

/** Returns the names in `flag`, which may be comma-separated or repeated. */
export function getNameList(answers: ScaffoldAnswers, flag: string): string[] {
  return [...new Set(answers.get(flag)?.flatMap((value) => value.match(/[^\s,]+/g) ?? []))];
}
