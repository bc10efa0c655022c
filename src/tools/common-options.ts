// Options that mean the same for every tool that has them. They also apply through wrappers such as `craco test`.
// An option whose meaning depends on the tool belongs in that tool's record.
import type { Matcher } from './tool.ts';

/** Options that make a formatter report instead of write. `none` is the value in `--output none`. */
export const CHECK_OPTIONS: readonly Matcher[] = [
  '--check',
  '--check-only',
  '--check-formatted',
  '--dry-run',
  '--test',
  '--lint',
  '--verify-no-changes',
  '--list-different',
  '--output=none',
  '--set-exit-if-changed',
  'none',
];

const WRITE_FLAGS = [
  '--write',
  '--write-changes',
  '--in-place',
  '--fix',
  '--fix-only',
  '--fix-layout',
  '--apply',
  '--apply-unsafe',
  '--autocorrect',
  '--autocorrect-all',
  '--auto-correct',
  '--auto-correct-all',
  '--add-noqa',
];

/** Options that make a tool modify source files. */
export const WRITE_OPTIONS: readonly Matcher[] = WRITE_FLAGS.flatMap((flag) => [flag, `${flag}=true`]);

/** Options that make a test runner overwrite its snapshots. */
export const SNAPSHOT_UPDATE_OPTIONS: readonly Matcher[] = [
  /^--update-?[sS]napshots?(=(?!none).*)?$/,
  '--snapshot-update',
  '--update-goldens',
  '--update',
  '--accept',
];

export const WATCH_OPTION_PATTERN = /^--(watch(All)?(=true)?|ui|continuous|looponfail)$/;

/** Arguments that disable the watch mode of a command that watches by default. */
export const RUN_ONCE_OPTIONS: readonly Matcher[] = [
  'run',
  '--run',
  '--no-watch',
  '--watch=false',
  '--watchAll=false',
  '--single-run',
  '--ci',
];

/** Options with which a check exits successfully without running. A record's `dryRunOptions` adds to them. */
export const DRY_RUN_OPTIONS: readonly string[] = [
  '--help',
  '-h',
  '--version',
  '--dry-run',
  '--list',
  '--list-tests',
  '--listTests',
  '--collect-only',
  '--co',
  '--showConfig',
];

/** First arguments with which a tool only prints information or maintains its own config and cache. */
export const MAINTENANCE_SUBCOMMANDS: readonly string[] = [
  'version',
  'help',
  'init',
  'config',
  'clean',
  'list',
  'rule',
  'rules',
  'tool',
  'clear-result-cache',
];

/** Options with which a tool only prints information or maintains its own config and cache. */
export const MAINTENANCE_OPTIONS: readonly string[] = [
  '--init',
  '--collect-only',
  '--listTests',
  '--list-tests',
  '--print-config',
  '--showConfig',
  '--auto-gen-config',
  '--generate-baseline',
  '--clearCache',
];

/** Matches `-w`, alone or after one other short option, as in `gofmt -lw`. Records opt in to it. */
export const SHORT_WRITE_PATTERN = /^-[a-z]?w$/;

/** Matches `-i`, alone or combined with `-r`. Records opt in to it. */
export const SHORT_IN_PLACE_PATTERN = /^-r?ir?$/;

/** Returns whether one of `matchers` matches `value`. */
export function matchesAny(matchers: readonly Matcher[] | undefined, value: string): boolean {
  return !!matchers?.some((matcher) => (typeof matcher === 'string' ? matcher === value : matcher.test(value)));
}
