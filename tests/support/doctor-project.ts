import { diagnoseProject } from '../../src/doctor/doctor.ts';
import { createProject } from './project.ts';

export const SETTINGS = '.claude/settings.json';
export const AGENT = '.claude/agents/helper.md';
export const SKILL = '.claude/skills/deploy/SKILL.md';
export const MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE = '.claude-plugin/marketplace.json';

/** A fake token, concatenated at run time so that secret scanners do not flag this file. */
export const TOKEN = ['ghp', 'q7Zr2LmV9xKt4BnW8cYd1HsJ6fGp3AeU5oRi'].join('_');

export const createMarkdown = (fields, body = 'Do the work.\n') => `---\n${fields}\n---\n${body}`;
export const createAgent = (extra = '', name = 'helper') =>
  createMarkdown(`name: ${name}\ndescription: Helps\n${extra}`.trimEnd());
export const createSkill = (extra = '', body?) => createMarkdown(`description: Deploys\n${extra}`.trimEnd(), body);
export const createHooks = (event, handler, matcher?) => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: 'command', ...handler }] }] },
});
export const createManifest = (extra = {}) => ({
  name: 'kit',
  version: '1.0.0',
  description: 'A kit',
  author: { name: 'Shop' },
  ...extra,
});
export const createMarketplace = (...plugins) => ({ name: 'shelf', owner: { name: 'Shop' }, plugins });

/** Creates a project from `files`. A value that is neither a string nor a Buffer is written as JSON. */
export function createDoctorProject(files, options = {}) {
  const texts = Object.entries(files).map(([path, value]) => [
    path,
    typeof value === 'string' || Buffer.isBuffer(value) ? value : `${JSON.stringify(value, null, 2)}\n`,
  ]);
  return createProject(Object.fromEntries(texts), { git: false, ...options });
}

export const getFindings = (project) => diagnoseProject(project.root, project.path('missing-user-directory')).findings;
export const summarizeFindings = (project) =>
  getFindings(project).map(({ rule, file, line }) => `${rule} ${file}:${line}`);

export const PACKAGE = { 'package.json': { scripts: { test: 'node --test' } } };
export const RULE = '.claude/rules/style.md';
export const LOCAL = '.claude/settings.local.json';
export const createStopHook = (handler) => ({ [SETTINGS]: createHooks('Stop', handler) });
export const createToolHook = (matcher, extra = {}) => ({
  [SETTINGS]: createHooks('PreToolUse', { command: 'true', ...extra }, matcher),
});
export const createPermissions = (list, ...rules) => ({ [SETTINGS]: { permissions: { [list]: rules } } });
export const createPluginFiles = (extra) => ({ [MANIFEST]: createManifest(extra), 'agents/helper.md': createAgent() });
