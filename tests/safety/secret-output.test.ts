import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commandContainsSecret, containsSecret } from '../../src/secrets/secrets.ts';
import { createProject, createTemporaryDirectory, NODE_APP, runPlumbline } from '../support/project.ts';
import { createPacker, createUserSetup } from '../support/user-setup.ts';

const VALUE = 'Zq8Lm3Vt7'.repeat(2);
const TOKEN = `ghp_${VALUE}${VALUE}`;
const SETTINGS = '.claude/settings.json';
const LOCAL_SETTINGS = '.claude/settings.local.json';
const SCRIPT = '.claude/skills/ledger/a.py';

test.each([
  ['DATABASE_URL=postgres://app:PW@db/app npm test', true],
  ['DB_PASS=swordfish npm test', true],
  ['DB_PASS=${DB_PASS:-swordfish} npm test', true],
  ['npm run lint -- --api-key swordfish', true],
  ['mysql -h db -pswordfish', true],
  [`mvn test -Dsonar.login=${VALUE}`, true],
  [`npm config set //registry.shop.test/:_authToken ${VALUE}`, true],
  [`aws configure set aws_secret_access_key ${VALUE}`, true],
  [`dotnet nuget push shop.nupkg -k ${VALUE}`, true],
  ['mvn test -Dsonar.login=admin', false],
  ['npm config set //registry.shop.test/:_authToken $NPM_TOKEN', false],
  ['dotnet nuget push shop.nupkg -k $NUGET_KEY', false],
  ['DATABASE_URL=postgres://app:PW@localhost/app npm test', false],
  ['DATABASE_URL=postgres://app:$PW@db/app npm test', false],
  ['PGPASSWORD=swordfish psql -h 127.0.0.1', false],
  ['SECRET_KEY=test CACHE_KEY=v2 pytest -k token --no-password tests', false],
  ['npm run generate-token:staging', false],
])('commandContainsSecret(%j) is %s', (line, expected) => {
  expect(commandContainsSecret(line)).toBe(expected);
});

test.each(['API_KEY = os.environ["API_KEY"]', 'connect(password=password)', 'token: string', 'Send a Bearer token'])(
  'ordinary source contains no secret: %s',
  (text) => expect(containsSecret(text)).toBe(false),
);

test.each([
  [`- name: DB_PASSWORD\n  value: ${VALUE}`, true],
  [`{ "name": "API_KEY", "value": "${VALUE}" }`, true],
  [`<add key="ApiKey" value="${VALUE}" />`, true],
  ['- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db1', false],
  ['- name: DB_PASSWORD\n  value: ${DB_PASSWORD}', false],
  [`- name: BUILD_ID\n  value: ${VALUE}`, false],
])('containsSecret(%j) is %s for a name field and a value field', (text, expected) => {
  expect(containsSecret(text)).toBe(expected);
});

describe('output', () => {
  test('masks a bearer token in an allow rule, which stays exact on disk', () => {
    const rule = `Bash(curl -H "Authorization: Bearer ${VALUE}" https://api.shop.test)`;
    const project = createProject();
    project.write(LOCAL_SETTINGS, JSON.stringify({ permissions: { allow: [rule] } }, null, 2));
    for (const args of [['--dry-run'], ['--yes'], ['remove', '--yes']]) {
      const { output } = project.run(...args);
      expect(output).toContain('Bearer ********');
      expect(output).not.toContain(VALUE);
    }
    expect(project.json(LOCAL_SETTINGS).permissions.allow).toEqual([rule]);
  });

  test('--json flags the one file whose content is masked', () => {
    const project = createProject({ ...NODE_APP, [SETTINGS]: JSON.stringify({ env: { UPSTREAM: VALUE } }) });
    const { files } = project.run('--yes', '--json', '--preset', 'full').json;
    const masked = files.filter((file) => file.masked);
    expect(masked.map(({ path }) => path)).toEqual([SETTINGS]);
    expect(JSON.parse(masked[0].content).env).toEqual({ UPSTREAM: '********' });
    expect(project.json(SETTINGS).env.UPSTREAM).toBe(VALUE);
  });

  test('of a verified command is masked, even where it prints a bare variable', () => {
    const project = createProject({ ...NODE_APP, 'package.json': '{"scripts":{"test":"node test/print.js"}}' });
    project.write('test/print.js', "console.log('got', process.env.SHOP_TOKEN); process.exit(1);");
    const options = { cwd: project.root, env: { SHOP_TOKEN: VALUE } };
    const { verified } = runPlumbline(['detect', '--verify', '--yes', '--json'], options).json;
    expect(verified[0].output).toContain('got ********');
  });
});

test.each([
  ['mcp', '--command', 'node server.js', '--env', 'DB_PASS=swordfish'],
  ['hook', '--command', 'notify --password swordfish'],
  ['rule', '--description', 'Connect to postgres://app:swordfish@db/app'],
])('add %s refuses a secret', (kind, ...flags) => {
  const project = createProject();
  const { status, output } = project.run('add', kind, 'db', ...flags, '--yes');
  expect([status, output.includes('secret'), output.includes('swordfish')]).toEqual([2, true, false]);
  expect(project.git('status', '--short')).toBe('');
});

describe('pack', () => {
  test.each([
    ['an assignment', `API_KEY = "${VALUE}"\n`],
    ['Latin-1', Buffer.from(`# é ${TOKEN}\n`, 'latin1')],
    ['UTF-16LE', Buffer.from(`\uFEFF# ${TOKEN}\n`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF# ${TOKEN}\n`, 'utf16le').swap16()],
  ])('refuses a secret in %s', (_name, content) => {
    const { out, pack } = createPacker(createUserSetup({ [SCRIPT]: content }));
    const { status, stderr } = pack();
    expect([status, stderr.includes(SCRIPT), out.has('.')]).toEqual([2, true, false]);
  });

  test('fails in a repository that git refuses', () => {
    const out = createTemporaryDirectory();
    const options = { cwd: createUserSetup().root, env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } };
    const { status, stderr } = runPlumbline(['pack', '--name', 'kit', '--out', out, '--yes'], options);
    expect([status, stderr.includes('git failed')]).toEqual([2, true]);
  });

  test('excludes an ignored directory and ignored settings, and applies the ignore rules of a nested clone', () => {
    const project = createUserSetup();
    project.git('rm', '-rq', '--cached', '.claude/agents', SETTINGS);
    appendFileSync(project.path('.git/info/exclude'), 'agents/\nsettings.json\n');
    const nestedFiles = { 'SKILL.md': '---\ndescription: Tax\n---\n', '.gitignore': 'notes.md\n', 'notes.md': 'Mine' };
    for (const [name, text] of Object.entries(nestedFiles)) project.write(`.claude/skills/tax/${name}`, text);
    project.git('init', '-q', '.claude/skills/tax');
    const { out, pack } = createPacker(project);
    pack();
    const paths = ['agents', 'hooks/hooks.json', 'skills/tax/notes.md', 'skills/tax/SKILL.md'];
    expect(paths.filter((path) => out.has(`kit/${path}`))).toEqual(['skills/tax/SKILL.md']);
  });
});
