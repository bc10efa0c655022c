import { posix } from 'node:path';
import { isEntryPath, PLUGIN_ENTRY_PATH } from '../base/hook-paths.ts';
import { InputError } from '../base/input-error.ts';
import { LOCAL_SETTINGS_PATH, SETTINGS_PATH } from '../base/project-paths.ts';
import { HOOK_EVENTS } from '../clients/claude/events.ts';
import { validateHookEvent } from '../clients/claude/hook-schema.ts';
import { getLauncherScript } from '../clients/claude/launcher.ts';
import { parseMatcher } from '../clients/claude/matcher.ts';
import type { DoctorContext } from '../doctor/context.ts';
import type { ParsedDocument } from '../formats/document.ts';
import { getEntriesAt, getListAt, getStringAt, getStringsAt, getValueAt } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { hasScriptExtension } from '../shell/scripts.ts';
import { addManagedHooks, listEnabledManagedHooks, PROJECT_BOUND } from './managed-hooks.ts';
import { assertNoSecrets, type PluginBuilder, toPluginPath } from './plugin-builder.ts';
import { createScriptRelocator, isHookFile, relocateHandler } from './scripts.ts';
import { assertKnownSelection, type Selection } from './selection.ts';
import type { PathRelocator } from './shell-paths.ts';

const MANAGED_HOOKS_ALIAS = 'plumbline';
const HOME_PATH_PATTERN = /^(~|\$HOME|\$\{HOME\}|\/(Users|home)\/[^/]+)\//;

/** One hook handler in a settings file. */
interface Hook {
  readonly event: string;
  readonly matcher: string | undefined;
  readonly handler: unknown;
  /** The project files that the handler runs or reads. */
  readonly files: readonly string[];
  /** The script name, or the event name if there is no script. A managed handler has one name for each enabled hook. */
  readonly names: readonly string[];
  /** True if the handler runs a script in a home directory, which the plugin's users do not have. */
  readonly runsHomeScript: boolean;
}

const isManagedHook = ({ files }: Hook): boolean => files.some(isEntryPath);

