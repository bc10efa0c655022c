import { is } from 'valibot';
import { describe, expect, test } from 'vitest';
import { RULE_LISTS, validatePermissionRule } from '../../src/clients/claude/permission-rule.ts';
import { STRICT_SETTINGS, validateSettings } from '../../src/clients/claude/settings-schema.ts';
import { measureAlwaysLoadedText } from '../../src/doctor/always-loaded.ts';
import { createDoctorContext } from '../../src/doctor/context.ts';
import { extractText, runClientSession } from '../support/client-session.ts';
import { AGENT, createDoctorProject, createHooks, createMarkdown, SETTINGS, SKILL } from '../support/doctor-project.ts';

const HANDLER = { command: 'true' };

describe('settings validation agrees with the client', () => {
  async function loadSettings(settings) {
    const prompt = `${JSON.stringify({ type: 'control_request', request_id: '1', request: { subtype: 'get_settings' } })}\n`;
    const { events } = await runClientSession(createDoctorProject({ [SETTINGS]: settings }), {
      args: ['--input-format', 'stream-json'],
      prompt,
    });
    return events.find(({ type }) => type === 'control_response').response.response;
  }

  test('every strict setting rejects a value of the wrong type', async () => {
    // The client reports this alias under the name of the setting that it aliases.
    const keys = Object.keys(STRICT_SETTINGS).filter((key) => key !== 'allowedMarketplaces');
    const settings = Object.fromEntries(keys.map((key) => [key, is(STRICT_SETTINGS[key], -7.5) ? 'x' : -7.5]));
    const { errors } = await loadSettings(settings);
    expect(new Set(errors.map(({ path }) => path))).toEqual(new Set(keys));
    expect(new Set(validateSettings(settings).map(({ path }) => path[0]))).toEqual(new Set(keys));
  });

  const GROUPS = createHooks('PreToolUse', HANDLER).hooks.PreToolUse;
  test.each([
    { permissions: { defaultMode: 'manual', deny: [3] }, env: { A: null }, attribution: false, effortLevel: 'huge' },
    { permissions: { defaultMode: 'delegate' } },
    { enabledPlugins: { kit: 'yes' } },
    { statusLine: { command: 'true' } },
    { sandbox: { network: { deniedDomains: 'example.com' } } },
    { hooks: [] },
    { hooks: GROUPS },
    { hooks: { PreToolUse: null, Stop: {}, PreToolUs: GROUPS }, Stop: GROUPS },
    { hooks: { PreToolUse: [{ type: 'command', ...HANDLER }] } },
    { hooks: { PermissionRequest: [{ matcher: null, hooks: [] }] } },
    { hooks: { hooks: { PreToolUse: GROUPS } } },
    { hooks: { Deploy: GROUPS[0] } },
    { disabledHooks: { PreToolUse: GROUPS } },
    { disabledHooks: { Stop: GROUPS } },
    { extra: GROUPS },
  ])('the same files are accepted: %j', async (settings) => {
    const { effective } = await loadSettings({ ...settings, language: 'Welsh' });
    expect(validateSettings(settings).length === 0).toBe(effective.language === 'Welsh');
  });

  test('the same permission rules are skipped', async () => {
    const rules = [
      'Bash(',
      'Bash()',
      'bash(ls)',
      'Bash(ls))',
      'Bash(ls)x',
      'Bash(:*)',
      'Bash(*)',
      'Bash(a:*b)',
      'mcp__a',
      'mcp__a(b)',
      'mcp__a(*)',
      'mcp__a__*',
      'mcp__a__b(c:d)',
      'mcp__a__b(c)',
      'mcp__a__b(*)',
      'mcp__*',
      '*',
      'Read*',
      'Foo(x)',
      'WebFetch(a.b)',
      'WebFetch(*)',
      'WebFetch(domain:a.b)',
      'WebSearch(x)',
      'WebSearch(a*)',
      'Read(a:*)',
      'Edit(a:*b)',
      'Write(a:*)',
      'Grep(a:*)',
      'Glob(a:*)',
      'Read(a\\)',
      'Read(//**/.env)',
      'Skill(a:*)',
      'my_tool',
      '(ls)',
    ];
    const { effective } = await loadSettings({
      permissions: Object.fromEntries(RULE_LISTS.map((list) => [list, rules])),
    });
    for (const list of RULE_LISTS)
      expect(
        rules.filter((rule) => !validatePermissionRule(rule, list)),
        list,
      ).toEqual(effective.permissions[list]);
  });
});

test('the files that are counted as always loaded are those that reach the model', async () => {
  const files = {
    'CLAUDE.md': 'Mark @a.md, `@b.md`\n\n- Run `cat @c.md x`\n\n<!--\n@d.md\n-->\n',
    ...Object.fromEntries(['a.md', 'b.md', 'c.md', 'd.md', 'AGENTS.md', 'web/CLAUDE.md'].map((path) => [path, 'Mark'])),
    '.claude/rules/all.md': createMarkdown('globs: src/**', 'Mark'),
    '.claude/rules/scoped.md': createMarkdown('paths: src/**', 'Mark'),
    [AGENT]: createMarkdown('name: helper\ndescription: Mark'),
    [SKILL]: createMarkdown('description: Mark'),
    '.claude/skills/manual/SKILL.md': createMarkdown('description: Mark\ndisable-model-invocation: true'),
    '.claude/skills/scoped/SKILL.md': createMarkdown('description: Mark\npaths: src/**'),
    '.claude/commands/ship.md': 'Mark',
  };
  const paths = Object.keys(files);
  const project = createDoctorProject(
    Object.fromEntries(paths.map((path, index) => [path, files[path].replace('Mark', `Mark${index}X`)])),
  );
  const contextText = extractText((await runClientSession(project)).requests[0].messages);
  const countedPaths = measureAlwaysLoadedText(createDoctorContext(project.root)).parts.map(({ path }) => path);
  expect(new Set(countedPaths)).toEqual(new Set(paths.filter((_, index) => contextText.includes(`Mark${index}X`))));
  expect(countedPaths).toHaveLength(7);
});
