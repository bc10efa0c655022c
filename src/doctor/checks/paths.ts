import { posix } from 'node:path';
import { type DoctorContext, isMissingPath } from '../context.ts';
import { joinChildPath } from '../file-reader.ts';
import { createFinding, type Findings, quoteExcerpt } from '../finding.ts';
import type { Reference } from '../references.ts';
import { defineRules, defineWarning } from '../rule.ts';
import type { ProjectScan } from '../scan.ts';
import { isPlaceholder } from '../text-heuristics.ts';

export const PATH_RULES = defineRules({
  'path-missing': defineWarning(
    'A path in a code span starts in an existing directory but does not exist.',
    'Correct the path, or remove it.',
  ),
});

const DIRECTORY_SEGMENTS = String.raw`(?:[\w.@-]+/)+`;
const FILE_NAME = String.raw`[\w.-]+\.[a-z]{1,5}`;
/** Captures a directory path or a file path with a directory, without a leading `./` or a `:line` suffix. */
const CODE_SPAN_PATH_PATTERN = new RegExp(String.raw`^(?:\./)?(${DIRECTORY_SEGMENTS}(?:${FILE_NAME})?)(?::\d+)?$`);

/** Reports each path in a code span of `file` whose first segment exists although the whole path does not. */
export function* checkCodeSpanPaths(
  project: DoctorContext,
  file: string,
  references: readonly Reference[],
  scan: ProjectScan,
): Findings {
  const baseDirectories = [posix.dirname(file), '.'];
  for (const { kind, text, line } of references) {
    const path = kind === 'code' ? CODE_SPAN_PATH_PATTERN.exec(text)?.[1] : undefined;
    if (!path || isPlaceholder(path)) continue;
    const [firstSegment = '', secondSegment] = path.split('/');
    if (!secondSegment || !baseDirectories.some((base) => project.getStats(posix.join(base, firstSegment)))) continue;
    if (!isMissingPath(project, path) || !isMissingPath(project, posix.join(posix.dirname(file), path))) continue;
    // Paths are often relative to the package that the text describes.
    const existsInSubdirectory = scan
      .listDirectories()
      .some(
        (directory) =>
          project.listNames(directory).includes(firstSegment) && project.getStats(joinChildPath(directory, path)),
      );
    if (!existsInSubdirectory)
      yield createFinding(PATH_RULES['path-missing'], { file, line }, `${quoteExcerpt(path)} does not exist.`);
  }
}
