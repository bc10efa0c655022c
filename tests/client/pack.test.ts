import { describe, expect, test } from 'vitest';
import { extractText, listToolCalls, runClientSession } from '../support/client-session.ts';
import { runClientSubcommand } from '../support/client-subcommand.ts';
import { createProject, createTemporaryDirectory } from '../support/project.ts';
import { createPacker, createUserSetup } from '../support/user-setup.ts';

function packProject(project) {
  const { out, pack } = createPacker(project);
  expect(pack().status).toBe(0);
  return out;
}

const generated = createProject();
generated.run('--yes', '--preset', 'full');
const ours = packProject(generated);

const handWritten = createUserSetup({ 'tools/say.sh': 'echo "Added hook on $HOOK_TRIGGER in $PWD"\n' });
handWritten.run('add', 'hook', 'say', '--event', 'before_agent', '--command', 'sh tools/say.sh', '--yes');
const theirs = packProject(handWritten);

const createBashCall = (command) => ({ tool: 'Bash', input: { command } });
const createAgentCall = (subagent_type, ...script) => ({
  tool: 'Agent',
  input: { subagent_type, description: 'Work', prompt: 'Work', run_in_background: false },
  script,
});
const getThreadText = (requests, name) => extractText(requests.findLast(({ thread }) => thread === name).messages);

describe.each([
  ["Plumbline's set-up", ours],
  ["a user's own", theirs],
])('%s', (_title, out) => {
  test.each(['kit', '.'])('passes strict validation in %s', async (target) => {
    const result = await runClientSubcommand(['plugin', 'validate', '--strict', out.path(target)], { cwd: out.root });
    expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Validation passed') });
  });
});

test('the printed commands install it', async () => {
  const options = { cwd: createProject().root, home: createTemporaryDirectory() };
  expect(await runClientSubcommand(['plugin', 'marketplace', 'add', ours.root], options)).toMatchObject({
    exitCode: 0,
  });
  expect(await runClientSubcommand(['plugin', 'install', 'kit@kit-marketplace'], options)).toMatchObject({
    exitCode: 0,
  });
});

test.each([
  ['kit', '.'],
  ['kit.zip', 'src'],
])(
  'the agents, their roles and the guard work from %s, in another project, started in %s',
  async (plugin, directory) => {
    const project = createProject();
    project.write('src/sum.js', 'work in progress');
    const { requests, events } = await runClientSession(project, {
      cwd: project.path(directory),
      args: ['--plugin-dir', ours.path(plugin), '--agent', 'kit:shop-orchestrator', '--allowedTools', 'Bash,Write'],
      script: [
        createBashCall('echo x > lead.txt'),
        createAgentCall('kit:reviewer', createBashCall('echo x > reviewer.txt')),
        createAgentCall('kit:coder', createBashCall('git reset --hard'), {
          tool: 'Write',
          input: { file_path: project.path('src/new.js'), content: '' },
        }),
      ],
    });
    expect(extractText(requests[0].system)).toContain('`kit:coder`');
    expect(requests[0].tools.map(({ name }) => name)).not.toContain('Write');
    expect(listToolCalls(events)[0].result).toContain('never writes');
    expect(getThreadText(requests, 'kit:reviewer')).toContain('is read-only');
    expect(getThreadText(requests, 'kit:coder')).toContain('smallest-change');
    expect(project.read('src/sum.js')).toBe('work in progress');
    expect(project.git('status', '--short', '-uall')).toBe(' M src/sum.js\n?? src/new.js\n');
  },
);

test.each(['kit', 'kit.zip'])("the user's hooks, scripts, skills and commands work from %s", async (plugin) => {
  const project = createProject();
  const { requests, events } = await runClientSession(project, {
    args: ['--plugin-dir', theirs.path(plugin), '--allowedTools', 'Bash,Skill'],
    script: [
      createAgentCall('kit:auditor', ({ messages }) =>
        createBashCall(`"${/Run `(.*total\.sh)`/.exec(extractText(messages))[1]}"`),
      ),
      { tool: 'Skill', input: { skill: 'kit:git:ship', args: 'main' } },
      { tool: 'Skill', input: { skill: 'kit:audit' } },
    ],
  });
  for (const text of [
    'Greetings from a hook',
    'A reminder from a hook',
    `Added hook on before_agent in ${project.root}`,
  ])
    expect(extractText(requests[0].messages)).toContain(text);
  expect(project.has('started.txt')).toBe(true);
  expect(listToolCalls(events).find(({ name }) => name === 'Bash').result).toBe('42');
  expect(getThreadText(requests, 'main')).toContain('Push main.');
  const fork = requests.find(({ messages }) => extractText(messages).includes('Audit it.'));
  expect(extractText(fork.system)).toContain('You audit.');
});
