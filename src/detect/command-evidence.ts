import type { LazySourceLocation } from '../repo/manifest-reader.ts';
import type { CommandResolution } from './command-resolution.ts';
import type { CommandKind, CommandSource } from './detection-result.ts';
import type { WeightName } from './ranking/weights.ts';

/** A command that a file contains or implies. */
export interface CommandEvidence {
  readonly run: string;
  readonly dir: string;
  readonly sourceKind: CommandSource['kind'];
  readonly location: LazySourceLocation;
  /** Set if the source determines the kind. Otherwise the command's tools and task names determine it. */
  readonly commandKind?: CommandKind;
  /** The weight that the task runner or the ecosystem's default command declares. */
  readonly weight?: number;
  /** The entries of the weight table that apply to the context in which the command was found. */
  readonly adjustments?: readonly WeightName[];
  /** True if the documentation advises against the command. */
  readonly isDiscouraged?: boolean;
  /** True if the command is in a README's usage instructions, which may describe the reader's project. */
  readonly isUsage?: boolean;
}

/** A command and its working directory, with all evidence for that pair. */
export interface Candidate {
  readonly run: string;
  readonly dir: string;
  readonly resolution: CommandResolution;
  readonly evidence: CommandEvidence[];
}
