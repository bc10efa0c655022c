// The only module that calls gray-matter, which would evaluate `---js` front matter as code.
import matter from 'gray-matter';
import { isRecord, type ParsedDocument } from './document.ts';
import { parseYaml } from './yaml.ts';

export interface ParsedFrontMatter extends ParsedDocument {
  readonly value: Record<string, unknown>;
  /** False if the text does not start with `---`. `value` is then empty, and `body` is the whole text. */
  readonly isPresent: boolean;
  readonly body: string;
}

/** Matches an opening delimiter without a language tag such as `js`. */
export const OPENING_DELIMITER_PATTERN = /^---[ \t]*\r?\n/;

function rejectSource(): never {
  throw new Error('front matter must be YAML');
}

/**
 * Splits `text` and parses its front matter with `parseSource`. Returns undefined if there is no front matter, and an
 * undefined `parsed` if it is blank. The source starts on the line of `---`, so its line numbers equal the file's.
 */
export function extractFrontMatter<Parsed>(
  text: string,
  parseSource: (source: string) => Parsed,
): { parsed: Parsed | undefined; body: string } | undefined {
  if (!OPENING_DELIMITER_PATTERN.test(text)) return undefined;
  const parseBlock = (source: string): object => ({ parsed: parseSource(source.replace(/\r$/, '')) });
  const { data, content } = matter(text, { engines: { yaml: parseBlock, javascript: rejectSource } });
  return { parsed: data.parsed, body: content };
}

/** Parses front matter as strict YAML. Throws an `InputError` with the line in `file` if it is invalid. */
export function parseFrontMatter(text: string, file: string): ParsedFrontMatter {
  const frontMatter = extractFrontMatter(text, (source) => parseYaml(source, file));
  const document = frontMatter?.parsed;
  return {
    value: isRecord(document?.value) ? document.value : {},
    getLine: document?.getLine ?? (() => 1),
    isPresent: frontMatter !== undefined,
    body: frontMatter?.body ?? text,
  };
}

/** Returns `fields`, serialised by `stringifyYaml`, between `---` delimiters and followed by a blank line. */
export function formatFrontMatter(fields: object, stringifyYaml: (fields: object) => string): string {
  return matter.stringify('', fields, { engines: { yaml: { parse: rejectSource, stringify: stringifyYaml } } });
}
