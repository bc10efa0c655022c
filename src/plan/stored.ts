import coerceVersion from 'semver/functions/coerce.js';
import isGreaterVersion from 'semver/functions/gt.js';
import * as v from 'valibot';
import { version } from '../../package.json';
import { InputError } from '../base/input-error.ts';
import { getValueAt } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import type { Content } from './plan.ts';
import { stripBom } from './text.ts';

/** The format version of locks and journals. Increment it when an older release could misread them. */
export const FORMAT_VERSION = 1;

/** A normalized path relative to the project root. */
export const relativePathSchema = v.pipe(
  v.string(),
  v.check(
    (path) => path.split('/').every((part) => !['', '.', '..'].includes(part)),
    ({ received }) => `${received} is not a normalized path inside the project`,
  ),
);

/** A file mode, masked to the permission bits so that a journal cannot create a set-user-id file. */
export const storedModeSchema = v.pipe(
  v.number(),
  v.transform((mode) => mode & 0o777),
);

/** File content: text is stored as a string, and binary content as Base64. */
export const storedContentSchema = v.union([
  v.string(),
  v.pipe(
    v.object({ base64: v.string() }),
    v.transform(({ base64 }): Content => Buffer.from(base64, 'base64')),
  ),
]);

export function toStoredContent(content: Content | undefined): v.InferInput<typeof storedContentSchema> | undefined {
  return content instanceof Uint8Array ? { base64: Buffer.from(content).toString('base64') } : content;
}

function isNewerRelease(release: string): boolean {
  const parsedVersion = coerceVersion(release, { includePrerelease: true });
  return parsedVersion !== null && isGreaterVersion(parsedVersion, version);
}

/** Parses and validates a lock or journal, which is untrusted input. `fix` is appended to a validation error. */
export function parseStoredFile<Schema extends v.GenericSchema>(
  schema: Schema,
  text: string,
  file: string,
  fix: string,
): v.InferOutput<Schema> {
  const conflict = /^<{7} /m.exec(text);
  if (conflict) {
    const line = text.slice(0, conflict.index).split('\n').length;
    throw new InputError('contains a merge conflict. Take either side of it, and run again.', { file, line });
  }
  const { value, getLine } = parseJson(stripBom(text), file);
  const [format, release] = [getValueAt(value, ['format']), getValueAt(value, ['version'])];
  const isNewerFormat = typeof format === 'number' && format > FORMAT_VERSION;
  if (isNewerFormat || (typeof release === 'string' && isNewerRelease(release))) {
    const location = { file, line: getLine([isNewerFormat ? 'format' : 'version']) };
    throw new InputError(
      `written by a newer release of Plumbline than this ${version}. Upgrade and run again.`,
      location,
    );
  }
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const keyPath = issue.path?.map(({ key }) => key as string | number) ?? [];
  const subject = keyPath.length > 0 ? `value at "${keyPath.join('.')}"` : 'top-level value';
  throw new InputError(`invalid ${subject}: ${issue.message}. ${fix}`, { file, line: getLine(keyPath) });
}
