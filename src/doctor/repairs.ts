import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { getValueAt } from '../formats/document.ts';
import { editJson, parseForEditing } from '../plan/json-edit.ts';
import { createFileChange, type FileChange, type Plan } from '../plan/plan.ts';
import { openWorkingTree, type WorkingTree } from '../repo/working-tree.ts';
import type { Finding, Repair } from './finding.ts';

const PERMISSION_BITS = 0o777;
const READ_BITS = 0o444;

function applyRepairs(before: string, file: string, repairs: readonly Repair[]): string {
  const text = repairs.reduce((edited, repair) => (repair.kind === 'text' ? repair.editText(edited) : edited), before);
  const jsonRepairs = repairs.filter((repair) => repair.kind === 'json');
  if (jsonRepairs.length === 0) return text;
  const { value } = parseForEditing(text, file, false);
  for (const { keyPath, value: newValue } of jsonRepairs) {
    const parent = getValueAt(value, keyPath.slice(0, -1)) as object;
    Object.assign(parent, { [`${keyPath.at(-1)}`]: newValue });
  }
  return editJson(text, value);
}

function createRepairChange(
  workingTree: WorkingTree,
  path: string,
  repairs: readonly Repair[],
  note: string,
): FileChange {
  const before = workingTree.readText(path);
  const content = applyRepairs(before ?? '', path, repairs);
  if (!repairs.some(({ kind }) => kind === 'executable-bit')) return createFileChange(path, before, content, note);
  const { mode } = statSync(join(workingTree.root, path));
  // Each class (user, group, other) that has read permission gains execute permission.
  const executableMode = (mode & PERMISSION_BITS) | ((mode & READ_BITS) >> 2);
  return { path, action: 'update', before, content, mode: executableMode, note };
}

/** Plans the repairs of `findings`. A file that cannot be changed safely is skipped with a warning. */
export function planRepairs(root: string, findings: readonly Finding[]): Plan {
  const workingTree = openWorkingTree(root);
  const repairsByFile = new Map<string, { repairs: Repair[]; rules: Set<string> }>();
  const warnings = new Set<string>();
  const catchInputError = <Result>(operation: () => Result): Result[] => {
    try {
      return [operation()];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.add(`Not fixed: ${error.message}`);
      return [];
    }
  };
  for (const { repair, rule } of findings) {
    if (!repair) continue;
    for (const path of catchInputError(() => workingTree.resolvePath(repair.file))) {
      const entry = repairsByFile.get(path) ?? { repairs: [], rules: new Set() };
      entry.repairs.push(repair);
      entry.rules.add(rule);
      repairsByFile.set(path, entry);
    }
  }
  const files = [...repairsByFile].flatMap(([path, { repairs, rules }]) =>
    catchInputError(() => createRepairChange(workingTree, path, repairs, [...rules].join(', '))),
  );
  return { root: workingTree.root, files, warnings: [...warnings] };
}
