import { posix } from 'node:path';
import { BLOCK_BEGIN, CLAUDE_MD, DOT_CLAUDE_INSTRUCTIONS_PATH, RULES_DIRECTORY } from '../../base/project-paths.ts';
import type { RootBuild } from '../../detect/root-builds.ts';
import type { GitVisibleFiles } from '../../repo/git-visible-files.ts';
import { isUserFile, type RenderInput } from '../input.ts';
import { isOverwrittenByGenerator } from './other-generators.ts';

const RULE_PATH = `${RULES_DIRECTORY}/plumbline.md`;

/** Returns an existing path that differs from `path` only in case. The two are one file on macOS and Windows. */
export function findCaseVariant(repo: GitVisibleFiles, path: string): string | undefined {
  const directory = posix.dirname(path);
  const parent = directory === '.' || repo.hasPath(directory) ? directory : findCaseVariant(repo, directory);
  const entries = parent === undefined ? [] : repo.listEntries(parent);
  return entries.find((entry) => entry.path !== path && entry.path.toLowerCase() === path.toLowerCase())?.path;
}

/** Returns whether a block in `path` would be committed, and would not be overwritten by another generator. */
export function canHoldBlock(repo: GitVisibleFiles, path: string): boolean {
  return (repo.hasPath(path) || !repo.isIgnored(path)) && !isOverwrittenByGenerator(repo, path);
}

/** Returns the first file for the block of `directory` that Claude Code loads and that does not affect a build. */
export function selectBlockPath(input: RenderInput, builds: readonly RootBuild[], directory: string): string {
  const { repo, answers } = input;
  const toPath = (name: string): string => posix.join(directory, name);
  const [visiblePath, hiddenPath, rulePath] = [
    toPath(CLAUDE_MD),
    toPath(DOT_CLAUDE_INSTRUCTIONS_PATH),
    toPath(RULE_PATH),
  ];
  const hasBlock = (path: string): boolean => repo.readText(path)?.includes(BLOCK_BEGIN) ?? false;
  // An ignore file can exclude a generated file, but excluding a user's file would change the build output too.
  const changesBuild = builds.some(
    ({ ignoreFile, publishesPages }) =>
      (!ignoreFile || isUserFile(input, visiblePath)) && (publishesPages || !hasBlock(visiblePath)),
  );
  const isGenerated = isOverwrittenByGenerator(repo, visiblePath);
  // The user deleted the block, so it must not reappear at another path.
  if (!isGenerated && answers.omit.includes(visiblePath)) return visiblePath;

  const preferred = isGenerated ? [rulePath, hiddenPath] : [visiblePath, hiddenPath, rulePath];
  const candidates = preferred.filter(
    (path) => canHoldBlock(repo, path) && !findCaseVariant(repo, path) && !(path === visiblePath && changesBuild),
  );
  return (
    candidates.find(hasBlock) ??
    candidates.find((path) => path !== rulePath && repo.hasPath(path)) ??
    candidates[0] ??
    (isGenerated || findCaseVariant(repo, visiblePath) ? hiddenPath : visiblePath)
  );
}
