import { posix } from 'node:path';
import { HOOK_DIRECTORY } from '../base/project-paths.ts';
import { formatTruncatedList } from './format-list.ts';
import { CLAUDE_PATH_PATTERN } from './markdown-paths.ts';
import type { PluginBuilder } from './plugin-builder.ts';

/** Matches paths that exist in every configured project, so that a reference to one is valid in a plugin. */
const STANDARD_PATH_PATTERN = /^\.claude\/(settings|CLAUDE\.md|plumbline\/|hooks\/plumbline\/)/;
const SCRIPT_RELATIVE_ROOT_PATTERN = /(dirname|__file__|BASH_SOURCE).{0,80}(\.\.\W{1,4}\.\.|parent\.parent|parents\[)/;
const PARENT_LINK_PATTERN = /(?<=\]\()\.\.\/[^\s)#]+/g;

/** Adds warnings for packed files that still reference files of the source project. */
export function reportUnresolvedReferences({ project, files, warnings }: PluginBuilder): void {
  const unresolvedReferences = new Map<string, string>();
  const scriptsWithRelativeRoot: string[] = [];
  for (const [path, { content, source }] of files) {
    if (typeof content !== 'string' || !source || source.startsWith(`${HOOK_DIRECTORY}/`)) continue;
    for (const [, , , referencedPath = ''] of content.matchAll(CLAUDE_PATH_PATTERN))
      if (
        referencedPath !== source &&
        !STANDARD_PATH_PATTERN.test(referencedPath) &&
        project.getStats(referencedPath)?.isFile()
      )
        unresolvedReferences.set(referencedPath, source);
    for (const link of path.endsWith('.md') ? (content.match(PARENT_LINK_PATTERN) ?? []) : []) {
      const [before, after] = [posix.join(source, '..', link), posix.join(path, '..', link)];
      if (!files.has(after) && project.getStats(before)?.isFile()) unresolvedReferences.set(before, source);
    }
    if (/^(hooks|project)\//.test(path) && SCRIPT_RELATIVE_ROOT_PATTERN.test(content))
      scriptsWithRelativeRoot.push(source);
  }
  const references = [...unresolvedReferences].map(([path, source]) => `${path} (in ${source})`);
  if (references.length > 0)
    warnings.add(`These files are referenced but not packed: ${formatTruncatedList(references)}.`);
  if (scriptsWithRelativeRoot.length > 0)
    warnings.add(
      `These scripts appear to resolve the project root relative to their own path, which fails in a plugin. Use $CLAUDE_PROJECT_DIR in: ${formatTruncatedList(scriptsWithRelativeRoot)}.`,
    );
}
