import { isScript, type PluginBuilder, toPluginPath } from './plugin-builder.ts';
import { type PathRelocator, PROJECT_ROOT_PATTERN } from './shell-paths.ts';

/** Matches a path below the project's `.claude`, but not below `~/.claude` or `other/.claude`. */
export const CLAUDE_PATH_PATTERN = new RegExp(
  `(?<![\\w~/.}-])(?:("?)${PROJECT_ROOT_PATTERN.source}("?)/|\\./)?(\\.claude(?:/[\\p{L}\\p{N}_.@+-]*[\\p{L}\\p{N}_])+)`,
  'gu',
);

/** Matches directories of read-only reference files. Other files may be project state that a skill writes to. */
const REFERENCE_DIRECTORY_PATTERN = /\/(templates?|references?|knowledge|prompts|guides|examples)\//;

/**
 * Creates a function that rewrites project paths in Markdown to paths below `pluginRoot`. `pluginPaths` maps the packed
 * files and directories to their plugin paths. Scripts and reference files are added through `relocate`.
 */
export function createPathRewriter(
  { project }: PluginBuilder,
  pluginPaths: ReadonlyMap<string, string>,
  relocate: PathRelocator,
): (text: string, pluginRoot: string) => string {
  function getTargetPath(path: string): string | undefined {
    if (!project.getStats(path)) return undefined;
    if (pluginPaths.has(path)) return pluginPaths.get(path);
    if (pluginPaths.has(path.split('/', 3).join('/'))) return toPluginPath(path);
    return isScript(project, path) || REFERENCE_DIRECTORY_PATTERN.test(path) ? relocate(path, true) : undefined;
  }
  return (text, pluginRoot) =>
    text.replace(CLAUDE_PATH_PATTERN, (match: string, openingQuote = '', closingQuote = '', path: string) => {
      const target = getTargetPath(path);
      return target ? `${openingQuote}${pluginRoot}${closingQuote}/${target}` : match;
    });
}
