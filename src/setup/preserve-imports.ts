import { posix } from 'node:path';
import { AGENTS_MD, BLOCK_BEGIN } from '../base/project-paths.ts';
import { type LockRecords, narrowRecord } from '../plan/lock.ts';
import type { FileChange } from '../plan/plan.ts';
import { joinText, splitText } from '../plan/text.ts';
import type { WorkingTree } from '../repo/working-tree.ts';

const IMPORT_LINE = `@${AGENTS_MD}`;

function hasImportLine(text: string): boolean {
  return splitText(text).lines.some((line) => line.trim() === IMPORT_LINE);
}

/**
 * Keeps the `@AGENTS.md` import in a generated CLAUDE.md that remains, with the user's text, after its block is
 * removed. Without the import, that file would stop Claude Code from loading AGENTS.md.
 */
export function preserveImports(
  workingTree: WorkingTree,
  records: LockRecords,
  files: readonly FileChange[],
): FileChange[] {
  return files.map((change) => {
    const { path, before, content } = change;
    const wasCreated = narrowRecord('block', records.get(path))?.created;
    if (!wasCreated || typeof before !== 'string' || typeof content !== 'string') return change;
    const target = posix.join(posix.dirname(path), AGENTS_MD);
    const isTargetRetained =
      workingTree.exists(target) && !files.some((other) => other.path === target && other.action === 'delete');
    const losesImport = hasImportLine(before) && !hasImportLine(content) && !content.includes(BLOCK_BEGIN);
    if (!isTargetRetained || !losesImport) return change;
    const text = splitText(content);
    const lines = [IMPORT_LINE, ...(text.lines[0]?.trim() ? [text.eol] : []), ...text.lines];
    const note = `still imports ${AGENTS_MD}, which Claude Code would otherwise stop loading`;
    return { ...change, content: joinText({ ...text, lines }), note };
  });
}
