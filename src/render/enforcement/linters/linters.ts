import type { DesiredFile, DesiredText } from '../../../plan/desired-file.ts';
import { isUserFile, type RenderInput } from '../../input.ts';
import { getBiomeExclusion } from './biome.ts';
import { getDenoExclusion } from './deno.ts';
import { getDprintExclusion } from './dprint.ts';
import { type LinterExclusion, MANAGED_DIRECTORY } from './exclusion.ts';
import { getMarkdownlintExclusion } from './markdownlint.ts';
import { getPrettierExclusion } from './prettier.ts';
import { inspectRootTools } from './root-tools.ts';

function wrapInComments(file: DesiredText, { comments, commentedPaths }: LinterExclusion): DesiredText {
  if (!comments || commentedPaths?.includes(file.path) === false) return file;
  const [disable, enable] = comments;
  // A template's narrower pair of comments for the same tool would prevent the outer pair from closing.
  const innerCommentPattern = new RegExp(`^<!-- ${disable.split('-')[0]}-.*\\n+`, 'gm');
  const content = file.content.replace(innerCommentPattern, '').trimEnd();
  return { ...file, content: `<!-- ${disable} -->\n\n${content}\n\n<!-- ${enable} -->\n` };
}

/** Returns `markdownFiles`, plus the comments and files that make the project's tools skip generated JSON and Markdown. */
export function addLinterExclusions(input: RenderInput, markdownFiles: readonly DesiredText[]): DesiredFile[] {
  const tools = inspectRootTools(input);
  const isOutsideManagedDirectory = ({ path }: DesiredText): boolean => !path.startsWith(`${MANAGED_DIRECTORY}/`);
  const outsidePaths = markdownFiles.filter(isOutsideManagedDirectory).map(({ path }) => path);
  const userPaths = outsidePaths.filter((path) => isUserFile(input, path));
  const exclusions = [
    getPrettierExclusion(tools, outsidePaths, userPaths),
    getBiomeExclusion(tools),
    getDenoExclusion(tools),
    getDprintExclusion(tools),
    getMarkdownlintExclusion(tools),
  ];
  return [
    ...markdownFiles.map((file) => (isOutsideManagedDirectory(file) ? exclusions.reduce(wrapInComments, file) : file)),
    ...exclusions.flatMap(({ files }) => files ?? []),
  ];
}
