import { join } from 'node:path';
import { InputError } from '../../base/input-error.ts';
import { measureAlwaysLoadedText } from '../../doctor/always-loaded.ts';
import type { FileReader } from '../../doctor/file-reader.ts';
import { isWrite, type Plan } from '../../plan/plan.ts';
import { stripBom } from '../../plan/text.ts';
import { readTextFile } from '../../repo/git-visible-files.ts';
import type { WorkingTree } from '../../repo/working-tree.ts';
import { formatCount } from './terminal.ts';

/** Creates a reader of the files on disk, which treats an unreadable file as missing. */
function createCurrentReader(workingTree: WorkingTree): FileReader {
  return {
    listNames: workingTree.listNames,
    readText(path) {
      try {
        return readTextFile(join(workingTree.root, path), path);
      } catch (error) {
        if (error instanceof InputError || 'syscall' in Object(error)) return undefined;
        throw error;
      }
    },
  };
}

/** Creates a reader of the files as they will be after the plan is applied. */
function createPlannedReader(workingTree: WorkingTree, { files }: Plan): FileReader {
  const currentReader = createCurrentReader(workingTree);
  const plannedContents = new Map(files.filter(isWrite).map(({ path, content }) => [path, content]));
  return {
    readText(path) {
      // A plan identifies a symbolic link by the path of its target.
      const isResolvable = !plannedContents.has(path) && workingTree.exists(path) && workingTree.isInside(path);
      const plannedPath = isResolvable ? workingTree.resolvePath(path) : path;
      if (!plannedContents.has(plannedPath)) return currentReader.readText(path);
      const content = plannedContents.get(plannedPath);
      return content && stripBom(content.toString());
    },
    listNames(directory) {
      const plannedNames = [...plannedContents.keys()]
        .filter((path) => path.startsWith(`${directory}/`))
        .map((path) => path.slice(directory.length + 1).replace(/\/.*/s, ''));
      return [...new Set([...currentReader.listNames(directory), ...plannedNames])];
    },
  };
}

/** Describes how `plan` changes the size of the text that Claude Code loads into every session. */
export function describeAlwaysLoadedChange(workingTree: WorkingTree, plan: Plan): string {
  const sizeBefore = measureAlwaysLoadedText(createCurrentReader(workingTree)).total;
  const sizeAfter = measureAlwaysLoadedText(createPlannedReader(workingTree, plan)).total;
  const difference = (sizeAfter < sizeBefore ? '-' : '+') + formatCount(Math.abs(sizeAfter - sizeBefore), 'character');
  return `Always-loaded text: ${difference} (${formatCount(sizeAfter, 'character')} in all, imports included).`;
}
