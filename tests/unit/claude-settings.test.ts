import { expect, test } from 'vitest';
import { validateSettings } from '../../src/clients/claude/settings-schema.ts';

const createBlockingHook = (handler) => ({ hooks: { PreToolUse: [{ hooks: [handler] }] } });

test.each([
  [[], 'the file must be an object'],
  [{ model: ['secret'] }, 'model must be a string'],
  [{ env: ['secret'] }, 'env must be an object'],
  [{ tui: 'secret' }, 'tui must be one of default, fullscreen'],
  [{ cleanupPeriodDays: -7.5 }, 'cleanupPeriodDays must be an integer above 0'],
  [{ statusLine: { type: 'command' } }, 'statusLine.command is missing, and must be a string'],
  [{ enabledPlugins: { kit: 'secret' } }, 'enabledPlugins.kit must be true or false, or a list'],
  [{ enabledPlugins: { kit: ['secret', 1] } }, 'enabledPlugins.kit[1] must be a string'],
  [{ attribution: { pr: 1 } }, 'attribution.pr must be a string'],
  [createBlockingHook({ type: 'http', url: 'secret' }), 'hooks.PreToolUse[0].hooks[0].url must be a URL'],
  [createBlockingHook('secret'), 'hooks.PreToolUse[0].hooks[0] must be an object'],
])('the error for %j names the key path and the expected type, but not the value', (settings, expectedMessage) => {
  expect(validateSettings(settings).map(({ message }) => message)).toEqual([expectedMessage]);
});
