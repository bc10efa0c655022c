// The bundled hook programs are thousands of generated lines, so previews name them without printing their content.
import { posix } from 'node:path';
import { CONFIG_FILE } from '../../base/hook-paths.ts';
import { HOOK_DIRECTORY } from '../../base/project-paths.ts';
import { type FileChange, isWrite } from '../../plan/plan.ts';
import { isHookProgram } from '../../setup/hook-programs.ts';

const ACTION_PARTICIPLES = [
  ['create', 'added'],
  ['update', 'updated'],
  ['delete', 'deleted'],
] as const;

/** Returns whether `path` is bundled hook code. The hooks' config file is short and project-specific, so it is not. */
export function isBundledProgram({ path }: FileChange): boolean {
  return isHookProgram(path) && posix.basename(path) !== CONFIG_FILE;
}

/**
 * Replaces the writes to hook programs with one entry for their directory, which is only for display. A first
 * installation and a removal still list each file, and a conflict always keeps its entry.
 */
export function collapseProgramUpgrade(files: readonly FileChange[]): readonly FileChange[] {
  const programs = files.filter(isBundledProgram);
  const programWrites = programs.filter(isWrite);
  const isInstallation = programs.every(({ action }) => action === 'create');
  const isRemoval = programs.every(({ action }) => action === 'delete' || action === 'keep');
  if (programWrites.length === 0 || isInstallation || isRemoval) return files;

  const counts = ACTION_PARTICIPLES.flatMap(([action, participle]) => {
    const fileCount = programWrites.filter((change) => change.action === action).length;
    return fileCount > 0 ? `${fileCount} ${participle}` : [];
  });
  const note = `programs: ${counts.join(', ')}`;
  return [
    { path: `${HOOK_DIRECTORY}/`, action: 'update', before: undefined, note },
    ...files.filter((change) => !programWrites.includes(change)),
  ];
}
