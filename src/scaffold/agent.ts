import { AGENTS_DIRECTORY, getAgentPath } from '../base/project-paths.ts';
import { BUILT_IN_AGENTS } from '../clients/claude/agents.ts';
import { parseToolList } from '../clients/claude/tools.ts';
import { renderFrontMatter } from '../render/markdown/front-matter.ts';
import type { Scaffold } from './kind.ts';
import { getAnswer, getNameList, type ScaffoldKind } from './kind.ts';
import {
  createDescriptionField,
  createMarkdownFile,
  findDefinitionFile,
  findEntryIgnoringCase,
  INSTRUCTIONS_FIELD,
} from './markdown-file.ts';

export const agent: ScaffoldKind = {
  summary: 'a specialist that Claude delegates to',
  fields: [
    createDescriptionField(
      'What does it do, and when should Claude delegate to it?',
      'when Claude should delegate to it',
    ),
    {
      flag: 'tools',
      question: 'Which tools may it use?',
      choices: [
        { value: '', label: 'All', hint: 'MCP tools too' },
        { value: 'Read, Grep, Glob', label: 'Read and search' },
        { value: 'Read, Grep, Glob, WebSearch, WebFetch', label: 'Read, search and use the web' },
        { value: 'Read, Edit, Write, Bash, PowerShell', label: 'Read, edit and run commands' },
      ],
      // An empty list would be omitted, which grants every tool.
      validate: (text) =>
        parseToolList(text).length === 0 ? 'Name a tool, or leave the flag out for all.' : undefined,
    },
    {
      flag: 'model',
      question: 'Which model?',
      choices: [{ value: '', label: "The session's" }, ...['haiku', 'sonnet', 'opus'].map((value) => ({ value }))],
    },
    { flag: 'skills' },
    INSTRUCTIONS_FIELD,
  ],
  findNameConflict: (target) =>
    BUILT_IN_AGENTS.some((name) => name.toLowerCase() === target.name)
      ? 'a built-in agent'
      : (findEntryIgnoringCase(target, AGENTS_DIRECTORY, `${target.name}.md`) ?? findDefinitionFile(target, true)),
  createScaffold(target, answers): Scaffold {
    const { name } = target;
    const path = getAgentPath(name);
    const tools = parseToolList(answers.get('tools')).join(', ');
    const model = getAnswer(answers, 'model');
    const head = renderFrontMatter({
      name,
      description: getAnswer(answers, 'description'),
      ...(tools && { tools }),
      ...(model && { model }),
      skills: getNameList(answers, 'skills'),
    });
    return {
      files: [createMarkdownFile(path, head, target, answers, 'agent')],
      next: [`${path} is yours to edit. Restart Claude Code, then call it with @agent-${name}.`],
    };
  },
};
