import {
  AGENTS_DIRECTORY,
  CLAUDE_MD,
  COMMANDS_DIRECTORY,
  HOOK_DIRECTORY,
  LOCAL_CLAUDE_MD,
  LOCAL_SETTINGS_PATH,
  RULES_DIRECTORY,
  SCRIPTS_DIRECTORY,
  SETTINGS_PATH,
  SKILLS_DIRECTORY,
} from '../../base/project-paths.ts';
import { getPositionAt } from '../../formats/document.ts';
import { joinText, splitText } from '../../plan/text.ts';
import { findGitRoot } from '../../repo/git.ts';
import { findSecrets } from '../../secrets/secrets.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, createTextRepair, type Findings, type Repair } from '../finding.ts';
import { defineRules, defineWarning } from '../rule.ts';

export const SHARING_RULES = defineRules({
  'secret-literal': defineWarning(
    'A shared file appears to contain a key, token or password.',
    'Revoke it, and read the new one from the environment, as in `${API_TOKEN}`.',
  ),
  'local-file-shared': defineWarning(
    'A personal file is tracked by git, or is not ignored.',
    'Add it to .gitignore, and run `git rm --cached` on it if it is tracked.',
    'Adds the line to .gitignore when the file is not tracked.',
  ),
  'shared-file-ignored': defineWarning(
    'Git ignores a file that the team is meant to share.',
    'Narrow the ignore line to `.claude/settings.local.json`.',
  ),
});

const MAX_SECRETS_PER_FILE = 50;
const PERSONAL_PATHS = [LOCAL_SETTINGS_PATH, LOCAL_CLAUDE_MD];
const SHARED_PATHS = [
  CLAUDE_MD,
  SETTINGS_PATH,
  AGENTS_DIRECTORY,
  SKILLS_DIRECTORY,
  COMMANDS_DIRECTORY,
  RULES_DIRECTORY,
  SCRIPTS_DIRECTORY,
];

function isIgnoredAndUntracked(project: DoctorContext, path: string): boolean {
  return project.isIgnored(path) && !project.repo.hasPath(path);
}

function createGitignoreRepair(file: string): Repair {
  return createTextRepair('.gitignore', (text) => {
    const parts = splitText(text);
    return joinText({ ...parts, lines: [...parts.lines, file + parts.eol] });
  });
}

/** Reports secrets in the files that have been read. A personal file counts only if it is in `exposedFiles`. */
function* checkSecrets(project: DoctorContext, exposedFiles: readonly string[]): Findings {
  for (const [file, text] of project.texts) {
    const isPrivate = PERSONAL_PATHS.includes(file) && !exposedFiles.includes(file);
    if (file.startsWith(HOOK_DIRECTORY) || isPrivate) continue;
    const ranges = findSecrets(text).slice(0, MAX_SECRETS_PER_FILE);
    // An ignored MCP file is the usual location for personal API keys.
    if (ranges.length > 0 && file.endsWith('.json') && isIgnoredAndUntracked(project, file)) continue;
    for (const line of new Set(ranges.map(({ start }) => getPositionAt(text, start).line)))
      yield createFinding(SHARING_RULES['secret-literal'], { file, line }, 'This line appears to contain a secret.');
  }
}

/** Reports personal files and secrets that git shares, and shared files that git ignores. */
export function* checkSharing(project: DoctorContext): Findings {
  if (findGitRoot(project.root) === undefined) return yield* checkSecrets(project, []);
  const exposedFiles = PERSONAL_PATHS.filter((file) => project.getStats(file) && project.repo.hasPath(file));
  for (const file of exposedFiles) {
    const rule = SHARING_RULES['local-file-shared'];
    const location = { file, line: 1 };
    const isTracked = project.repo.getIndexEntry(file) !== undefined;
    yield isTracked
      ? createFinding(rule, location, 'Git tracks this personal file, so it applies to everyone.')
      : createFinding(rule, location, 'Git does not ignore this personal file.', createGitignoreRepair(file));
  }
  const ignoredPaths = SHARED_PATHS.filter((path) => project.getStats(path) && isIgnoredAndUntracked(project, path));
  if (ignoredPaths[0]) {
    const message = `Git ignores ${ignoredPaths.join(', ')}, which teammates will not get.`;
    yield createFinding(SHARING_RULES['shared-file-ignored'], { file: ignoredPaths[0], line: 1 }, message);
  }
  yield* checkSecrets(project, exposedFiles);
}
