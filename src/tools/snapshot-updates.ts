import { matchesAny } from './common-options.ts';

const UPDATE_VARIABLES = ['UPDATE', /^UPDATE_/, /^(INSTA|SNAPSHOTS?|GOLDEN)_UPDATE$/, 'BLESS'];
const DISABLED_VALUES = new Set(['', '0', 'no', 'false']);
/** The value of `TRYBUILD`, `TRYCMD` and `SNAPSHOTS` that updates the expected output. */
const OVERWRITE_VALUE = 'overwrite';

/** Returns whether a variable in `env` makes a snapshot library overwrite the expected output. */
export function hasSnapshotUpdateVariable(env: Readonly<Record<string, string>>): boolean {
  return Object.entries(env).some(
    ([name, value]) => value === OVERWRITE_VALUE || (matchesAny(UPDATE_VARIABLES, name) && !DISABLED_VALUES.has(value)),
  );
}
