import { posix } from 'node:path';
import {
  AGENTS_DIRECTORY,
  CLAUDE_MD,
  COMMANDS_DIRECTORY,
  DOT_CLAUDE_INSTRUCTIONS_PATH,
  MCP_FILE,
  RULES_DIRECTORY,
  SETTINGS_PATH,
  SKILLS_DIRECTORY,
} from '../../base/project-paths.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, type Finding, type Findings } from '../finding.ts';
import { defineRules, defineWarning } from '../rule.ts';

export const MISPLACED_FILE_RULES = defineRules({
  'file-misplaced': defineWarning(
    'A file has a name or location at which Claude Code does not read it.',
    'Move or rename it.',
  ),
});

/** Maps each common wrong path to the path that Claude Code reads. */
const EXPECTED_PATHS: ReadonlyMap<string, string> = new Map([
  ['claude.md', CLAUDE_MD],
  ['Claude.md', CLAUDE_MD],
  ['CLAUDE.MD', CLAUDE_MD],
  ['.claude/claude.md', DOT_CLAUDE_INSTRUCTIONS_PATH],
  ['.claude/agent', AGENTS_DIRECTORY],
  ['.claude/skill', SKILLS_DIRECTORY],
  ['.claude/command', COMMANDS_DIRECTORY],
  ['.claude/mcp.json', MCP_FILE],
  ['.claude/.mcp.json', MCP_FILE],
]);

function createMisplacedFileFinding(file: string, message: string): Finding {
  return createFinding(MISPLACED_FILE_RULES['file-misplaced'], { file, line: 1 }, message);
}

export function* checkMisplacedFiles(project: DoctorContext): Findings {
  for (const [file, expectedPath] of EXPECTED_PATHS) {
    if (!project.listNames(posix.dirname(file)).includes(posix.basename(file))) continue;
    // On a case-insensitive file system, `expectedPath` resolves to `file`. It does not on a case-sensitive one.
    const expectedStats = project.getStats(expectedPath);
    if (!expectedStats || expectedStats.ino === project.getStats(file)?.ino)
      yield createMisplacedFileFinding(file, `Claude Code expects this at ${expectedPath}.`);
  }
  for (const file of ['.claude/hooks.json', '.claude/hooks/hooks.json'])
    if (project.getStats(file) && !project.getStats('.claude-plugin'))
      yield createMisplacedFileFinding(file, `Outside a plugin, hooks are read only from ${SETTINGS_PATH}.`);
  for (const name of project.listNames(RULES_DIRECTORY))
    if (name.endsWith('.mdc'))
      yield createMisplacedFileFinding(`${RULES_DIRECTORY}/${name}`, 'Claude Code reads only rules that end in .md.');
}
