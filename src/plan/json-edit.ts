import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { isRecord } from '../base/is-record.ts';
import { getStringAt, type KeyPath } from '../formats/document.ts';
import { parseJsonTree } from '../formats/json.ts';
import { getEndOffset, getMemberIndent, readSpacing, updateSpacing } from './json-spacing.ts';
import { matchLines } from './line-match.ts';
import { splitText, stripBom } from './text.ts';

/** The whitespace inside empty objects and arrays, keyed by `toPathKey`. */
export type Blanks = Readonly<Record<string, string>>;

const MULTILINE_STRING_ARRAY_PATTERN = /\[(\n\s*".*",?)+\n\s*\]/g;
const FIRST_INDENT_PATTERN = /\n([ \t]+)"/;

interface PrintContext {
  readonly text: string;
  readonly eol: string;
  readonly indentUnit: string;
  readonly blanks: Blanks;
  readonly shortLists: boolean;
}

export interface Layout {
  readonly blanks?: Blanks;
  /** If true, new arrays of strings are printed on one line, as Prettier and Biome format them. */
  readonly shortLists?: boolean;
}

/** A member of an object or array in the new text. `index` is its index in the old text, if it existed. */
interface Member {
  readonly index?: number;
  readonly key?: string;
  readonly value: unknown;
}

export function toPathKey(path: KeyPath): string {
  return path.join('.');
}

const getPropertyKey = (property: Node): string => property.children?.[0]?.value;
const getValueNode = (child: Node): Node => (child.type === 'property' && child.children?.[1]) || child;

function toPlainValue(node: Node): unknown {
  if (node.type === 'array') return node.children?.map(toPlainValue);
  if (node.type !== 'object') return node.value;
  return Object.fromEntries(
    node.children?.map((child) => [getPropertyKey(child), toPlainValue(getValueNode(child))]) ?? [],
  );
}

function matchObjectMembers(children: readonly Node[], value: Record<string, unknown>): Member[] {
  const lastIndex = new Map(children.map((child, index) => [getPropertyKey(child), index]));
  const retainedMembers = children.flatMap((child, index) => {
    if (!Object.hasOwn(value, getPropertyKey(child))) return [];
    // If a key is duplicated, only its last occurrence is updated.
    return [
      {
        index,
        value:
          lastIndex.get(getPropertyKey(child)) === index
            ? value[getPropertyKey(child)]
            : toPlainValue(getValueNode(child)),
      },
    ];
  });
  return [
    ...retainedMembers,
    ...Object.keys(value)
      .filter((key) => !lastIndex.has(key))
      .map((key) => ({ key, value: value[key] })),
  ];
}

function matchArrayMembers(children: readonly Node[], items: unknown[]): Member[] {
  const toLine = (item: unknown): string => JSON.stringify(item);
  const matches = matchLines(children.map(toPlainValue).map(toLine), items.map(toLine));
  const members = matches.flatMap(([index, position], ordinal) => {
    const [lastIndex, previousPosition] = matches[ordinal - 1] ?? [-1, -1];
    // An item at the index of a removed item is treated as an edit of that item, and reuses its formatting.
    const changed = items
      .slice(previousPosition + 1, position)
      .map((value, step) => ({ index: lastIndex + 1 + step < index ? lastIndex + 1 + step : undefined, value }));
    return [...changed, { index, value: items[position] }];
  });
  return members.slice(0, items.length);
}

function getBlankAt(path: KeyPath, { blanks, eol }: PrintContext): string {
  return getStringAt(blanks, [toPathKey(path)])?.replaceAll('\n', eol) ?? '';
}

function printNewValue(
  value: unknown,
  { eol, indentUnit, shortLists }: PrintContext,
  indent: string | undefined,
): string {
  if (indent === undefined) return JSON.stringify(value);
  const json = JSON.stringify(value, null, indentUnit);
  const collapseArray = (list: string): string => list.replace(/,\n\s*/g, ', ').replace(/\n\s*/g, '');
  return (shortLists ? json.replace(MULTILINE_STRING_ARRAY_PATTERN, collapseArray) : json).replaceAll(
    '\n',
    eol + indent,
  );
}

