import { posix } from 'node:path';
import { unescape as decodePercentEncoding } from 'node:querystring';
import { type DoctorContext, isMissingPath } from '../context.ts';
import type { Definition } from '../definitions.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import { findReferences, type Reference } from '../references.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { isPlaceholder } from '../text-heuristics.ts';

export const LINK_RULES = defineRules({
  'link-dead': defineError(
    'A Markdown link points to a file that does not exist.',
    'Correct the link, or add the file.',
  ),
  'reference-doubtful': defineWarning(
    'A command, import or link cannot be resolved, but may be an example, a plan or meant for another project.',
    'If it is meant for this project, correct it or remove it.',
  ),
});

/** Matches a path in one of the conventional directories for a skill's supporting files. */
const SKILL_RESOURCE_PATTERN = /^(\.\/)?(references?|resources|scripts|assets|templates|examples)\//;
const FRAGMENT_OR_QUERY_PATTERN = /[#?].*/s;
const LINE_SUFFIX_PATTERN = /:\d+(-\d+)?$/;
/** Matches a URL, an absolute or home-relative path, or an `@` alias. */
const EXTERNAL_TARGET_PATTERN = /^([a-z][\w+.-]*:|[/~@]|www\.)/i;
const FILE_OR_DIRECTORY_PATTERN = /\.\w{1,5}$|\/$/;

/** Returns the relative path in `href`, or undefined if `href` does not name a file or directory. */
function parseLinkTarget(href: string): string | undefined {
  const target = decodePercentEncoding(href.replace(FRAGMENT_OR_QUERY_PATTERN, '')).replace(LINE_SUFFIX_PATTERN, '');
  const isRelativePath = !EXTERNAL_TARGET_PATTERN.test(target) && FILE_OR_DIRECTORY_PATTERN.test(target);
  return isRelativePath && !isPlaceholder(target) ? target : undefined;
}

/**
 * Reports the links in `file` that resolve neither from its directory nor from `fallbackDirectories`. A target that
 * fails `isExpectedToExist` is only a warning.
 */
export function* checkLinks(
  project: DoctorContext,
  file: string,
  references: readonly Reference[],
  fallbackDirectories: readonly string[],
  isExpectedToExist: (target: string) => boolean = () => true,
): Findings {
  for (const { kind, text, line, isLowConfidence } of references) {
    const target = kind === 'link' ? parseLinkTarget(text) : undefined;
    if (!target || !isMissingPath(project, posix.join(posix.dirname(file), target))) continue;
    const fallbackPaths = fallbackDirectories.map((directory) => posix.join(directory, target));
    if (fallbackPaths.some((path) => !path.startsWith('../') && !isMissingPath(project, path))) continue;
    const rule = LINK_RULES[!isLowConfidence && isExpectedToExist(target) ? 'link-dead' : 'reference-doubtful'];
    yield createFinding(rule, { file, line }, `${quoteExcerpt(target)} does not exist.`);
  }
}

/** Checks the links in an agent, skill or command. The model may also resolve them from the plugin or project root. */
export function* checkDefinitionLinks(
  project: DoctorContext,
  { kind, file, frontMatter, plugin }: Definition,
): Findings {
  const fallbackDirectories = [plugin ?? '.', '.'];
  // A link into a missing directory may describe the task's output, or the project in which the definition is used.
  const hasParentDirectory = (target: string): boolean =>
    [posix.dirname(file), ...fallbackDirectories].some((base) =>
      project.getStats(posix.join(base, posix.dirname(target))),
    );
  const isExpectedToExist = (target: string): boolean =>
    (kind === 'skill' && SKILL_RESOURCE_PATTERN.test(target)) || hasParentDirectory(target);
  const references = findReferences(frontMatter.body, frontMatter.bodyLine);
  yield* checkLinks(project, file, references, fallbackDirectories, isExpectedToExist);
}