function describeHook(project: DoctorContext, event: string, matcher: string | undefined, handler: unknown): Hook {
  const files: string[] = [];
  const relocated = relocateHandler(handler, project.root, (path, isExecuted) => {
    if (!isHookFile(project, path, isExecuted)) return undefined;
    files.push(path);
    return path;
  });
  const commandText = [...getStringsAt(relocated, ['command']), ...getStringsAt(relocated, ['args'])]
    .join(' ')
    .replace(/["']/g, '');
  const needsHome = commandText
    .split(/[\s;]+/)
    .some((argument) => HOME_PATH_PATTERN.test(argument) && hasScriptExtension(argument));
  const script = files.find((path) => project.getStats(path)?.isFile());
  const names = isEntryPath(script)
    ? listEnabledManagedHooks(project, event)
    : [script ? posix.parse(script).name : event];
  return { event, matcher, handler, files, names, runsHomeScript: needsHome };
}

function listHooks(project: DoctorContext, hooks: unknown): Hook[] {
  return getEntriesAt(hooks).flatMap(([event, groups]) =>
    getListAt(groups).flatMap((group) =>
      getListAt(group, ['hooks']).map((handler) =>
        describeHook(project, event, getStringAt(group, ['matcher']), handler),
      ),
    ),
  );
}

export function readSettings(project: DoctorContext, file: string): ParsedDocument {
  const text = project.readText(file);
  if (project.unreadable.has(file)) throw new InputError(`it is ${project.unreadable.get(file)}`, { file });
  return parseJson(text?.trim() ? text : '{}', file);
}

function listSharedHooks({ project, warnings, shouldInclude }: PluginBuilder): Hook[] {
  if (project.getStats(SETTINGS_PATH) && !shouldInclude(SETTINGS_PATH)) return [];
  const { value, getLine } = readSettings(project, SETTINGS_PATH);
  const [error] = HOOK_EVENTS.flatMap((event) =>
    validateHookEvent(getValueAt(value, ['hooks', event]) ?? null, ['hooks', event]),
  );
  if (error) throw new InputError(error.message, { file: SETTINGS_PATH, line: getLine(error.path) });
  return listHooks(project, getValueAt(value, ['hooks'])).filter(({ event, handler, runsHomeScript }) => {
    const launcherScript = getLauncherScript(getStringAt(handler, ['command']) ?? '');
    if (launcherScript && !project.getStats(launcherScript)) {
      warnings.add(`The hooks that run ${launcherScript} are left out: the file does not exist.`);
      return false;
    }
    const reason = HOOK_EVENTS.includes(event)
      ? runsHomeScript && 'its script is in a home directory'
      : 'there is no such event';
    if (reason) warnings.add(`A hook on "${event}" is left out: ${reason}.`);
    return !reason;
  });
}

/** Returns the hook's matcher with agent names replaced by plugin names. Only subagent events match on agent names. */
function renameMatcherAgents({ event, matcher }: Hook, agents: ReadonlyMap<string, string>): string | undefined {
  if (!matcher || !event.startsWith('Subagent')) return matcher;
  const parsed = parseMatcher(matcher);
  // A matcher that contains a colon is parsed as an unanchored regular expression.
  if (parsed.kind === 'names' && parsed.names.some((name) => agents.has(name)))
    return `^(${parsed.names.map((name) => agents.get(name) ?? name).join('|')})$`;
  return parsed.kind === 'pattern' ? matcher.replace(/(?<![[\\])\^/g, '^(?:[^:]+:)?') : matcher;
}

function groupHooksByEvent(
  hooks: readonly Hook[],
  root: string,
  relocate: PathRelocator,
  agents: ReadonlyMap<string, string>,
): object {
  const events = new Map<string, object[]>();
  for (const hook of hooks) {
    const matcher = renameMatcherAgents(hook, agents);
    const group = { ...(matcher && { matcher }), hooks: [relocateHandler(hook.handler, root, relocate)] };
    events.set(hook.event, [...(events.get(hook.event) ?? []), group]);
  }
  return Object.fromEntries(events);
}

function createNameSelector(
  builder: PluginBuilder,
  hooks: readonly Hook[],
  selection: Selection,
): (hook: Hook) => string[] {
  const listHookAliases = (hook: Hook): string[] => (isManagedHook(hook) ? [MANAGED_HOOKS_ALIAS] : [hook.event]);
  assertKnownSelection('hooks', selection, [
    ...new Set(hooks.flatMap((hook) => [...hook.names, ...listHookAliases(hook)])),
  ]);
  const requestedNames = selection.hooks;
  const isFullySelected = (hook: Hook): boolean =>
    !requestedNames || listHookAliases(hook).some((alias) => requestedNames.includes(alias));
  const skippedNames = PROJECT_BOUND.filter(
    (name) =>
      !requestedNames?.includes(name) &&
      hooks.some((hook) => isManagedHook(hook) && isFullySelected(hook) && hook.names.includes(name)),
  );
  if (skippedNames.length > 0)
    builder.warnings.add(
      `These hooks run this project's own commands, so they are packed only when --hooks names them: ${skippedNames.join(', ')}.`,
    );
  return (hook) =>
    hook.names.filter(
      (name) =>
        requestedNames?.includes(name) ||
        (isFullySelected(hook) && !(isManagedHook(hook) && skippedNames.includes(name))),
    );
}

export interface PackedHooks {
  readonly names: readonly string[];
  readonly relocate: PathRelocator;
  /** Relocates the paths in the `hooks` field of a skill. */
  relocateHooks(hooks: unknown): object;
}

/** Adds the selected hooks of the shared settings to the plugin. `agents` maps project names to plugin names. */
export function packHooks(
  builder: PluginBuilder,
  selection: Selection,
  agents: ReadonlyMap<string, string>,
): PackedHooks {
  const { project } = builder;
  const shared = listSharedHooks(builder);
  const getSelectedNames = createNameSelector(builder, shared, selection);
  const chosen = shared.filter((hook) => getSelectedNames(hook).length > 0);
  const sharedHandlers = new Set(shared.map(({ handler }) => JSON.stringify(handler)));
  const personal = listHooks(project, getValueAt(readSettings(project, LOCAL_SETTINGS_PATH).value, ['hooks'])).filter(
    (hook) => !isManagedHook(hook) && !sharedHandlers.has(JSON.stringify(hook.handler)),
  );
  if (personal.length > 0)
    builder.warnings.add(`The hooks that are only in ${LOCAL_SETTINGS_PATH} are personal, and are not packed.`);

  const unpackedHooks = [...shared.filter((hook) => !chosen.includes(hook)), ...personal];
  const relocateScript = createScriptRelocator(builder, new Set(unpackedHooks.flatMap(({ files }) => files)));
  const managedNames = new Set(chosen.filter(isManagedHook).flatMap(getSelectedNames));
  if (managedNames.size > 0) addManagedHooks(builder, managedNames, agents);
  const relocate: PathRelocator = (path, isExecuted) =>
    isEntryPath(path) && managedNames.size > 0 ? toPluginPath(PLUGIN_ENTRY_PATH) : relocateScript(path, isExecuted);

  if (chosen.length > 0) {
    const content = `${JSON.stringify({ hooks: groupHooksByEvent(chosen, project.root, relocate, agents) }, null, 2)}\n`;
    assertNoSecrets(SETTINGS_PATH, content, { hasLines: false });
    builder.files.set('hooks/hooks.json', { content, source: SETTINGS_PATH });
  }
  return {
    names: [...new Set(chosen.flatMap(getSelectedNames))],
    relocate,
    relocateHooks: (hooks) => groupHooksByEvent(listHooks(project, hooks), project.root, relocate, agents),
  };
}
