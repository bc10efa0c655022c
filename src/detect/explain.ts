import type { ManifestReader } from '../repo/manifest-reader.ts';
import type { DiscardedEvidence } from './candidates.ts';
import type { Candidate } from './command-evidence.ts';
import { containsSecret } from './command-safety.ts';
import type { CommandSource } from './detection-result.ts';
import { evaluateCandidate } from './ranking/candidate-evaluation.ts';
import type { RankedCandidate } from './ranking/rank.ts';
import { getCommandSource } from './ranking/score.ts';
import type { ScoreTerm } from './ranking/weights.ts';
import { resolveCommand } from './resolve-command.ts';
import { type SelectionContext, selectCommands } from './select-commands.ts';
import { RANKED_KINDS, type RankedKind } from './task-names.ts';

export interface CandidateExplanation {
  /** Undefined if the command contains a secret. */
  readonly command: Pick<Candidate, 'run' | 'dir'> | undefined;
  readonly source: CommandSource;
  /** An `alternative` is usable, but another command was selected. */
  readonly status: 'selected' | 'alternative' | 'rejected';
  /** The sum of `terms`. Undefined for a command that the user set, or that was rejected before scoring. */
  readonly score: number | undefined;
  readonly terms: readonly ScoreTerm[];
  readonly rejectionReason: string | undefined;
}

/** For each kind: the selected commands, then the alternatives by descending score, then the rejected commands. */
export type RankingExplanation = ReadonlyMap<RankedKind, readonly CandidateExplanation[]>;

function explainCandidate(
  files: ManifestReader,
  { candidate, score, terms = [], rejectionReason }: Partial<RankedCandidate> & { readonly candidate: Candidate },
  status: CandidateExplanation['status'],
): CandidateExplanation {
  const source = getCommandSource(candidate);
  const { run, dir, resolution } = candidate;
  // A rejected command may not have reached `checkCommandText`, and its directory may come from a variable too.
  const isSecret =
    status === 'rejected' && [run, dir].some((text) => containsSecret(files, { run: text, resolution }, source.file));
  const command = isSecret ? undefined : { run: run.replaceAll('\uFFFD', '?'), dir: dir.replaceAll('\uFFFD', '?') };
  return { command, source, status, score, terms, rejectionReason };
}

/** Converts discarded evidence to rejected candidates, one for each distinct command. */
function toRejectedCandidates(files: ManifestReader, discarded: readonly DiscardedEvidence[]): RankedCandidate[] {
  const rejectedByKey = new Map<string, RankedCandidate>();
  for (const { evidence, reason } of discarded) {
    const { run, dir } = evidence;
    const key = `${dir}\0${run}`;
    if (rejectedByKey.has(key)) continue;
    // Resolution stops at a missing directory, so the root is used to determine the kind of such a command.
    const resolution = resolveCommand(files, run, files.hasPath(dir) ? dir : '.');
    const candidate = { run, dir, resolution, evidence: [evidence] };
    rejectedByKey.set(key, { candidate, project: undefined, terms: [], rejectionReason: reason });
  }
  return [...rejectedByKey.values()];
}

export function explainRankings(
  context: SelectionContext,
  discarded: readonly DiscardedEvidence[],
): RankingExplanation {
  const { files, rankings } = context;
  const discardedCandidates = toRejectedCandidates(files, discarded);
  const explainKind = (commandKind: RankedKind): CandidateExplanation[] => {
    const { accepted, rejected } = rankings[commandKind];
    const { selected } = selectCommands(context, commandKind);
    const alternatives = accepted.filter((entry) => !selected.includes(entry));
    const unusable = discardedCandidates.filter(({ candidate }) =>
      evaluateCandidate(candidate, commandKind, undefined),
    );
    return [
      ...selected.map((entry) => explainCandidate(files, entry, 'selected')),
      ...alternatives.map((entry) => explainCandidate(files, entry, 'alternative')),
      ...[...rejected, ...unusable].map((entry) => explainCandidate(files, entry, 'rejected')),
    ];
  };
  return new Map(RANKED_KINDS.map((commandKind) => [commandKind, explainKind(commandKind)]));
}
