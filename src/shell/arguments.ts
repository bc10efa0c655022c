/** Returns the lower-case base name of `executable` without a Windows extension: `C:\bin\Git.exe` is `git`. */
export function getProgramName(executable = ''): string {
  const start = Math.max(executable.lastIndexOf('/'), executable.lastIndexOf('\\')) + 1;
  return executable
    .slice(start)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

export interface ParsedArguments {
  readonly options: readonly (readonly [name: string, value: string | undefined])[];
  readonly operands: readonly string[];
  /** The number of operands before `--`, or undefined if there is no `--`. */
  readonly separatorIndex: number | undefined;
  hasOption(names: readonly string[]): boolean;
  /** Like `hasOption`, but also matches an abbreviated long option, which git and GNU programs accept. */
  hasOptionOrPrefix(names: readonly string[]): boolean;
  getValues(names: readonly string[]): string[];
}

/** `--` and two letters. A single letter is ambiguous for nearly every program. */
const MIN_ABBREVIATION_LENGTH = 4;

function isAbbreviationOf(option: string, name: string): boolean {
  return option === name || (option.length >= MIN_ABBREVIATION_LENGTH && name.startsWith(option));
}

/** Parses `args` as getopt does: `-rf` is `-r -f`, and options may follow operands unless `stopAtOperand` is set. */
export function parseArguments(
  args: readonly string[],
  optionsWithValues: readonly string[] = [],
  stopAtOperand = false,
): ParsedArguments {
  const options: [string, string | undefined][] = [];
  const operands: string[] = [];
  let separatorIndex: number | undefined;
  for (let index = 0; index < args.length; index++) {
    const argument = args[index] as string;
    const areOptionsEnded = separatorIndex !== undefined || (stopAtOperand && operands.length > 0);
    if (areOptionsEnded || argument.length < 2 || argument[0] !== '-') operands.push(argument);
    else if (argument === '--') separatorIndex = operands.length;
    else if (optionsWithValues.includes(argument)) options.push([argument, args[++index]]);
    else if (argument[1] === '-') {
      const equalsIndex = argument.indexOf('=');
      options.push(
        equalsIndex < 0 ? [argument, undefined] : [argument.slice(0, equalsIndex), argument.slice(equalsIndex + 1)],
      );
    } else {
      for (let offset = 1; offset < argument.length; offset++) {
        const name = `-${argument[offset]}`;
        const takesValue = optionsWithValues.includes(name);
        options.push([name, takesValue ? argument.slice(offset + 1) || args[++index] : undefined]);
        if (takesValue) break;
      }
    }
  }
  return {
    options,
    operands,
    separatorIndex,
    hasOption: (names) => options.some(([option]) => names.includes(option)),
    hasOptionOrPrefix: (names) => options.some(([option]) => names.some((name) => isAbbreviationOf(option, name))),
    getValues: (names) =>
      options.flatMap(([option, value]) => (value !== undefined && names.includes(option) ? [value] : [])),
  };
}
