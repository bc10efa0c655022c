// The one reader for the front matter of agents, skills, commands and rules. It accepts what Claude Code accepts.
import { type Document, isMap, isScalar, LineCounter, parseDocument, Scalar, visit } from 'yaml';
import { memoize } from '../../base/memoize.ts';
import { getPositionAt, isRecord } from '../../formats/document.ts';
import { extractFrontMatter, OPENING_DELIMITER_PATTERN } from '../../formats/front-matter.ts';
import { MAX_YAML_ALIASES } from '../../formats/yaml.ts';

interface FieldSyntax {
  /** The 1-based line of the key. */
  readonly line: number;
  /** True if ` #text` follows an unquoted value, so that YAML drops text that was probably part of the value. */
  readonly isTruncatedByComment: boolean;
}

interface ParsedFields {
  /** Empty if the front matter is absent or invalid. */
  readonly fields: Readonly<Record<string, unknown>>;
  readonly fieldSyntax: ReadonlyMap<string, FieldSyntax>;
  readonly syntaxError?: { readonly line: number; readonly reason: string };
}

export interface FrontMatter extends ParsedFields {
  readonly isPresent: boolean;
  /** The text between the two `---` delimiters, which starts on line 2 of the file. */
  readonly source: string;
  readonly body: string;
  /** The 1-based line on which `body` starts. */
  readonly bodyLine: number;
}

const DELIMITER = '---';
const MAX_WHITESPACE_RUN_LENGTH = 200;
const NO_FIELDS: ParsedFields = { fields: {}, fieldSyntax: new Map() };

const TOP_LEVEL_FIELD_PATTERN = /^([A-Za-z_-]+):\s+(\S.*)$/;
const QUOTED_VALUE_PATTERN = /^".*"$|^'.*'$/;
const YAML_INDICATOR_PATTERN = /[{}[\]*&#!|>%@`]|: /;
const FLOW_SEQUENCE_PATTERN = /^\[.*\]$/;
const BLOCK_SCALAR_PATTERN = /^[\w-]+: +[|>]/m;
const UNSPACED_COMMENT_PATTERN = /^.*? #\S/;
const TRUTHY_VALUE_PATTERN = /^(true|yes|on|1)$/i;

/** Returns the syntax of the first occurrence of each top-level key. */
function getFieldSyntax(document: Document.Parsed, source: string, lineCounter: LineCounter): Map<string, FieldSyntax> {
  const fieldSyntax = new Map<string, FieldSyntax>();
  for (const { key, value } of isMap(document.contents) ? document.contents.items : []) {
    if (!isScalar(key) || fieldSyntax.has(`${key.value}`)) continue;
    const isUnquoted = isScalar(value) && value.type === Scalar.PLAIN && value.source !== '';
    const trailingText = isUnquoted ? source.slice(value.range[1], value.range[2]) : '';
    fieldSyntax.set(`${key.value}`, {
      line: lineCounter.linePos(key.range[0]).line,
      isTruncatedByComment: UNSPACED_COMMENT_PATTERN.test(trailingText),
    });
  }
  return fieldSyntax;
}

function findFirstAliasOffset(document: Document): number {
  let offset = 0;
  visit(document, {
    Alias(_, alias) {
      offset = alias.range?.[0] ?? 0;
      return visit.BREAK;
    },
  });
  return offset;
}

/** Parses `source` as YAML in which a duplicate key overrides the earlier one. */
function parseYamlFields(source: string): ParsedFields {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { uniqueKeys: false, prettyErrors: false, logLevel: 'error', lineCounter });
  const createFailure = (offset: number, reason: string): ParsedFields => ({
    ...NO_FIELDS,
    syntaxError: { line: getPositionAt(source, offset).line, reason },
  });
  const [syntaxError] = document.errors;
  if (syntaxError) return createFailure(syntaxError.pos[0], syntaxError.message);
  try {
    const value: unknown = document.toJS({ maxAliasCount: MAX_YAML_ALIASES });
    return { fields: isRecord(value) ? value : {}, fieldSyntax: getFieldSyntax(document, source, lineCounter) };
  } catch (error) {
    // An unquoted glob such as `**/*.ts` parses as an alias, and fails only when `toJS` resolves it.
    return createFailure(findFirstAliasOffset(document), (error as Error).message);
  }
}

/** Applies Claude Code's fallback to `line`: quotes a top-level value with YAML indicators, or expands leading tabs. */
function repairLine(line: string): string {
  const [, key, value] = TOP_LEVEL_FIELD_PATTERN.exec(line) ?? [];
  const needsQuotes = value && !QUOTED_VALUE_PATTERN.test(value) && YAML_INDICATOR_PATTERN.test(value);
  if (!needsQuotes) return line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length));
  const isValidList = FLOW_SEQUENCE_PATTERN.test(value) && !parseYamlFields(line).syntaxError;
  return isValidList ? line : `${key}: ${JSON.stringify(value)}`;
}

/** Parses `source` as YAML and, like Claude Code, retries with repaired lines after a syntax error. */
const parseFieldsLeniently = memoize((source: string): ParsedFields => {
  const original = parseYamlFields(source);
  if (!original.syntaxError) return original;
  const repaired = parseYamlFields(source.split(/\r?\n/).map(repairLine).join('\n'));
  // `repairLine` also quotes the `|` of a block scalar, so the second error would point at a valid line.
  return repaired.syntaxError && BLOCK_SCALAR_PATTERN.test(source) ? original : repaired;
});

/** Shortens very long runs of blank lines, on which gray-matter takes quadratic time. Later field lines then shift. */
function limitWhitespaceRuns(source: string): string {
  return source.replace(/\s+/g, (run) =>
    run.length > MAX_WHITESPACE_RUN_LENGTH ? run.replace(/\n\s*\n/, '\n\n') : run,
  );
}

/** Reads the front matter of `fileText`. Invalid YAML sets `syntaxError`; unclosed front matter counts as absent. */
export function readFrontMatter(fileText: string): FrontMatter {
  const text = fileText.replace(/^\uFEFF/, '');
  const startOffset = OPENING_DELIMITER_PATTERN.exec(text)?.[0].length;
  const endOffset = startOffset === undefined ? -1 : text.indexOf(DELIMITER, startOffset);
  if (endOffset < 0) return { ...NO_FIELDS, isPresent: false, source: '', body: fileText, bodyLine: 1 };
  const source = text.slice(startOffset, endOffset);
  // Claude Code ends front matter at the next `---` even within a line, whereas gray-matter needs it at a line start.
  const normalizedText = [DELIMITER, limitWhitespaceRuns(source), DELIMITER].join('\n');
  const frontMatter = extractFrontMatter(normalizedText, parseFieldsLeniently);
  return {
    ...(frontMatter?.parsed ?? NO_FIELDS),
    isPresent: true,
    source,
    body: text.slice(endOffset + DELIMITER.length),
    bodyLine: getPositionAt(text, endOffset).line,
  };
}

/** Returns the line of the top-level field `key`, or 1 if it is absent. */
export function getFieldLine({ fieldSyntax }: FrontMatter, key: string): number {
  return fieldSyntax.get(key)?.line ?? 1;
}

/** Returns whether Claude Code reads `value` as true in a skill's boolean field. */
export function isTruthyField(value: unknown): boolean {
  return typeof value !== 'object' && TRUTHY_VALUE_PATTERN.test(`${value}`);
}
