import { getEntriesAt, getListAt, getValueAt } from '../../formats/document.ts';
import { UNRESOLVED_VARIABLE } from './ci-step.ts';

/** GitHub's limit on the number of jobs in a matrix. */
const MAX_MATRIX_JOBS = 256;
const WORKSPACE_PATTERN = /\$\{\{\s*github\.workspace\s*\}\}|\$\{?GITHUB_WORKSPACE\}?/g;
/** Captures the content of `${{ … }}`, or the name of a shell variable. */
const REFERENCE_PATTERN = /\$\{\{\s*(.*?)\s*\}\}|\$\{?([A-Z_]+)\}?/g;
/** Matches text that ends where an option's value starts. */
const OPTION_PREFIX_PATTERN = /(\s-\S+\s+|=)["']?$/;
const MAX_OPTION_PREFIX_LENGTH = 40;
/** Matches a matrix value that is an option, is empty or contains a version number. */
const CONFIGURATION_VALUE_PATTERN = /^-|^$|\d/;

/** Maps each name that an expression can refer to (`env.X`, `inputs.x`, `matrix.x`) to its possible values. */
export type ExpressionScope = ReadonlyMap<string, readonly string[]>;

function listScalars(value: unknown): string[] {
  return getListAt(value).flatMap((item) => (typeof item === 'object' ? [] : `${item}`));
}

/** Returns `scope` with each field of the record `values` added as `context.field`. */
export function extendScope(scope: ExpressionScope, context: string, values: unknown): ExpressionScope {
  const entries = getEntriesAt(values).map(([key, value]) => [`${context}.${key}`, listScalars(value)] as const);
  return new Map([...scope, ...entries]);
}

export function addMatrixToScope(scope: ExpressionScope, matrix: unknown): ExpressionScope {
  const axes = getEntriesAt(matrix).filter(([key]) => key !== 'include' && key !== 'exclude');
  const valuesByKey = new Map(axes.map(([key, value]) => [key, getListAt(value)]));
  const addValue = (key: string, value: unknown): void => {
    valuesByKey.set(key, [...(valuesByKey.get(key) ?? []), value]);
  };
  for (const [key, value] of getListAt(matrix, ['include']).flatMap((row) => getEntriesAt(row))) addValue(key, value);
  // A matrix value may be a record, as in `matrix.app.dir`.
  for (const [key, values] of [...valuesByKey])
    for (const [field, value] of values.flatMap((record) => getEntriesAt(record))) addValue(`${key}.${field}`, value);
  return extendScope(scope, 'matrix', Object.fromEntries(valuesByKey));
}

/** Adds the defaults of `declaredInputs` to `scope`, then the `passedInputs` of the caller. */
export function addInputsToScope(
  scope: ExpressionScope,
  declaredInputs: unknown,
  passedInputs: unknown,
): ExpressionScope {
  const defaults = getEntriesAt(declaredInputs).map(([name, input]) => [name, getValueAt(input, ['default'])]);
  const passed = getEntriesAt(passedInputs).map(([name, value]) => [
    name,
    typeof value === 'string' ? expandExpressions(value, scope) : value,
  ]);
  return extendScope(scope, 'inputs', Object.fromEntries([...defaults, ...passed]));
}

function expandForMatrixIndex(text: string, scope: ExpressionScope, matrixIndex: number): string {
  return text.replace(REFERENCE_PATTERN, (_, expression: string | undefined, variable: string, offset: number) => {
    const values = scope.get(expression ?? `env.${variable}`) ?? [];
    const isOptionValue = OPTION_PREFIX_PATTERN.test(
      text.slice(Math.max(0, offset - MAX_OPTION_PREFIX_LENGTH), offset),
    );
    const isConfiguration = isOptionValue || values.some((value) => CONFIGURATION_VALUE_PATTERN.test(value));
    if (expression?.startsWith('matrix.') && isConfiguration) return UNRESOLVED_VARIABLE;
    const value = values[matrixIndex] ?? values[0];
    return value === undefined || value.includes('${{') ? UNRESOLVED_VARIABLE : value;
  });
}

/**
 * Returns the distinct expansions of `text`, one for each matrix value. A matrix value that selects a version, a
 * platform or an option stays unresolved.
 */
export function expandExpressions(text: string, scope: ExpressionScope): string[] {
  const relativeText = text.replace(WORKSPACE_PATTERN, '.');
  const usedAxes = [...scope].filter(([name]) => name.startsWith('matrix.') && text.includes(name));
  const length = Math.min(MAX_MATRIX_JOBS, Math.max(1, ...usedAxes.map(([, values]) => values.length)));
  return [...new Set(Array.from({ length }, (_, index) => expandForMatrixIndex(relativeText, scope, index)))];
}
