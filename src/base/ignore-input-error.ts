import { InputError } from './input-error.ts';

/** Returns the result of `operation`, or undefined if it throws an `InputError`. Rethrows any other error. */
export function ignoreInputError<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
