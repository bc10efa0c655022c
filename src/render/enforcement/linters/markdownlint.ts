import { createIgnoreLines, createListItems, type LinterExclusion, MANAGED_DIRECTORY } from './exclusion.ts';
import type { RootTools } from './root-tools.ts';

/** Returns the exclusions for both markdownlint CLIs. The comments leave the user's part of a file checked. */
export function getMarkdownlintExclusion(tools: RootTools): LinterExclusion {
  const usesCli = tools.getVersionRange('markdownlint-cli') || tools.getScriptArguments('markdownlint').length > 0;
  const usesCli2 =
    tools.getVersionRange('markdownlint-cli2') ||
    tools.usesTool('markdownlint-cli2') ||
    tools.findFile(/^\.markdownlint-cli2\./);
  // A CI action or a commit hook may run either CLI.
  const usesEither =
    !usesCli && !usesCli2 && (tools.usesTool('markdownlint') || tools.findFile(/^\.markdownlint(rc|\.\w+)$/));
  const files = [
    ...(usesCli || usesEither ? [createIgnoreLines('.markdownlintignore', 'markdownlint')] : []),
    ...(usesCli2 || usesEither
      ? [createListItems(`${MANAGED_DIRECTORY}/.markdownlint-cli2.jsonc`, 'markdownlint', ['ignores'], ['**'])]
      : []),
  ];
  return files.length > 0 ? { files, comments: ['markdownlint-disable', 'markdownlint-restore'] } : {};
}
