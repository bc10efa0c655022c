import { parseAnswerFile } from '../../answers/answer-file.ts';
import type { AnswerMap } from '../../answers/answer-map.ts';
import { ignoreInputError } from '../../base/ignore-input-error.ts';
import { CONFIG_PATH, HOOK_DIRECTORY } from '../../base/project-paths.ts';
import type { DesiredFile } from '../../plan/desired-file.ts';
import { type FileRecord, type LockRecords, narrowRecord, type RecordOf } from '../../plan/lock.ts';
import { computeMergeBase, stripBom } from '../../plan/text.ts';
import { findClosestRecord, matchesRecord } from './record-content.ts';
import type { Recovery } from './recovery.ts';

const MAX_PAST_CONFIG_COUNT = 5;

function createFileRecords(files: readonly DesiredFile[], path: string): RecordOf<'file'>[] {
  return files.flatMap((file) =>
    file.kind === 'file' && file.path === path
      ? { kind: 'file', id: file.id, base: computeMergeBase(file.content) }
      : [],
  );
}

function renderPastConfigs(
  { history }: Recovery,
  renderAnswers: (answers: AnswerMap) => readonly DesiredFile[],
): DesiredFile[] {
  const texts = [...new Set(history.readVersions(CONFIG_PATH).map(({ text }) => text))];
  // The config of an earlier commit may be invalid.
  return texts
    .slice(0, MAX_PAST_CONFIG_COUNT)
    .flatMap(
      (text) => ignoreInputError(() => renderAnswers(parseAnswerFile(stripBom(text), CONFIG_PATH, 'team'))) ?? [],
    );
}

/**
 * Creates records for the `desired` files that have none but are copies of generated text, edited or not. After a
 * rebase or a squash, no lock may describe such a file, so `renderAnswers` renders the earlier configs for comparison.
 */
export function adoptFiles(
  recovery: Recovery,
  desired: readonly DesiredFile[],
  renderAnswers: (answers: AnswerMap) => readonly DesiredFile[],
): LockRecords {
  const { workingTree, records, released, history } = recovery;
  const adopted = new Map<string, FileRecord>();
  let pastFiles: DesiredFile[] | undefined;
  for (const { kind, path } of desired) {
    const text = kind === 'file' && !records.has(path) && workingTree.isInside(path) && workingTree.readContent(path);
    if (typeof text !== 'string') continue;
    const candidates = [
      ...[released, ...history.all].flatMap((lock) => narrowRecord('file', lock.get(path)) ?? []),
      ...createFileRecords(desired, path),
    ];
    let closest = findClosestRecord(path, text, candidates);
    if (!closest) continue;
    if (!matchesRecord(path, closest, text)) {
      pastFiles ??= renderPastConfigs(recovery, renderAnswers);
      closest = findClosestRecord(path, text, [...candidates, ...createFileRecords(pastFiles, path)]) ?? closest;
    } else if (![CONFIG_PATH, HOOK_DIRECTORY].some(workingTree.exists)) {
      // The file existed before the first run, so `remove` must not delete it.
      continue;
    }
    adopted.set(path, recovery.recoverPath(path, closest) ?? closest);
  }
  return adopted;
}
