export interface SourceLocation {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** An error caused by the user's input. It is printed without a stack trace, and the exit code is 2. */
export class InputError extends Error {
  constructor(
    readonly reason: string,
    readonly location?: SourceLocation,
  ) {
    const prefix = [location?.file, location?.line, location?.column].filter((part) => part !== undefined).join(':');
    super(prefix ? `${prefix}: ${reason}` : reason);
  }
}
