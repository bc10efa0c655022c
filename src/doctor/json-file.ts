import { InputError } from '../base/input-error.ts';
import type { ValidationError } from '../clients/claude/validation.ts';
import { getValueAt, type KeyPath } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import type { DoctorContext } from './context.ts';
import { createFinding, createTextRepair, type FindingLocation, type Findings, type Repair } from './finding.ts';
import type { Rule } from './rule.ts';

/** A value from parsed JSON or front matter, with the source locations of its parts. */
export interface LocatedValue {
  readonly file: string;
  readonly value: unknown;
  /** Returns the location of the part at `path`, which is relative to `value`. */
  getLocation(path: KeyPath): FindingLocation;
  /** The key path of `value` in a JSON file. Undefined for front matter, which `--fix` does not rewrite. */
  readonly keyPath?: KeyPath;
}

const STRING_OR_TRAILING_COMMA_PATTERN = /"(?:[^"\\\n]|\\.)*"|,(?=\s*[\]}])/g;
const COMMENT_KEY_PATTERN = /^[_$/#]/;

/** Wraps a `value` that has not been written to `file` yet. */
export function createUnsavedValue(file: string, value: unknown): LocatedValue {
  return { file, value, getLocation: () => ({ file, line: 1 }) };
}

export function selectValue(parent: LocatedValue, path: KeyPath): LocatedValue {
  return {
    file: parent.file,
    value: getValueAt(parent.value, path),
    getLocation: (childPath) => parent.getLocation([...path, ...childPath]),
    keyPath: parent.keyPath && [...parent.keyPath, ...path],
  };
}

/** Returns the items of `list`, or an empty array if its value is not an array. */
export function selectItems(list: LocatedValue): LocatedValue[] {
  return Array.isArray(list.value) ? list.value.map((_, index) => selectValue(list, [index])) : [];
}

/** Returns whether `key` starts with a character that conventionally marks a comment in JSON. */
export function isCommentKey(key: string): boolean {
  return COMMENT_KEY_PATTERN.test(key);
}

/** Returns a repair that replaces `target` with `value`, or undefined if `target` is not in a JSON file. */
export function createJsonRepair({ file, keyPath }: LocatedValue, value: unknown): Repair | undefined {
  return keyPath && { kind: 'json', file, keyPath, value };
}

/** Reports each of `errors`, whose paths are relative to `parent`, followed by the sentence `consequence`. */
export function* reportValidationErrors(
  rule: Rule,
  parent: LocatedValue,
  errors: readonly ValidationError[],
  consequence: string,
): Findings {
  for (const { path, message } of errors)
    yield createFinding(rule, parent.getLocation(path), `${message}. ${consequence}`);
}

function removeTrailingCommas(text: string): string {
  return text.replace(STRING_OR_TRAILING_COMMA_PATTERN, (match) => (match === ',' ? '' : match));
}

/**
 * Parses `file`. Reports a syntax error under `rule`, followed by the sentence `consequence`. Returns undefined if the
 * file is missing, blank or invalid.
 */
export function* readJsonFile(
  project: DoctorContext,
  file: string,
  rule: Rule,
  consequence: string,
): Findings<LocatedValue | undefined> {
  const text = project.readText(file);
  if (!text?.trim()) return undefined;
  try {
    const { value, getLine } = parseJson(text, file);
    return { file, value, keyPath: [], getLocation: (path) => ({ file, line: getLine(path) }) };
  } catch (error) {
    const { reason, location } =
      error instanceof InputError ? error : new InputError('not valid JSON: nested too deeply');
    const repair = reason.includes('trailing comma') ? createTextRepair(file, removeTrailingCommas) : undefined;
    const column = location?.column ? ` (column ${location.column})` : '';
    yield createFinding(
      rule,
      { file, line: location?.line ?? 1 },
      `This is ${reason}${column}. ${consequence}`,
      repair,
    );
    return undefined;
  }
}
