import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject, createTemporaryDirectory, NODE_APP, openProject } from '../support/project.ts';

const PROPERTY_OPTIONS = { seed: 11, numRuns: 2, endOnFailure: true };
const TIMEOUT_MS = 300_000;

/** Each function formats `value` as a secret in a fragment of a command line. */
const SECRET_FORMATTERS = [
  (value) => `--api-key=${value}`,
  (value) => `--url postgres://app:${value}@db/app`,
  (value) => `ghp_${value}${value}`,
  (value) => `DB_PASS=${value}`,
];
const secretValue = fc.stringMatching(/^[A-Z][1-9][a-z]{2}$/).map((part) => `Zq8${part}Lm3Vt7Rw2Kp`);
const formatterSequence = fc.shuffledSubarray(SECRET_FORMATTERS, { minLength: SECRET_FORMATTERS.length });

const toJson = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** Creates one file of each kind that Plumbline reads. `formatNextSecret` returns `value` in the next format. */
function createFiles(value, formatNextSecret) {
  const createSettings = () =>
    toJson({
      env: { UPSTREAM: value },
      permissions: { allow: [`Bash(deploy ${formatNextSecret()})`] },
      hooks: { Stop: [{ hooks: [{ type: 'command', command: `sh .claude/hooks/notify.sh ${formatNextSecret()}` }] }] },
    });
  const createInstructions = () => `# Shop\n\n## Testing\n\n\`\`\`sh\nnpm test -- ${formatNextSecret()}\n\`\`\`\n`;
  return {
    ...NODE_APP,
    'package.json': toJson({
      name: 'shop',
      scripts: { test: `node --test ${formatNextSecret()}`, lint: `eslint . ${formatNextSecret()}` },
    }),
    '.github/workflows/ci.yml': `on: push\njobs:\n  ci:\n    steps:\n      - run: npm run lint -- ${formatNextSecret()}\n`,
    Makefile: `build:\n\ttsc ${formatNextSecret()}\n`,
    'README.md': createInstructions(),
    'CLAUDE.md': createInstructions(),
    'AGENTS.md': createInstructions(),
    '.gitignore': 'AGENTS.md\n.env\n.claude/settings.local.json\n',
    '.env': `UPSTREAM=${value}\n`,
    '.claude/settings.json': createSettings(),
    '.claude/settings.local.json': createSettings(),
    '.mcp.json': toJson({
      mcpServers: { db: { command: 'node', args: formatNextSecret().split(' '), env: { UPSTREAM: value } } },
    }),
    '.claude/agents/deployer.md': `---\nname: deployer\ndescription: Runs deploy ${formatNextSecret()}\n---\nRun ${formatNextSecret()}\n`,
    '.claude/skills/deploy/SKILL.md': `---\ndescription: Runs deploy ${formatNextSecret()}\n---\nRun ${formatNextSecret()}\n`,
    '.claude/hooks/notify.sh': `#!/bin/sh\nnotify ${formatNextSecret()}\n`,
    '.claude/plumbline/config.yaml': `commands:\n  typecheck: tsc ${formatNextSecret()}\nhouseRules:\n  - Deploy with ${formatNextSecret()}\n`,
    'answers.yaml': `commands:\n  test: npm test -- ${formatNextSecret()}\n`,
    'broken.yaml': `commands: [${formatNextSecret()}\n  : "`,
    'api/pyproject.toml': `[project]\nname = ${formatNextSecret()}\n`,
    'web/package.json': `{"scripts": {"test": vitest ${formatNextSecret()}}}`,
  };
}

test(
  'a secret in any input reaches no output and no new file',
  () => {
    const property = fc.property(secretValue, formatterSequence, (value, formatters) => {
      let secretCount = 0;
      const formatNextSecret = () => formatters[secretCount++ % formatters.length](value);
      const files = createFiles(value, formatNextSecret);
      const project = createProject(files);
      project.git('remote', 'add', 'origin', `https://ci:${value}@git.shop.test/shop.git`);
      project.commit(`Deploy with ${formatNextSecret()}`);
      const outputDirectory = openProject(createTemporaryDirectory());
      const countCopies = (text = '') => text.split(value).length - 1;
      const commands = [
        [0, 'detect', '--json'],
        [1, 'detect', '--verify', '--yes'],
        [0, '--dry-run'],
        [2, '--yes', '--set', `commands.test=npm test -- ${formatNextSecret()}`],
        [2, '--yes', '--answers', 'answers.yaml'],
        [2, '--yes', '--json', '--answers', 'broken.yaml'],
        [0, '--yes', '--json'],
        [0, '--check'],
        [0, 'show'],
        [undefined, 'doctor', '--fix', '--dry-run'],
        [2, 'profile', '--yes', '--set', `role=Runs deploy ${formatNextSecret()}`],
        [2, 'add', 'hook', 'notify-more', '--command', `notify ${formatNextSecret()}`, '--yes'],
        [0, 'add', 'mcp', 'files', '--command', 'node files.js', '--yes', '--json'],
        [2, 'pack', '--name', 'kit', '--out', outputDirectory.root, '--yes'],
        [0, 'remove', '--yes'],
        [0, 'undo', '--yes', '--json'],
      ];
      for (const [expectedStatus, ...args] of commands) {
        const { status, output } = project.run(...args);
        const leakedLines = output.split('\n').filter((line) => line.includes(value));
        const leakedFiles = Object.entries({ ...project.snapshot(), ...outputDirectory.snapshot() })
          .filter(([path, text]) => countCopies(text) > countCopies(files[path]))
          .map(([path]) => path);
        expect.soft({ leakedLines, leakedFiles }, args.join(' ')).toEqual({ leakedLines: [], leakedFiles: [] });
        if (expectedStatus !== undefined) expect.soft(status, output.slice(-400)).toBe(expectedStatus);
      }
    });
    fc.assert(property, PROPERTY_OPTIONS);
  },
  TIMEOUT_MS,
);
