import { isDocumentationFile, isTestFile } from '../../policy/roles/file-kinds.ts';

/** Matches the `.txt` files that build tools read. */
const BUILD_INPUT_PATTERN = /CMakeLists|requirements|constraints/;
// No check reads the files that these two match: those of Claude Code and git, and tool output that is not ignored.
const UNCHECKED_DIRECTORY_PATTERN = /(^|\/)(\.claude|graphify-out|node_modules|__pycache__)\//;
const UNCHECKED_FILE_PATTERN = /(^|\/)\.(gitignore|DS_Store)$|\.log$/;

/** Returns whether a change to `path` requires a passing check. */
export function isCodeFile(path: string): boolean {
  const isPlainText = path.endsWith('.txt') && !BUILD_INPUT_PATTERN.test(path) && !isTestFile(path);
  const isUnchecked = UNCHECKED_DIRECTORY_PATTERN.test(path) || UNCHECKED_FILE_PATTERN.test(path);
  return !isPlainText && !isUnchecked && !isDocumentationFile(path);
}
