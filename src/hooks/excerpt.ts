const CONTROL_CHARACTER_PATTERN = /[^\t\n -~\xa0-\uffff]/g;
const TRAILING_HIGH_SURROGATE_PATTERN = /[\ud800-\udbff]$/;

/** Truncates `text` to `maxLength` characters, and removes control characters other than line feeds and tabs. */
export function truncateText(text: string, maxLength: number): string {
  const printable = text.replace(CONTROL_CHARACTER_PATTERN, '').trim();
  if (printable.length <= maxLength) return printable;
  return `${printable.slice(0, maxLength).replace(TRAILING_HIGH_SURROGATE_PATTERN, '')}…`;
}

/** Returns the first `maxItems` of `items`, each as one line of up to `maxItemLength`, and then a count of the rest. */
export function truncateList(items: readonly string[], maxItems: number, maxItemLength = 160): string[] {
  const lines = items.slice(0, maxItems).map((item) => truncateText(item.replace(/\s+/g, ' '), maxItemLength));
  return items.length > maxItems ? [...lines, `and ${items.length - maxItems} more`] : lines;
}
