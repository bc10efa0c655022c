export interface Issue {
  readonly title: string;
  /** The whole entry, including the title. */
  readonly text: string;
}

interface Section {
  readonly title: string;
  readonly lines: string[];
  /** True if the section's heading, or a heading above it, matches `ARCHIVE_HEADING_PATTERN`. */
  readonly isArchive: boolean;
}

const FIELD_PATTERN = /^[\s>*_+-]*(what changed|ceiling|upgrade trigger|status)[*_]*:(.*)/i;
const CLOSED_STATUS_PATTERN = /^\W*(resolved|fixed|closed|done|completed?|removed|obsolete|won.?t ?fix)\b/i;
const ARCHIVE_HEADING_PATTERN = /^\W*(resolved|fixed|closed|done|completed|archived?)( (issues|items|tasks))?\W*$/i;
/** Captures the content of the checkbox, if there is one, and the text. */
const LIST_ITEM_PATTERN = /^(?:[-*+]|\d+[.)])\s+(?:\[(.)\]\s*)?(.*)/;
const HEADING_PATTERN = /^(#{1,6})\s+(.*)/;
const COMMENT_OR_FENCE_PATTERN = /^\s*(<!--|`{3,}(?!.*`)|~{3,})/;
const REGEXP_SYNTAX_PATTERN = /[\\^$.*+?()[\]{}|]/g;

/** Splits `log` at its headings. Skips HTML comments and code fences, which contain only examples. */
function splitSections(log: string): Section[] {
  const sections: Section[] = [{ title: '', lines: [], isArchive: false }];
  let closingDelimiter: string | undefined;
  let archiveLevel = Infinity;
  for (const line of log.split(/\r?\n/)) {
    const openingDelimiter = COMMENT_OR_FENCE_PATTERN.exec(line)?.[1];
    const [, hashes, title = ''] = HEADING_PATTERN.exec(line) ?? [];
    if (closingDelimiter) {
      if (line.includes(closingDelimiter)) closingDelimiter = undefined;
    } else if (openingDelimiter === '<!--') closingDelimiter = line.includes('-->') ? undefined : '-->';
    else if (openingDelimiter) closingDelimiter = openingDelimiter;
    else if (hashes) {
      if (hashes.length <= archiveLevel) archiveLevel = ARCHIVE_HEADING_PATTERN.test(title) ? hashes.length : Infinity;
      sections.push({ title: title.trim(), lines: [], isArchive: archiveLevel < Infinity });
    } else sections.at(-1)?.lines.push(line);
  }
  return sections;
}

/** Parses the list items in `lines` that are neither checked nor struck through, each with its indented lines. */
function parseOpenListItems(lines: readonly string[]): Issue[] {
  return lines
    .join('\n')
    .split(/\n(?=\S)/)
    .flatMap((text) => {
      const [, checkbox = ' ', title] = LIST_ITEM_PATTERN.exec(text) ?? [];
      return title && checkbox === ' ' && !title.startsWith('~~') ? [{ title, text }] : [];
    });
}

/** Parses the open issues of `log`. A section with a `FIELD_PATTERN` line is one issue; any other is a list of issues. */
export function parseOpenIssues(log: string): Issue[] {
  return splitSections(log).flatMap(({ title, lines, isArchive }) => {
    if (isArchive) return [];
    const fields = lines.map((line) => FIELD_PATTERN.exec(line)).filter((field) => field !== null);
    if (fields.length === 0 || !title) return parseOpenListItems(lines);
    const isClosed = fields.some(
      ([, name, value = '']) => name?.toLowerCase() === 'status' && CLOSED_STATUS_PATTERN.test(value),
    );
    return isClosed ? [] : [{ title, text: [title, ...lines].join('\n') }];
  });
}

/** Returns whether the issue names `path`, or its base name if that has an extension, and not as part of a longer path. */
export function mentionsFile({ text }: Issue, path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (!text.includes(name)) return false;
  return (name.includes('.') ? [path, name] : [path]).some((reference) => {
    const escapedReference = reference.replace(REGEXP_SYNTAX_PATTERN, '\\$&');
    return new RegExp(`(?<![\\w./-])(\\.?/)?${escapedReference}(?![\\w/-]|\\.\\w)`).test(text);
  });
}
