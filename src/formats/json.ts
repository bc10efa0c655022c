import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { InputError } from '../base/input-error.ts';
import { getPositionAt, type ParsedDocument } from './document.ts';

export interface JsonDialect {
  /** Allow comments and trailing commas, as in tsconfig.json. Claude Code's settings allow neither. */
  readonly comments?: boolean;
}

function describeParseError(error: ParseError, text: string): string {
  const name = printParseErrorCode(error.error);
  if (name === 'InvalidCommentToken') return 'comments are not allowed here';
  const afterComma = text.slice(0, error.offset).trimEnd().endsWith(',');
  if (afterComma && /[\]}]/.test(text.charAt(error.offset))) return 'a trailing comma comes before this bracket';
  return name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
}

/** Returns the syntax tree, with offsets. Throws an `InputError` with the position of the first syntax error. */
export function parseJsonTree(text: string, file: string, { comments = false }: JsonDialect = {}): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: !comments, allowTrailingComma: comments });
  const [error] = errors;
  if (error)
    throw new InputError(`not valid JSON: ${describeParseError(error, text)}`, {
      file,
      ...getPositionAt(text, error.offset),
    });
  if (!tree) throw new InputError('not valid JSON: the file is empty', { file, line: 1 });
  return tree;
}

export function parseJson(text: string, file: string, dialect: JsonDialect = {}): ParsedDocument {
  let tree: Node | undefined;
  const getTree = (): Node => (tree ??= parseJsonTree(text, file, dialect));
  let value: unknown;
  try {
    // Strict JSON needs no syntax tree until a caller asks for a line.
    value = JSON.parse(text);
  } catch {
    value = getNodeValue(getTree());
  }
  return {
    value,
    getLine(path) {
      for (let length = path.length; length > 0; length--) {
        const node = findNodeAtLocation(getTree(), path.slice(0, length));
        if (node) return getPositionAt(text, node.offset).line;
      }
      return 1;
    },
  };
}
