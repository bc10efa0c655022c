import { InputError } from '../base/input-error.ts';
import { isRecord } from '../base/is-record.ts';
import { LOCAL_SETTINGS_PATH, SETTINGS_PATH } from '../base/project-paths.ts';
import { getValueAt } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { editJson, parseForEditing, toPathKey } from './json-edit.ts';
import type { RecordOf } from './lock.ts';
import { copyTextStyle, stripBom } from './text.ts';

type Path = readonly string[];
type ContainerMetadata = Omit<RecordOf<'entries'>, 'kind' | 'entries'>;

/**
 * A mutable view of a user's JSON file. It records the objects and arrays that it creates, so they can be removed
 * later. Its accessors throw an `InputError` if a value along `path` has the wrong type.
 */
export interface JsonDraft {
  getValue(path: Path): unknown;
  findList(path: Path): unknown[] | undefined;
  /** Returns the object at `path`, creating it if it is missing. */
  ensureObject(path: Path): Record<string, unknown>;
  ensureList(path: Path): unknown[];
  serializeDraft(): { text: string | undefined; metadata: ContainerMetadata };
}

const EMPTY_OBJECT_PATTERN = /^\s*\{\s*\}\s*$/;

function isClaudeSettings(file: string): boolean {
  return file === SETTINGS_PATH || file === LOCAL_SETTINGS_PATH;
}

export function isEmptyContainer(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

export function openJsonDraft(
  file: string,
  current: string | undefined,
  previous: ContainerMetadata | undefined,
): JsonDraft {
  const isBlank = !current?.trim();
  const text = current?.trim() ? current : copyTextStyle(current ?? '', '{}\n');
  // Claude Code ignores a settings file that has a comment. Other tools allow comments.
  const { value: root, blanks: currentBlanks } = parseForEditing(text, file, !isClaudeSettings(file));
  const containers = new Set(previous?.containers);
  const blanks = { ...previous?.blanks };

  function getTypedValue(path: Path, hasExpectedType: (value: unknown) => boolean, typeName: string): unknown {
    const value = path.length === 0 ? root : getValue(path);
    if (value === undefined || hasExpectedType(value)) return value;
    const line = parseJson(stripBom(text), file, { comments: true }).getLine(path);
    throw new InputError(`${path.length === 0 ? 'the file' : `"${toPathKey(path)}"`} must be ${typeName}`, {
      file,
      line,
    });
  }
  const getValue = (path: Path): unknown =>
    getValueAt(getTypedValue(path.slice(0, -1), isRecord, 'an object'), path.slice(-1));
  const findList = (path: Path): unknown[] | undefined => getTypedValue(path, Array.isArray, 'a list') as unknown[];

  /** Returns `existing`, or inserts `empty` at `path`. Records what is needed to restore the original state. */
  function ensureContainer<Container>(path: Path, existing: unknown, empty: Container): Container {
    const key = toPathKey(path);
    if (Object.hasOwn(currentBlanks, key)) blanks[key] = currentBlanks[key] as string;
    if (existing !== undefined) return existing as Container;
    ensureObject(path.slice(0, -1))[`${path.at(-1)}`] = empty;
    containers.add(key);
    return empty;
  }
  const ensureObject = (path: Path): Record<string, unknown> =>
    ensureContainer(path, getTypedValue(path, isRecord, 'an object'), {});

  function pruneEmptyContainers(parent: unknown, path: Path): void {
    if (!isRecord(parent)) return;
    for (const [name, child] of Object.entries(parent)) {
      pruneEmptyContainers(child, [...path, name]);
      if (isEmptyContainer(child) && containers.delete(toPathKey([...path, name]))) delete parent[name];
    }
  }

  function serializeDraft(): ReturnType<JsonDraft['serializeDraft']> {
    pruneEmptyContainers(root, []);
    const origin = previous ?? { created: current === undefined || undefined, empty: isBlank ? current : undefined };
    const metadata = {
      created: origin.created,
      containers: containers.size > 0 ? [...containers].sort() : undefined,
      blanks: isEmptyContainer(blanks) ? undefined : blanks,
      empty: origin.empty,
    };
    const isNewSettings = current === undefined && isClaudeSettings(file);
    const edited = isNewSettings
      ? `${JSON.stringify(root, null, 2)}\n`
      : editJson(text, root, { blanks, shortLists: !isClaudeSettings(file) });
    const isEmptyAgain = (origin.created || origin.empty !== undefined) && EMPTY_OBJECT_PATTERN.test(edited);
    return { text: isEmptyAgain ? origin.empty : edited, metadata };
  }

  return {
    getValue,
    findList,
    ensureObject,
    ensureList: (path) => ensureContainer(path, findList(path), []),
    serializeDraft,
  };
}
