import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';

test.each([
  ['.claude/settings.json', ['--yes', '--yes', '--check']],
  // `--check` reads no personal files.
  ['.claude/settings.local.json', ['--yes', '--yes']],
])('warns if %s disables all hooks', (path, flags) => {
  const project = createProject();
  project.write(path, '{ "disableAllHooks": true }\n');
  for (const flag of flags)
    expect(project.run(flag).output.replace(/\s+/g, ' '), flag).toContain(`${path} sets "disableAllHooks"`);
  expect(project.json(path).disableAllHooks).toBe(true);
});
