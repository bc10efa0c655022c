import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'plumbline-home-')));
writeFileSync(
  join(home, '.gitconfig'),
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
);
for (const name of Object.keys(process.env)) {
  if (/^(CLAUDE|ANTHROPIC|GIT_|XDG_|npm_config_(dry_run|yes)$|FORCE_COLOR$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, { HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' });
afterAll(() => rmSync(home, { recursive: true, force: true }));
