import { RULES_DIRECTORY } from '../base/project-paths.ts';
import type { FrontMatter } from '../clients/claude/front-matter.ts';
import { readAllDefinitions } from './definitions.ts';
import type { FileReader } from './file-reader.ts';
import { type InstructionFile, isPathScoped, listEntryFiles, readFileAndImports } from './instruction-files.ts';
import { formatAgentListing, formatSkillListing } from './listing.ts';

export interface AlwaysLoadedText {
  readonly total: number;
  /** Sorted by descending size. For an agent, skill or command, only its listing entry counts. */
  readonly parts: readonly { readonly path: string; readonly characters: number }[];
}

/** Matches an HTML comment at the start of a line. An unclosed one extends to the end of the text. */
const BLOCK_COMMENT_PATTERN = /^<!--.*?(?:-->\s*|(?!.))/gms;

/** Counts the characters that remain after Claude Code strips front matter and block comments. */
function countLoadedCharacters({ frontMatter }: InstructionFile): number {
  return frontMatter.body.replace(BLOCK_COMMENT_PATTERN, '').replaceAll('\r\n', '\n').trim().length;
}

function isLoadedAtStartup(path: string, frontMatter: FrontMatter): boolean {
  return !(path.startsWith(RULES_DIRECTORY) && isPathScoped(frontMatter));
}

/** Measures the project's text that is in the model's context from the first turn of every session. */
export function measureAlwaysLoadedText(files: FileReader): AlwaysLoadedText {
  const instructions = readFileAndImports(files, listEntryFiles(files), isLoadedAtStartup).map((file) => ({
    path: file.path,
    characters: countLoadedCharacters(file),
  }));
  const listings = readAllDefinitions(files, '.claude').map(({ kind, name, file, frontMatter }) => ({
    path: file,
    characters: (kind === 'agent' ? formatAgentListing(frontMatter) : formatSkillListing(name, frontMatter)).length,
  }));
  const parts = [...instructions, ...listings]
    .filter(({ characters }) => characters > 0)
    .sort((left, right) => right.characters - left.characters);
  return { total: parts.reduce((sum, { characters }) => sum + characters, 0), parts };
}
