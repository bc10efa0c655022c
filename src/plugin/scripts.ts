import { posix } from 'node:path';
import { containsPath } from '../base/paths.ts';
import { HOOK_DIRECTORY, SCRIPTS_DIRECTORY } from '../base/project-paths.ts';
import { getLauncherScript } from '../clients/claude/launcher.ts';
import type { DoctorContext } from '../doctor/context.ts';
import { getStringsAt, isRecord } from '../formats/document.ts';
import { hasScriptExtension } from '../shell/scripts.ts';
import { isScript, type PluginBuilder, toPluginPath } from './plugin-builder.ts';
import { type PathRelocator, prefixPluginRoot, relocateArgumentPaths, relocateShellPaths } from './shell-paths.ts';

/** These have a meaning of their own, in a project or at the same place in a plugin. */
const NOT_CARRIED =
  /^\.claude\/(settings.*|CLAUDE\.md|README\.md|\.[^/]*|hooks\/hooks\.json|(rules|plumbline|worktrees|project)(\/.*)?|(agents|commands)\/.*\.md|.*\/SKILL\.md)$/;
const NOT_AT_RUN_TIME = /\/(_*tests?_*\/|README\.md$)/;
/** The line of a script from `add hook` that holds the user's command. */
const COMMAND_LINE = /^(const COMMAND = )("(?:[^"\\\n]|\\.)*");/m;

/** Whether a path that a hook names is part of the hook, and not of the project that it works on. */
export function belongsToHook(project: DoctorContext, path: string, isRun: boolean): boolean {
  const stats = project.getStats(path);
  if (!stats || NOT_CARRIED.test(path)) return false;
  if (!stats.isFile()) return containsPath(SCRIPTS_DIRECTORY, path);
  if (path.startsWith('.claude/')) return true;
  // ./gradlew, manage.py and what a package manager installed are tools of the project.
  const isProjectTool = /(^|\/)(node_modules|vendor|\.?venv)\//.test(path) || /^[^/]*(?<!\.sh)$/.test(path);
  return isRun && hasScriptExtension(path) && !isProjectTool;
}

/** One hook handler, with the paths in its command moved. */
export function relocateHandler(handler: unknown, root: string, move: PathRelocator): unknown {
  if (!isRecord(handler) || typeof handler.command !== 'string' || handler.shell === 'powershell') return handler;
  if (Array.isArray(handler.args)) {
    const [command, ...args] = relocateArgumentPaths([handler.command, ...getStringsAt(handler.args)], root, move);
    return { ...handler, command, args };
  }
  // The whole command is replaced, so it must hold nothing after the launcher.
  const launched = /^[^"]*"[^"]*"$/.test(handler.command) && getLauncherScript(handler.command);
  const target = launched && move(launched, true);
  return {
    ...handler,
    command: target ? `node ${prefixPluginRoot(target)}` : relocateShellPaths(handler.command, root, move),
  };
}

/** The scripts beside one that it names, and so probably imports. */
function namedSiblings(project: DoctorContext, path: string): string[] {
  const { dir, ext, base } = posix.parse(path);
  const words = new Set(project.readText(path)?.match(/[\w-]+/g));
  const isNamed = (name: string): boolean =>
    name !== base && ext !== '' && name.endsWith(ext) && words.has(posix.basename(name, ext));
  return project
    .listNames(dir || '.')
    .filter(isNamed)
    .map((name) => posix.join(dir, name));
}

/**
 * Carries the files that hooks name. No list says what a script reads, so all of the hooks' folder goes along with
 * the first, apart from `others`: the scripts of hooks that are not being packed.
 */
export function createScriptRelocator(builder: PluginBuilder, others: ReadonlySet<string>): PathRelocator {
  const { project } = builder;
  const seen = new Set<string>();
  const isSharedHelper = (path: string): boolean =>
    !containsPath(HOOK_DIRECTORY, path) && !others.has(path) && !NOT_CARRIED.test(path) && !NOT_AT_RUN_TIME.test(path);

  /** Inside a script, a folder or a data file may well be somewhere to write. */
  const fromScript: PathRelocator = (path, isRun) =>
    path.startsWith('.claude/') && isScript(project, path) ? move(path, isRun) : undefined;

  function edit(path: string, text: string): string {
    if (/\.(ba)?sh$/.test(path) || /^#!.*\b(ba|z)?sh\b/.test(text))
      return text.includes('.claude/') ? relocateShellPaths(text, project.root, fromScript) : text;
    return text.replace(COMMAND_LINE, (_line, start: string, json: string) => {
      return `${start}${JSON.stringify(relocateShellPaths(JSON.parse(json), project.root, move))};`;
    });
  }

  function bring(path: string): void {
    if (seen.has(path)) return;
    seen.add(path);
    if (project.getStats(path)?.isFile()) builder.addFile(path, (text) => edit(path, text));
    if (path === SCRIPTS_DIRECTORY) builder.listIncludedFiles(path).filter(isSharedHelper).forEach(bring);
    else if (containsPath(SCRIPTS_DIRECTORY, path)) bring(SCRIPTS_DIRECTORY);
    else if (isScript(project, path)) namedSiblings(project, path).filter(builder.shouldInclude).forEach(bring);
  }

  const move: PathRelocator = (path, isRun) => {
    if (containsPath(HOOK_DIRECTORY, path) || !belongsToHook(project, path, isRun) || !builder.shouldInclude(path))
      return undefined;
    bring(path);
    return toPluginPath(path);
  };
  return move;
}
