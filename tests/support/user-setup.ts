import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createProject, createTemporaryDirectory, NODE_APP, openProject } from './project.ts';

const createHookGroup = (command, matcher) => ({ matcher, hooks: [{ type: 'command', command }] });

const SETTINGS = {
  permissions: { allow: ['Bash(npm test)'] },
  hooks: {
    SessionStart: [createHookGroup('"$CLAUDE_PROJECT_DIR"/.claude/hooks/greet.sh')],
    UserPromptSubmit: [createHookGroup('node "$CLAUDE_PROJECT_DIR/tools/remind.cjs" src/sum.js')],
    SubagentStart: [createHookGroup('echo started > "$CLAUDE_PROJECT_DIR/started.txt"', 'auditor|Plan')],
  },
};

/** A typical hand-written Claude Code set-up. */
export const USER_FILES = {
  ...NODE_APP,
  'CLAUDE.md': 'Amounts are in cents.\n',
  '.claude/settings.json': JSON.stringify(SETTINGS),
  '.claude/hooks/greet.sh': '#!/bin/sh\n. "$CLAUDE_PROJECT_DIR/.claude/hooks/lib/words.sh"\necho "$GREETING"\n',
  '.claude/hooks/lib/words.sh': 'GREETING="Greetings from a hook"\n',
  'tools/remind.cjs': "console.log(require('./reminder.cjs'));\n",
  'tools/reminder.cjs': "module.exports = 'A reminder from a hook';\n",
  'tools/unrelated.cjs': '',
  '.claude/agents/README.md': '---\nname: {name}\ndescription: [what it does]\n---\n',
  '.claude/agents/lead.md':
    '---\nname: lead\n# Ours\ndescription: Leads. Example: an audit\ntools: Read, Agent(auditor, Plan)\npermissionMode: plan\n---\nAsk `auditor`, then run `/ledger now`.\n',
  '.claude/agents/money/auditor.md': '---\nname: auditor\ndescription: Audits\nskills: [ledger]\n---\nYou audit.\n',
  '.claude/skills/ledger/SKILL.md':
    '---\ndescription: Reads the ledger\n---\nRun `.claude/skills/ledger/scripts/total.sh`, not ~/.claude/skills/ledger.\n',
  '.claude/skills/ledger/scripts/total.sh': '#!/bin/sh\necho 42\n',
  '.claude/skills/ledger/logo.png': Buffer.from([0x89, 0x50, 0, 0xff]),
  '.claude/skills/audit/SKILL.md': '---\ndescription: Runs an audit\ncontext: fork\nagent: auditor\n---\nAudit it.\n',
  '.claude/commands/git/ship.md': '# Ship it\n\nPush $ARGUMENTS.\n',
};

export function createUserSetup(files = {}) {
  const project = createProject({ ...USER_FILES, ...files });
  for (const script of ['hooks/greet.sh', 'skills/ledger/scripts/total.sh'])
    chmodSync(project.path(`.claude/${script}`), 0o755);
  return project;
}

/** Returns a new marketplace directory, and a function that packs `kit` into it. */
export function createPacker(project) {
  const out = openProject(join(createTemporaryDirectory(), 'my market'));
  return { out, pack: (...flags) => project.run('pack', '--name', 'kit', '--out', out.root, '--yes', ...flags) };
}
