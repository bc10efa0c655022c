// Shared valibot schemas, and validation messages that name the key path but never the value, which may be a secret.
import * as v from 'valibot';
import { isRecord } from '../../base/is-record.ts';
import type { KeyPath } from '../../formats/document.ts';

export interface ValidationError {
  readonly path: KeyPath;
  readonly message: string;
}

export type SchemaEntries = Readonly<Record<string, v.GenericSchema>>;

/** The phrase after "must be", by issue type. A schema's own message takes precedence, and is also such a phrase. */
const EXPECTATIONS: ReadonlyMap<string, string> = new Map([
  ['string', 'a string'],
  ['boolean', 'true or false'],
  ['number', 'a number'],
  ['array', 'a list'],
]);

/** Rejects arrays, which valibot's `object` and `record` accept. */
export const ANY_OBJECT = v.custom<Record<string, unknown>>(isRecord, 'an object');
export const ANY_LIST = v.array(v.unknown());
export const STRING_LIST = v.array(v.string());

export function createEnumSchema(values: readonly string[]): v.GenericSchema {
  return v.picklist(values, `one of ${values.join(', ')}`);
}

/** Returns a schema for a number that satisfies `predicate`. `expectation` describes such a number. */
export function createNumberSchema(expectation: string, predicate: (value: number) => boolean): v.GenericSchema {
  return v.pipe(v.number(expectation), v.check(predicate, expectation));
}

export function createRecordSchema(valueSchema: v.GenericSchema): v.GenericSchema {
  return v.pipe(ANY_OBJECT, v.record(v.string(), valueSchema));
}

/** Returns a schema for an object with the `required` and `optional` entries. Other keys are allowed. */
export function createObjectSchema({
  required = {},
  optional = {},
}: {
  required?: SchemaEntries;
  optional?: SchemaEntries;
}): v.GenericSchema {
  // With an explicit undefined, a missing key is reported by its own schema, whose message names the expected type.
  const undefinedEntries = Object.fromEntries(Object.keys(required).map((key) => [key, undefined]));
  return v.pipe(
    ANY_OBJECT,
    v.transform((input) => ({ ...undefinedEntries, ...input })),
    v.object({ ...required, ...v.partial(v.object(optional)).entries }),
  );
}

/** Formats `path` as in `hooks.Stop[0].matcher`. */
export function formatKeyPath(path: KeyPath): string {
  const segments = path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${key}`));
  return segments.join('') || 'the file';
}

export function createValidationError(path: KeyPath, reason: string): ValidationError {
  return { path, message: `${formatKeyPath(path)} ${reason}` };
}

function toValidationErrors(issue: v.BaseIssue<unknown>, parentPath: KeyPath): ValidationError[] {
  const path = [...parentPath, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  // A union has the issues of all its options. Those with a path come from the option whose outer type matched.
  const nestedIssues = issue.issues?.filter((optionIssue) => optionIssue.path) ?? [];
  if (nestedIssues.length > 0) return nestedIssues.flatMap((nestedIssue) => toValidationErrors(nestedIssue, path));
  const expectation = (issue.issues ?? [issue]).map(({ message }) => message).join(', or ');
  return [createValidationError(path, `${issue.input === undefined ? 'is missing, and ' : ''}must be ${expectation}`)];
}

/** Validates `value`, which is at `path` in its file, against `schema`. */
export function validateSchema(value: unknown, schema: v.GenericSchema, path: KeyPath = []): ValidationError[] {
  // valibot's default messages quote the received value, so `message` replaces all of them.
  const { issues = [] } = v.safeParse(schema, value, { message: ({ type }) => EXPECTATIONS.get(type) ?? 'valid' });
  return issues.flatMap((issue) => toValidationErrors(issue, path));
}
