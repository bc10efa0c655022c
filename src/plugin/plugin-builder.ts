import { readFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import ignore from 'ignore';
import { InputError } from '../base/input-error.ts';
import type { DoctorContext } from '../doctor/context.ts';
import { getPositionAt } from '../formats/document.ts';
import type { Content } from '../plan/plan.ts';
import { decodeIfUtf8 } from '../repo/working-tree.ts';
import { findSecretsInBytes } from '../secrets/bytes.ts';
import { findSecrets } from '../secrets/secrets.ts';
import { hasScriptExtension } from '../shell/scripts.ts';
import { createExclusionCheck, isJunkFile } from './exclusions.ts';

export const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';

/** The largest file that a plan can replace, which also limits the zip. */
export const MAX_FILE_MB = 16;
const MAX_TOTAL_MB = 64;
export const BYTES_PER_MB = 1024 * 1024;

export interface PluginFile {
  readonly content: Content;
  readonly isExecutable?: boolean;
  /** The project path of the source file. */
  readonly source?: string;
}

/** Collects the files and warnings of a plugin. */
export interface PluginBuilder {
  readonly project: DoctorContext;
  /** Keyed by plugin path. */
  readonly files: Map<string, PluginFile>;
  readonly warnings: Set<string>;
  /** Returns false for an excluded path, and adds a warning unless it is a junk file or matches `--exclude`. */
  shouldInclude(path: string): boolean;
  /** Lists the includable files below a project directory, following symlinks within the project. */
  listIncludedFiles(dir: string): string[];
  /** Adds a file if it is not present yet, and returns its plugin path. `transform` rewrites its text. */
  addFile(path: string, transform?: (text: string) => string): string;
}

/**
 * Converts a project path to a plugin path. Files below `.claude` keep their layout, so relative paths still resolve.
 */
export function toPluginPath(path: string): string {
  return path.startsWith('.claude/') ? path.slice('.claude/'.length) : `project/${path}`;
}

export function isScript(project: DoctorContext, path: string): boolean {
  return hasScriptExtension(path) || (posix.extname(path) === '' && !!project.readText(path)?.startsWith('#!'));
}

/** Tests the executable bit, or the `#!` line on Windows, which has no such bit. */
export function isExecutableFile({ mode }: Stats, content: Content): boolean {
  if (process.platform === 'win32') return typeof content === 'string' && content.startsWith('#!');
  return (mode & 0o100) !== 0;
}

export function assertNoSecrets(file: string, content: Content, { hasLines = true } = {}): void {
  const isText = typeof content === 'string';
  const [secret] = isText ? findSecrets(content) : findSecretsInBytes(content);
  if (!secret) return;
  throw new InputError(
    'this seems to hold a secret, which a plugin would publish. Take it from the environment, or leave the file out with --exclude.',
    {
      file,
      ...(hasLines && isText && { line: getPositionAt(content, secret.start).line }),
    },
  );
}

export function createPluginBuilder(project: DoctorContext, exclude: readonly string[]): PluginBuilder {
  const files = new Map<string, PluginFile>();
  const warnings = new Set<string>();
  const getExclusionReason = createExclusionCheck(project);
  const excluded = ignore({ ignorecase: false }).add(exclude);
  let totalBytes = 0;

  function shouldInclude(path: string): boolean {
    if (isJunkFile(path) || excluded.ignores(path)) return false;
    const reason = getExclusionReason(path);
    if (reason) warnings.add(`${path} is left out: ${reason}.`);
    return !reason;
  }

  function listIncludedFiles(dir: string): string[] {
    return project.listNames(dir).flatMap((name) => {
      const path = `${dir}/${name}`;
      const isEmptyDirectory = project.getStats(path)?.isDirectory() && project.listNames(path).length === 0;
      if (isEmptyDirectory || !shouldInclude(path)) return [];
      return project.getStats(path)?.isFile() ? path : listIncludedFiles(path);
    });
  }

  function addFile(path: string, transform = (text: string): string => text): string {
    const target = toPluginPath(path);
    const stats = project.getStats(path);
    if (files.has(target) || !stats) return target;
    totalBytes += stats.size;
    if (stats.size > MAX_FILE_MB * BYTES_PER_MB || totalBytes > MAX_TOTAL_MB * BYTES_PER_MB)
      throw new InputError(`exceeds the limit of ${MAX_FILE_MB} MB per file or ${MAX_TOTAL_MB} MB per plugin`, {
        file: path,
      });
    const content = decodeIfUtf8(readFileSync(join(project.root, path)));
    assertNoSecrets(path, content);
    const file = { content, isExecutable: isExecutableFile(stats, content), source: path };
    // The file is registered before `transform` runs, because scripts may reference each other.
    files.set(target, file);
    if (typeof content === 'string') files.set(target, { ...file, content: transform(content) });
    return target;
  }

  return { project, files, warnings, shouldInclude, listIncludedFiles, addFile };
}
