import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { getEntriesAt } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { type Content, createFileChange, type FileChange, isWrite } from '../plan/plan.ts';
import { computeChecksum, hashText, stripBom } from '../plan/text.ts';
import type { ConflictResolution } from '../plan/three-way.ts';
import type { WorkingTree } from '../repo/working-tree.ts';
import { decodeIfUtf8 } from '../repo/working-tree.ts';
import { getNameExclusionReason, isJunkFile } from './exclusions.ts';
import { assertNoSecrets, BYTES_PER_MB, isExecutableFile, MAX_FILE_MB, type PluginFile } from './plugin-builder.ts';
import { createZip, getFileMode } from './zip.ts';

/** Returns the path of the hashes of the last packed files, which distinguish generated files from the user's. */
const getRecordPath = (name: string): string => `.claude-plugin/packed/${name}.json`;

const hashContent = (content: Content): string =>
  typeof content === 'string' ? hashText(content) : computeChecksum(content);

function readRecord(workingTree: WorkingTree, name: string): Map<string, unknown> {
  const path = getRecordPath(name);
  const text = workingTree.readText(path);
  if (text !== undefined) return new Map(getEntriesAt(parseJson(stripBom(text), path).value, ['files']));
  const existingPath =
    workingTree.listNames(name).length > 0 ? name : workingTree.exists(`${name}.zip`) && `${name}.zip`;
  if (existingPath)
    throw new InputError('already exists, and was not created by pack. Choose another --name or --out.', {
      file: join(workingTree.root, existingPath),
    });
  return new Map();
}

function readFile(workingTree: WorkingTree, path: string): PluginFile | undefined {
  if (workingTree.resolvePath(path) !== path)
    throw new InputError('is reached through a link, which a plugin must not contain', {
      file: join(workingTree.root, path),
    });
  const bytes = workingTree.readBytes(path);
  const content = bytes && decodeIfUtf8(bytes);
  return content === undefined
    ? undefined
    : { content, isExecutable: isExecutableFile(statSync(join(workingTree.root, path)), content) };
}

function planWrite(path: string, current: PluginFile | undefined, desired: PluginFile | undefined): FileChange {
  const change = createFileChange(path, current?.content, desired?.content);
  if (!desired || !!desired.isExecutable === !!current?.isExecutable) return change;
  return { ...change, action: current ? 'update' : 'create', content: desired.content, mode: getFileMode(desired) };
}

/** Merges one file three ways, comparing whole-file hashes with `baseHash`. */
function mergePluginFile(
  path: string,
  current: PluginFile | undefined,
  desired: PluginFile | undefined,
  baseHash: unknown,
  resolution: ConflictResolution | undefined,
): FileChange {
  const [theirs, ours] = [current && hashContent(current.content), desired && hashContent(desired.content)];
  if (!current || theirs === baseHash || theirs === ours) return planWrite(path, current, desired);
  const kept = createFileChange(path, current.content, current.content, 'your edits stay');
  if (ours === baseHash) return kept;
  if (resolution) return resolution === 'keep' ? kept : planWrite(path, current, desired);
  return { path, action: 'conflict', before: current.content, content: desired?.content ?? '' };
}

export interface DirectoryPlan {
  readonly files: FileChange[];
  readonly warnings: string[];
  /** True if the plan changes a previously packed plugin. */
  readonly isChanged: boolean;
}

/**
 * Plans the changes that make the plugin directory and its zip match `desiredFiles`. Files that the user added or
 * edited there are kept and zipped. `premergedPath` is the file whose desired content already includes the user's
 * edits.
 */
export function planPluginDirectory(
  workingTree: WorkingTree,
  name: string,
  desired: ReadonlyMap<string, PluginFile>,
  premergedPath: string,
  resolution: ConflictResolution | undefined,
): DirectoryPlan {
  const baseHashes = readRecord(workingTree, name);
  const present = workingTree.listFilesRecursively(name).map((path) => path.slice(name.length + 1));
  const paths = [...new Set([...desired.keys(), ...present.filter((path) => !isJunkFile(path))])].sort();
  const files: FileChange[] = [];
  const warnings: string[] = [];
  const record = new Map<string, unknown>();
  const zipped = new Map<string, PluginFile>();
  for (const path of paths) {
    const [outputPath, desiredFile] = [`${name}/${path}`, desired.get(path)];
    const exclusionReason = !desiredFile && getNameExclusionReason(path);
    if (exclusionReason) {
      warnings.push(`${outputPath} is left out of the zip: ${exclusionReason}. Don't publish it with the directory.`);
      continue;
    }
    const current = readFile(workingTree, outputPath);
    const change =
      path === premergedPath
        ? planWrite(outputPath, current, desiredFile)
        : mergePluginFile(outputPath, current, desiredFile, baseHashes.get(path), resolution);
    if (desiredFile || baseHashes.has(path)) files.push(change);
    record.set(
      path,
      change.action === 'conflict' ? baseHashes.get(path) : desiredFile && hashContent(desiredFile.content),
    );
    const result = isWrite(change) ? desiredFile : current;
    if (result) zipped.set(path, result);
    if (result && result.content !== desiredFile?.content)
      assertNoSecrets(join(workingTree.root, outputPath), result.content);
  }
  const zip = createZip(name, zipped);
  if (zip.length > MAX_FILE_MB * BYTES_PER_MB)
    throw new InputError(`the zip would be over the limit of ${MAX_FILE_MB} MB`);
  const recordText = `${JSON.stringify({ files: Object.fromEntries(record) }, null, 2)}\n`;
  return {
    files: [
      ...files,
      createFileChange(`${name}.zip`, workingTree.readBytes(`${name}.zip`), zip),
      createFileChange(getRecordPath(name), workingTree.readText(getRecordPath(name)), recordText),
    ],
    warnings,
    isChanged: baseHashes.size > 0 && files.some(isWrite),
  };
}
