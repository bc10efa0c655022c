/** A formatter or linter, and the directory whose files it covers. */
export interface ProjectTool {
  readonly name: string;
  readonly dir: string;
}

/** One way in which the project runs a formatter. Paths and patterns are relative to the project root. */
export interface FormatterInvocation {
  /** The working directory, if it is not the tool's `dir`. */
  readonly cwd?: string;
  /** The options that affect the output. */
  readonly args?: readonly string[];
  /** The file or directory operand that limits the invocation. */
  readonly path?: string;
  /** Regular expressions that must all match a file's path. */
  readonly include?: readonly string[];
  /** Regular expressions of which none may match. */
  readonly exclude?: readonly string[];
}
