import {
  AGENTS_MD,
  CLAUDE_MD,
  DOT_CLAUDE_INSTRUCTIONS_PATH,
  LOCAL_CLAUDE_MD,
  RULES_DIRECTORY,
} from '../base/project-paths.ts';
import { type FrontMatter, readFrontMatter } from '../clients/claude/front-matter.ts';
import { findImports, type InstructionImport, MAX_IMPORT_HOPS } from '../clients/claude/imports.ts';
import { getStringsAt } from '../formats/document.ts';
import { type FileReader, listMarkdownFiles } from './file-reader.ts';

/** If any of these files exists, Claude Code does not load AGENTS.md automatically. */
export const CLAUDE_FILES = [CLAUDE_MD, DOT_CLAUDE_INSTRUCTIONS_PATH, LOCAL_CLAUDE_MD];
const AGENTS_FILES = [AGENTS_MD, `.claude/${AGENTS_MD}`];

export interface InstructionFile {
  readonly path: string;
  readonly text: string;
  readonly frontMatter: FrontMatter;
  readonly imports: readonly InstructionImport[];
  /** The length of the shortest import chain from an entry file. */
  readonly hopCount: number;
}

/** Lists the files that Claude Code reads at session start before it follows imports, path-scoped rules included. */
export function listEntryFiles(files: FileReader): string[] {
  const claudeFiles = CLAUDE_FILES.filter((path) => files.readText(path) !== undefined);
  return [...(claudeFiles.length > 0 ? claudeFiles : AGENTS_FILES), ...listMarkdownFiles(files, RULES_DIRECTORY)];
}

/** Returns whether a rule has `paths` globs, so that it loads only after a matching file is read. */
export function isPathScoped({ fields }: FrontMatter): boolean {
  return getStringsAt(fields, ['paths']).some((glob) => glob !== '' && glob !== '**');
}

/** Reads `entryPaths` and their transitive imports, each once. Skips missing files and those that fail `shouldInclude`. */
export function readFileAndImports(
  files: FileReader,
  entryPaths: readonly string[],
  shouldInclude: (path: string, frontMatter: FrontMatter) => boolean = () => true,
): InstructionFile[] {
  const instructionFiles: InstructionFile[] = [];
  // A Map iterates in insertion order, including entries added during the loop, so the traversal is breadth-first.
  const queue = new Map(entryPaths.map((path) => [path, 0]));
  for (const [path, hopCount] of queue) {
    const text = files.readText(path);
    if (text === undefined || text.includes('\0')) continue;
    const frontMatter = readFrontMatter(text);
    if (!shouldInclude(path, frontMatter)) continue;
    const imports = findImports(frontMatter.body, path, frontMatter.bodyLine);
    instructionFiles.push({ path, text, frontMatter, imports, hopCount });
    if (hopCount === MAX_IMPORT_HOPS) continue;
    for (const { path: importedPath } of imports) {
      const isInsideProject = importedPath !== undefined && !importedPath.startsWith('../');
      if (isInsideProject && !queue.has(importedPath)) queue.set(importedPath, hopCount + 1);
    }
  }
  return instructionFiles;
}
