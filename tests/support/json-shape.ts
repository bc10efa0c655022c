/** Keys of these objects are data (paths, key paths), so they are collapsed to `*`. */
const MAP_FIELDS = new Set(['files', 'blanks']);

function listFields(value, prefix, fieldName) {
  if (Array.isArray(value)) return [`${prefix}: array`, ...value.flatMap((item) => listFields(item, `${prefix}[]`))];
  if (value === null) return [`${prefix}: null`];
  if (typeof value !== 'object') return [`${prefix}: ${typeof value}`];
  const variant = typeof value.kind === 'string' && !prefix.endsWith('source') ? `<${value.kind}>` : '';
  return Object.entries(value).flatMap(([key, item]) =>
    listFields(item, `${prefix}${variant}.${MAP_FIELDS.has(fieldName) ? '*' : key}`, key),
  );
}

/** Lists every key path in `values` with its JSON type, one per line, sorted. */
export function describeShape(...values) {
  return `${[...new Set(values.flatMap((value) => listFields(value, '$')))].sort().join('\n')}\n`;
}
