// A journal stores a digest in place of each sensitive value. Reading it looks the digest up in the current files, so a
// value that the user has deleted from those exists nowhere.
import { createHash } from 'node:crypto';
import { visit } from 'jsonc-parser';
import { findSecrets, type SecretRange } from '../secrets/secrets.ts';
import type { Content } from './plan.ts';

/** The prefix of a placeholder. It needs no quoting in JSON, YAML or a shell. */
export const PLACEHOLDER_PREFIX = 'PLUMBLINE_REDACTED_';
const PLACEHOLDER_PATTERN = new RegExp(`${PLACEHOLDER_PREFIX}[0-9a-f]{16}`, 'g');
/** Any string in these files may be a credential that `findSecrets` does not recognise. */
const SETTINGS_PATH_PATTERN = /(?:^|\/)(?:settings(?:\.local)?|\.mcp)\.json$/;

/** Sensitive values by placeholder. */
export type ValueMap = ReadonlyMap<string, string>;

export interface ContentPair {
  readonly before?: Content;
  readonly after?: Content;
}

/** Decodes binary `content` as Latin-1, which maps each byte to one character and so round-trips losslessly. */
function toText(content: Content | undefined): string {
  return typeof content === 'string' ? content : Buffer.from(content ?? []).toString('latin1');
}

function transformText(content: Content | undefined, transform: (text: string) => string): Content | undefined {
  if (content === undefined) return undefined;
  const text = transform(toText(content));
  return typeof content === 'string' ? text : Buffer.from(text, 'latin1');
}

function createPlaceholder(value: string): string {
  return PLACEHOLDER_PREFIX + createHash('sha256').update(value).digest('hex').slice(0, 16);
}

/**
 * Returns the ranges of the string values in a settings file, grouped by value and key path, ignoring array indexes.
 */
function groupStringValues(path: string, text: string): Map<string, SecretRange[]> {
  const groups = new Map<string, SecretRange[]>();
  if (!SETTINGS_PATH_PATTERN.test(path)) return groups;
  visit(text, {
    onLiteralValue(value, offset, length, _line, _column, getKeyPath) {
      if (typeof value !== 'string' || value === '') return;
      const key = JSON.stringify([value, getKeyPath().filter((segment) => typeof segment === 'string')]);
      const ranges = groups.get(key) ?? [];
      ranges.push({ start: offset + 1, end: offset + length - 1 });
      groups.set(key, ranges);
    },
  });
  return groups;
}

function replaceRanges(text: string, ranges: readonly SecretRange[]): string {
  let result = '';
  let offset = 0;
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < offset) continue;
    result += text.slice(offset, start) + createPlaceholder(text.slice(start, end));
    offset = end;
  }
  return result + text.slice(offset);
}

/** Replaces each secret with a placeholder. In a settings file, also replaces each unchanged string value. */
export function redactChange(path: string, { before, after }: ContentPair): ContentPair {
  const beforeGroups = groupStringValues(path, toText(before));
  const afterGroups = groupStringValues(path, toText(after));
  const redactContent = (content: Content | undefined, groups: typeof beforeGroups): Content | undefined => {
    const unchangedRanges = [...groups].flatMap(([key, ranges]) =>
      beforeGroups.get(key)?.length === afterGroups.get(key)?.length ? ranges : [],
    );
    return transformText(content, (text) => replaceRanges(text, [...unchangedRanges, ...findSecrets(text)]));
  };
  return { before: redactContent(before, beforeGroups), after: redactContent(after, afterGroups) };
}

/** Returns every value in `content` that `redactChange` may have replaced. */
export function collectValues(path: string, content: Content | undefined): ValueMap {
  const text = toText(content);
  const ranges = [...[...groupStringValues(path, text).values()].flat(), ...findSecrets(text)];
  return new Map(
    ranges.map(({ start, end }) => text.slice(start, end)).map((value) => [createPlaceholder(value), value]),
  );
}

export function listPlaceholders(content: Content | undefined): string[] {
  return toText(content).match(PLACEHOLDER_PATTERN) ?? [];
}

/** Replaces each placeholder in `content` with its value. A placeholder that `values` lacks is left unchanged. */
export function restoreValues(content: Content | undefined, values: ValueMap): Content | undefined {
  return transformText(content, (text) =>
    text.replace(PLACEHOLDER_PATTERN, (placeholder) => values.get(placeholder) ?? placeholder),
  );
}
