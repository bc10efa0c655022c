import type { FormatterOptions } from './tool.ts';

/** Each captures the name of an option with an attached value, as in `--indent=2` and `-l100`. */
const ATTACHED_VALUE_PATTERNS = [/^(-[\w-]+)=/, /^(-\w)\d+$/];

/**
 * Splits `args` into the options to forward and the operands. Returns undefined if `args` has an unknown option, which
 * may change the output or take the next argument as its value.
 */
export function splitFormatterArguments(
  args: readonly string[],
  { forwarded, dropped }: FormatterOptions,
): { options: string[]; operands: string[] } | undefined {
  const knownOptions = new Set([...forwarded, ...dropped]);
  const options: string[] = [];
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const argument = args[index] as string;
    if (argument === '--') continue;
    if (!argument.startsWith('-')) {
      operands.push(argument);
      continue;
    }
    const attachedName = ATTACHED_VALUE_PATTERNS.map((pattern) => pattern.exec(argument)?.[1]).find(Boolean);
    const name = [argument, `${attachedName ?? argument}=`].find((candidate) => knownOptions.has(candidate));
    if (!name) return undefined;
    const argumentCount = name.endsWith('=') && !attachedName ? 2 : 1;
    if (forwarded.includes(name)) options.push(...args.slice(index, index + argumentCount));
    index += argumentCount - 1;
  }
  return { options, operands };
}
