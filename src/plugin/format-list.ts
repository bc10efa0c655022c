const MAX_LISTED = 5;

/** Joins the first `MAX_LISTED` items, followed by the count of the rest. */
export function formatTruncatedList(items: readonly string[]): string {
  const rest = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
