import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  parseDocument,
  visit,
  type Document as YamlTree,
} from 'yaml';
import { InputError } from '../base/input-error.ts';
import { getPositionAt, type ParsedDocument } from './document.ts';

/** Limits alias expansion, which can otherwise grow exponentially. Real CI files use far fewer aliases. */
export const MAX_YAML_ALIASES = 1000;

export interface YamlDocument extends ParsedDocument {
  /** The editable tree, with comments. */
  readonly tree: YamlTree;
}

/** Finds the pair for `key` in a map, including pairs merged in with `<<`. */
function findPair(tree: YamlTree, node: unknown, key: string): Pair | undefined {
  const map = isAlias(node) ? node.resolve(tree) : node;
  if (!isMap(map)) return undefined;
  const getKey = (pair: Pair): unknown => (isScalar(pair.key) ? pair.key.value : undefined);
  // The parser represents the merge key as a symbol.
  const isMerge = (pair: Pair): boolean => typeof getKey(pair) === 'symbol';
  const directPair = map.items.find((pair) => !isMerge(pair) && `${getKey(pair)}` === key);
  if (directPair) return directPair;
  const merged = map.items.filter(isMerge).flatMap(({ value }) => (isSeq(value) ? value.items : [value]));
  return merged.map((source) => findPair(tree, source, key)).find(Boolean);
}

function locateUnresolvedAlias(tree: YamlTree, text: string): { line: number; column: number } | undefined {
  const anchors = new Set<string | undefined>();
  let offset: number | undefined;
  visit(tree, {
    Node(_, node) {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) offset ??= node.range?.[0];
    },
  });
  return offset === undefined ? undefined : getPositionAt(text, offset);
}

export function parseYaml(text: string, file: string): YamlDocument {
  const tree = parseDocument(text, { merge: true, prettyErrors: false, logLevel: 'error' });
  const [error] = tree.errors;
  if (error) throw new InputError(`not valid YAML: ${error.message}`, { file, ...getPositionAt(text, error.pos[0]) });
  let value: unknown;
  try {
    value = tree.toJS({ maxAliasCount: MAX_YAML_ALIASES });
  } catch (cause) {
    throw new InputError(`not usable YAML: ${(cause as Error).message}`, {
      file,
      ...locateUnresolvedAlias(tree, text),
    });
  }
  return {
    value,
    tree,
    getLine(path) {
      let node: unknown = tree.contents;
      let offset = 0;
      for (const key of path) {
        const parent = isAlias(node) ? node.resolve(tree) : node;
        const pair = findPair(tree, parent, `${key}`);
        node = isSeq(parent) ? parent.items[Number(key)] : pair?.value;
        const start = pair?.key ?? node;
        if (!isNode(start)) break;
        offset = start.range?.[0] ?? offset;
      }
      return getPositionAt(text, offset).line;
    },
  };
}