/** Returns the text between the brackets of `node`. */
function printMembers(
  node: Node,
  members: Member[],
  context: PrintContext,
  path: KeyPath,
  indent: string | undefined,
): string {
  const { text, eol, indentUnit } = context;
  const oldSpacing = readSpacing(node, text);
  const becomesMultiline = oldSpacing.before.length === 0 && indent !== undefined;
  const memberIndent = becomesMultiline ? indent + indentUnit : getMemberIndent(oldSpacing);
  const { before, after, trailingComma, tail } = updateSpacing(
    becomesMultiline && !oldSpacing.tail.trim() ? { ...oldSpacing, tail: eol + indent } : oldSpacing,
    members.map(({ index }) => index),
    eol,
    memberIndent,
  );
  if (members.length === 0) return tail.trim() ? tail : getBlankAt(path, context);

  const serializeMember = ({ index, key, value }: Member, position: number): string => {
    const child = node.children?.[index ?? -1];
    if (!child)
      return (key === undefined ? '' : `${JSON.stringify(key)}: `) + printNewValue(value, context, memberIndent);
    const valueNode = getValueNode(child);
    const step = child.type === 'property' ? getPropertyKey(child) : position;
    return (
      text.slice(child.offset, valueNode.offset) + printNode(valueNode, value, context, [...path, step], memberIndent)
    );
  };
  return (
    members.map((member, ordinal) => before[ordinal] + serializeMember(member, ordinal) + after[ordinal]).join(',') +
    trailingComma +
    tail
  );
}

/**
 * Prints `value` in place of `node`. `indent` is that of the node's first line, or undefined in a single-line
 * container.
 */
function printNode(
  node: Node,
  value: unknown,
  context: PrintContext,
  path: KeyPath,
  indent: string | undefined,
): string {
  if (isDeepStrictEqual(toPlainValue(node), value)) return context.text.slice(node.offset, getEndOffset(node));
  const children = node.children ?? [];
  const printChildren = (members: Member[]): string => printMembers(node, members, context, path, indent);
  if (node.type === 'object' && isRecord(value)) return `{${printChildren(matchObjectMembers(children, value))}}`;
  if (node.type === 'array' && Array.isArray(value)) return `[${printChildren(matchArrayMembers(children, value))}]`;
  return printNewValue(value, context, indent);
}

/**
 * Returns `text` with the minimal edits that make it parse to `value`. Preserves key order, formatting, comments, the
 * BOM and line endings.
 */
export function editJson(text: string, value: unknown, { blanks = {}, shortLists = false }: Layout = {}): string {
  const { bom, eol } = splitText(text);
  const body = stripBom(text);
  const parseTree = (json: string): Node => parseJsonTree(json, 'edited JSON', { comments: true });
  const tree = parseTree(body);
  const context = { text: body, eol, indentUnit: FIRST_INDENT_PATTERN.exec(body)?.[1] ?? '  ', blanks, shortLists };
  const edited = body.slice(0, tree.offset) + printNode(tree, value, context, [], '') + body.slice(getEndOffset(tree));
  if (!isDeepStrictEqual(toPlainValue(parseTree(edited)), value))
    throw new Error('The edited JSON text does not parse to the expected value.');
  return bom + edited;
}

/** Parses `text` into plain objects, and collects the whitespace inside its empty objects and arrays. */
export function parseForEditing(text: string, file: string, comments: boolean): { value: unknown; blanks: Blanks } {
  const body = stripBom(text);
  const tree = parseJsonTree(body, file, { comments });
  const blanks: Record<string, string> = {};
  const collectBlanks = (node: Node, path: KeyPath): void => {
    const inside = node.children?.length === 0 ? body.slice(node.offset + 1, getEndOffset(node) - 1) : '';
    if (inside && !inside.trim()) blanks[toPathKey(path)] = inside.replaceAll('\r\n', '\n');
    if (node.type === 'object')
      for (const child of node.children ?? []) collectBlanks(getValueNode(child), [...path, getPropertyKey(child)]);
  };
  collectBlanks(tree, []);
  return { value: toPlainValue(tree), blanks };
}
