import { parseXml as parse, XmlElement, XmlError } from '@rgrove/parse-xml';
import { InputError } from '../base/input-error.ts';
import { getPositionAt } from './document.ts';

interface XmlMatch {
  readonly text: string;
  readonly attributes: Readonly<Record<string, string>>;
  line(): number;
}

export interface XmlDocument {
  /** Returns every element named `name`, at any depth, in document order. */
  findAll(name: string): XmlMatch[];
}

function listDescendants(element: XmlElement): XmlElement[] {
  return [element, ...element.children.flatMap((child) => (child instanceof XmlElement ? listDescendants(child) : []))];
}

export function parseXml(text: string, file: string): XmlDocument {
  let elements: XmlElement[];
  try {
    const { root } = parse(text, { includeOffsets: true, ignoreUndefinedEntities: true });
    elements = root ? listDescendants(root) : [];
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const reason = error.message.replace(/ \(line [\s\S]*/, '');
    throw new InputError(`not valid XML: ${reason}`, { file, line: error.line, column: error.column });
  }
  return {
    findAll: (name) =>
      elements
        .filter((element) => element.name === name)
        .map(({ text: content, attributes, start }) => ({
          text: content.trim(),
          attributes,
          line: () => getPositionAt(text, start).line,
        })),
  };
}
