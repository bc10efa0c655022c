import { describe, expect, test } from 'vitest';
import {
  AGENT,
  createAgent,
  createDoctorProject,
  createMarkdown,
  createSkill,
  SKILL,
} from '../support/doctor-project.ts';
import { createProject, NODE_APP } from '../support/project.ts';

const runDoctor = (project) => project.run('doctor', '--json').json.findings;

test('set-up and doctor both recognise an agent whose description contains an unquoted colon', () => {
  const userAgent = createMarkdown('name: reviewer\ndescription: Use after a change. Examples: review');
  const project = createProject({ ...NODE_APP, '.claude/agents/code-review.md': userAgent });
  expect(project.run('--yes', '--preset', 'team').status).toBe(0);
  expect(project.has('.claude/agents/reviewer.md')).toBe(false);
  expect(project.has('.claude/agents/debugger.md')).toBe(true);
  expect(project.read('.claude/agents/code-review.md')).toBe(userAgent);
  expect(runDoctor(project)).toEqual([]);
});

describe.each([
  ['CLAUDE.md', (body) => body],
  [SKILL, (body) => createSkill('', body)],
])('an escaped link destination in %s', (file, createContent) => {
  const FILES_BY_DESTINATION = {
    'docs/R&amp;D.md': 'docs/R&D.md',
    'docs/A&#38;B.md': 'docs/A&B.md',
    'docs/C&#x26;D.md': 'docs/C&D.md',
    'docs/caf&eacute;.md': 'docs/café.md',
    'docs/E\\&F.md': 'docs/E&F.md',
    'docs/G%26H.md': 'docs/G&H.md',
    'docs/I&J.md': 'docs/I&J.md',
    'docs/a\\_b.md': 'docs/a_b.md',
    'docs/notes\\(1\\).md': 'docs/notes(1).md',
    'docs/team%20notes.md': 'docs/team notes.md',
    '<docs/release notes.md>': 'docs/release notes.md',
  };
  const paths = Object.values(FILES_BY_DESTINATION);
  const links = Object.keys(FILES_BY_DESTINATION).map((destination) => `[notes](${destination})`);
  const files = { [file]: createContent(links.join('\n')), 'docs/index.md': '' };

  test('is accepted if the decoded path exists', () => {
    const targets = Object.fromEntries(paths.map((path) => [path, '']));
    expect(runDoctor(createDoctorProject({ ...files, ...targets }))).toEqual([]);
  });

  test('is reported by its decoded path otherwise', () => {
    expect(runDoctor(createDoctorProject(files))).toMatchObject(
      paths.map((path) => ({ rule: 'link-dead', message: `"${path}" does not exist.` })),
    );
  });
});

test('2,000 unknown skill names are all reported, and only the first 100 get a suggestion', () => {
  const agentCount = 2000;
  const entries = Array.from({ length: agentCount }, (_, index) => `${index}`.padStart(4, '0')).flatMap((id) => [
    [`.claude/agents/agent-${id}.md`, createAgent(`skills: [skil-${id}]`, `agent-${id}`)],
    [`.claude/skills/skill-${id}/SKILL.md`, createSkill()],
  ]);
  const findings = runDoctor(createDoctorProject(Object.fromEntries(entries)));
  const messages = findings.filter(({ rule }) => rule === 'preload-missing').map(({ message }) => message);
  expect(messages).toHaveLength(agentCount);
  expect(messages[0]).toBe('No skill is named "skil-0000". Did you mean "skill-0000"?');
  expect(messages.filter((message) => message.includes('Did you mean'))).toHaveLength(100);
});

test('a finding has the line of its field, even if the key is quoted', () => {
  const findings = runDoctor(createDoctorProject({ [AGENT]: createAgent('"model": sonet') }));
  expect(findings).toMatchObject([{ rule: 'model-unknown', line: 4 }]);
});
