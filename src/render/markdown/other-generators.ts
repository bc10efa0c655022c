import { posix } from 'node:path';
import { AGENTS_MD, BLOCK_BEGIN, CLAUDE_MD, RULES_DIRECTORY } from '../../base/project-paths.ts';
import type { GitVisibleFiles } from '../../repo/git-visible-files.ts';

/** Generators that write no banner, or whose output may be absent from a clone, by their source directory. */
const GENERATED_PATHS: Readonly<Record<string, readonly string[]>> = {
  '.ruler': [CLAUDE_MD, AGENTS_MD],
  '.rulesync': [CLAUDE_MD, AGENTS_MD, RULES_DIRECTORY],
  '.ai-rulez': [CLAUDE_MD, AGENTS_MD, RULES_DIRECTORY],
};

const BANNER_LINE_COUNT = 4;
const LEADING_COMMENTS_PATTERN = /^(?:\s*<!--[\s\S]*?-->)+/;
const COMMENT_BANNER_PATTERN = /generated\b|\b(do not|don't) (edit|modify)\b|\bSource: \S*\.ruler\//i;
const NOTICE_PREFIX_PATTERN = /^[^a-z]*((note|warning|important)[^a-z]+)?/;
const GENERATED_NOTICE_PATTERN =
  /(this (file|document) (is|was|has been) )?(auto(matically)?[- ]?)?generated( file\b| automatically| (by|from|with)\b|\s*[^\w\s]|$)/;
const DO_NOT_EDIT_PATTERN = /(do not|don't) (edit|modify)( this file| directly| manually| by hand|\s*[.!:*—-]|$)/;
/** Anchored at the line start, so that a rule such as "Never edit generated code" is not a banner. */
const TEXT_BANNER_PATTERN = new RegExp(
  `${NOTICE_PREFIX_PATTERN.source}(${GENERATED_NOTICE_PATTERN.source}|${DO_NOT_EDIT_PATTERN.source})`,
  'im',
);

function hasBanner(text: string): boolean {
  const [userText = ''] = text.split(BLOCK_BEGIN, 1);
  const body = userText.replace(/^---\r?\n[\s\S]*?\n---/, '');
  const lines = body.trimStart().split(/\s*\n\s*/, BANNER_LINE_COUNT);
  const comments = [
    LEADING_COMMENTS_PATTERN.exec(body)?.[0],
    ...lines.filter((line) => /^(<!--|\[\/\/\]:)/.test(line)),
  ];
  return COMMENT_BANNER_PATTERN.test(comments.join('\n')) || lines.some((line) => TEXT_BANNER_PATTERN.test(line));
}

/** Returns whether another generator overwrites or deletes the instruction file at `path`. */
export function isOverwrittenByGenerator(repo: GitVisibleFiles, path: string): boolean {
  const isListed = Object.entries(GENERATED_PATHS).some(
    ([source, paths]) => repo.hasPath(source) && (paths.includes(path) || paths.includes(posix.dirname(path))),
  );
  return isListed || hasBanner(repo.readText(path) ?? '');
}
