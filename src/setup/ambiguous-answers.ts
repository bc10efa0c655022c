import type { AnswerEntry, AnswerMap } from '../answers/answer-map.ts';
import type { LockRecords } from '../plan/lock.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

/** Removes the list marker, and the escapes and code spans that rendering adds. */
function normalizeRule(text: string): string {
  return text.replace(/^[-*+] |[`\\]/g, '').trim();
}

/**
 * Accepts house rules with an ambiguous ` #` comment if the managed block already contains them as YAML reads them.
 * Release 0.1.0 applied such a config, so it must still open.
 */
export function acceptAppliedHouseRules(workingTree: WorkingTree, records: LockRecords, saved: AnswerMap): AnswerMap {
  const answer = saved.get('houseRules');
  if (!answer?.ambiguityError) return saved;
  const blockPaths = [...records].flatMap(([path, { kind }]) => (kind === 'block' ? path : []));
  const renderedRules = new Set(
    blockPaths.flatMap((path) => (workingTree.readText(path) ?? '').split('\n').map(normalizeRule)),
  );
  const isApplied = [answer.value].flat().every((rule) => renderedRules.has(normalizeRule(`${rule}`)));
  const accepted: AnswerEntry = { ...answer, ambiguityError: undefined };
  return isApplied ? new Map([...saved, ['houseRules', accepted]]) : saved;
}
