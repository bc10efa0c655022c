import { parseArgs } from 'node:util';
import { findClosestMatch } from '../base/closest-match.ts';
import { InputError } from '../base/input-error.ts';
import type { CliCommand, CliOption, Invocation } from './command.ts';
import { formatUsageHint } from './package-runner.ts';

/** npm has config keys of these names too, so their presence does not indicate a consumed flag: `npx -y` sets `yes`. */
const NPM_CONFIG_KEYS = ['yes', 'json', 'dry-run', 'help', 'version', 'description', 'name'];
/** Matches any leading Unicode dash. Editors and chat programs replace `--` with an en or em dash. */
const LEADING_DASH_PATTERN = /^[\p{Pd}\u2212]/u;

export const NPM_SEPARATOR_HINT = 'npm keeps flags for itself unless they come after "--". Write: --';

/** Returns the value of a flag that npm consumed, which npm exports as an `npm_config_*` variable. */
function getNpmConfig(name: string): string | undefined {
  return process.env[`npm_config_${name.replaceAll('-', '_')}`];
}

/** Validates `value` against the option's definition. Returns `value`, or '' for a boolean flag. */
function parseOptionValue(name: string, { placeholder, choices }: CliOption, value: string | undefined): string {
  if (!placeholder) {
    if (value !== undefined) throw new InputError(`--${name} takes no value`);
    return '';
  }
  if (value === undefined)
    throw new InputError(`--${name} needs a value: --${name} ${choices?.join('|') ?? placeholder}`);
  if (!choices || choices.includes(value)) return value;
  const suggestion = findClosestMatch(value, choices);
  throw new InputError(`--${name}: "${value}" is not one of ${choices.join(', ')}. Did you mean "${suggestion}"?`);
}

function assertNoFlagConsumedByNpm(options: CliCommand['options'], optionValues: ReadonlyMap<string, unknown>): void {
  for (const [name, { placeholder }] of Object.entries(options)) {
    if (NPM_CONFIG_KEYS.includes(name) || optionValues.has(name) || getNpmConfig(name) === undefined) continue;
    const flag = placeholder ? `--${name} ${placeholder}` : `--${name}`;
    throw new InputError(`--${name} did not reach Plumbline. ${NPM_SEPARATOR_HINT} ${flag}`);
  }
}

function assertValidPositionals({ maxPositionals, usage }: CliCommand, positionals: readonly string[]): void {
  const mistypedFlag = positionals.find((positional) => LEADING_DASH_PATTERN.test(positional));
  if (mistypedFlag)
    throw new InputError(
      `"${mistypedFlag}" is not a flag: those start with "--". For a directory, write ./${mistypedFlag}`,
    );
  if (positionals.length > maxPositionals)
    throw new InputError(`unexpected argument "${positionals[maxPositionals]}". ${formatUsageHint(usage)}`);
}

/** Parses `args` for `command`. Throws an `InputError` for an unknown flag, an invalid value or an extra argument. */
export function parseInvocation(command: CliCommand, args: readonly string[]): Invocation {
  const { options } = command;
  const optionConfigs = Object.entries(options).map(([name, { placeholder, short }]) => [
    name,
    { type: placeholder ? 'string' : 'boolean', ...(short && { short }) },
  ]);
  // Strict mode would throw Node's errors, which do not suggest the closest flag.
  const { tokens, positionals } = parseArgs({
    args: [...args],
    options: Object.fromEntries(optionConfigs),
    strict: false,
    tokens: true,
  });
  const optionValues = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    if (!option) {
      const suggestion = findClosestMatch(token.name, [...Object.keys(options), 'help']);
      throw new InputError(`unknown flag ${token.rawName}. Did you mean --${suggestion}?`);
    }
    const isFollowedByFlag = !token.inlineValue && token.value?.startsWith('--');
    const value = parseOptionValue(token.name, option, isFollowedByFlag ? undefined : token.value);
    const previousValues = option.isRepeatable ? (optionValues.get(token.name) ?? []) : [];
    optionValues.set(token.name, [...previousValues, value]);
  }
  assertNoFlagConsumedByNpm(options, optionValues);
  if (getNpmConfig('dry-run') === 'true') optionValues.set('dry-run', ['']);
  assertValidPositionals(command, positionals);

  const hasTerminal = Boolean(process.stdout.isTTY && process.stdin.isTTY) && !process.env.CI;
  return {
    args,
    positionals,
    hasOption: (name) => optionValues.has(name),
    getValue: (name) => optionValues.get(name)?.at(-1),
    getValues: (name) => optionValues.get(name) ?? [],
    isInteractive: hasTerminal && !optionValues.has('yes') && !optionValues.has('json'),
  };
}

/** Returns a sentence that explains how to pass `--yes` if `npm create` consumed that flag, and otherwise ''. */
export function getConsentHint(): string {
  return getNpmConfig('yes') === 'true' && process.env.npm_command === 'init' ? ` ${NPM_SEPARATOR_HINT} --yes` : '';
}
