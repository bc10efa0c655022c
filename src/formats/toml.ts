import { parse, TomlError } from 'smol-toml';
import { InputError } from '../base/input-error.ts';
import type { KeyPath, ParsedDocument } from './document.ts';

function splitDottedKey(dotted: string): string[] {
  return (dotted.match(/"[^"]*"|'[^']*'|[\w-]+/g) ?? []).map((key) => key.replace(/^["']|["']$/g, ''));
}

/**
 * Returns the line of the header or key that shares the longest prefix with `path`. The parser records no positions.
 */
function findKeyLine(text: string, path: KeyPath): number {
  const targetKeys = path.filter((key) => typeof key === 'string');
  let table: string[] = [];
  let best = { depth: 0, line: 1 };
  text.split('\n').forEach((line, index) => {
    const [, header, key] = /^\s*(?:\[+([^\]=,]+)\]+\s*(?:#.*)?$|([^=#[]+)=)/.exec(line.trimEnd()) ?? [];
    if (header) table = splitDottedKey(header);
    else if (!key) return;
    const keys = key ? [...table, ...splitDottedKey(key)] : table;
    const depth = Math.min(keys.length, targetKeys.length);
    if (depth > best.depth && keys.every((name, keyIndex) => keyIndex >= depth || name === targetKeys[keyIndex])) {
      best = { depth, line: index + 1 };
    }
  });
  return best.line;
}

export function parseToml(text: string, file: string): ParsedDocument {
  try {
    return { value: parse(text, { integersAsBigInt: 'asNeeded' }), getLine: (path) => findKeyLine(text, path) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new InputError(`not valid TOML: ${reason}`, { file, line: error.line, column: error.column });
  }
}
