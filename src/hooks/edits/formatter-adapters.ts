// Code for the formatters that ignore some of their exclusions when they are given a file path.
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { ignoreInputError } from '../../base/ignore-input-error.ts';
import { getStringAt, getValueAt } from '../../formats/document.ts';
import { parseToml } from '../../formats/toml.ts';
import { readText } from '../system.ts';
import { type FormatterRun, formatFileInPlace, listAncestorFiles, listUnreadIgnoreFiles } from './formatter-run.ts';
import { runInstalledProgram } from './installed-program.ts';

const REGEX_METACHARACTER_PATTERN = /[\\^$.*+?()[\]{}|]/g;
const CONFIG_PATH_OPTION = '--config-path';

/** Returns the value of a TOML file, or undefined if the file is invalid. */
function readTomlValue(file: string): unknown {
  return ignoreInputError(() => parseToml(readText(file), file).value);
}

/**
 * Formats the file unless an ignore file excludes it. Prettier 2 accepts one `--ignore-path`, so each is queried alone.
 */
export function runPrettier(run: FormatterRun): void {
  const isIncluded = (ignoreFile: string): boolean => {
    const result = runInstalledProgram(['prettier', '--ignore-path', ignoreFile, '--file-info', run.file], run);
    return /"ignored": *false/.test(result?.stdout ?? '');
  };
  if (listUnreadIgnoreFiles(run).every(isIncluded)) formatFileInPlace(run);
}

/**
 * Lists the directories that Black may use as its project root, from which it matches paths. There can be several,
 * because only versions since 24.2 skip a pyproject.toml without a `tool.black` table.
 */
function listBlackRoots(directory: string): string[] {
  const manifest = join(directory, 'pyproject.toml');
  const isRepositoryRoot = ['.git', '.hg'].some((name) => existsSync(join(directory, name)));
  const hasBlackConfig = getValueAt(readTomlValue(manifest), ['tool', 'black']) !== undefined;
  if (isRepositoryRoot || hasBlackConfig || directory === parse(directory).root) return [directory];
  return [...(existsSync(manifest) ? [directory] : []), ...listBlackRoots(dirname(directory))];
}

/** Selects the file with `--include`, because Black applies its exclusions only while it traverses a directory. */
export function runBlack(run: FormatterRun): void {
  if (run.operand === run.file) {
    formatFileInPlace(run);
    return;
  }
  const operand = realpathSync(run.operand);
  const file = join(operand, relative(run.operand, run.file));
  const patterns = listBlackRoots(operand).map((root) =>
    `/${relative(root, file).replaceAll(sep, '/')}`.replace(REGEX_METACHARACTER_PATTERN, '\\$&'),
  );
  runInstalledProgram([...run.command.argv, ...run.args, '--include', `^(${patterns.join('|')})$`, operand], run);
}

/** Returns the project's rustfmt options, with the value of `--config-path` resolved against `cwd`. */
function resolveRustfmtOptions({ args, cwd }: FormatterRun): string[] {
  const splitArgs = args.flatMap((argument) =>
    argument.startsWith(`${CONFIG_PATH_OPTION}=`)
      ? [CONFIG_PATH_OPTION, argument.slice(CONFIG_PATH_OPTION.length + 1)]
      : argument,
  );
  return splitArgs.map((argument, index) =>
    splitArgs[index - 1] === CONFIG_PATH_OPTION ? resolve(cwd, argument) : argument,
  );
}

function readRustEdition(manifest: string): string | undefined {
  const config = readTomlValue(manifest);
  return getStringAt(config, ['package', 'edition']) ?? getStringAt(config, ['workspace', 'package', 'edition']);
}

/**
 * Returns whether `cargo fmt` would change the file. Only it honours `ignore` and `#[rustfmt::skip] mod`, and skips
 * non-modules.
 */
function isChangedByCargoFmt({ root, file }: FormatterRun, options: readonly string[]): boolean {
  const result = runInstalledProgram(['cargo', 'fmt', '--', '--check', '-l', ...options], { root, dir: dirname(file) });
  const changedFiles = (result?.stdout ?? '').split(/\r?\n/).filter(existsSync);
  return changedFiles.some((path) => realpathSync.native(path) === realpathSync.native(file));
}

/**
 * Formats the file through standard input, because rustfmt, given a path, also rewrites the modules that it declares.
 */
export function runRustfmt(run: FormatterRun): void {
  const { root, file } = run;
  const options = resolveRustfmtOptions(run);
  const manifests = listAncestorFiles(run, 'Cargo.toml');
  const edition = manifests.map(readRustEdition).find(Boolean);
  const hasEditionOption = options.some((option) => option.startsWith('--edition'));
  const editionOptions = edition && !hasEditionOption ? ['--edition', edition] : [];
  const input = readFileSync(file, 'utf8');
  // The working directory is the file's, because rustfmt searches for its config from there.
  const result = runInstalledProgram([...run.command.argv, ...editionOptions, ...options], {
    root,
    dir: dirname(file),
    input,
  });
  if (result?.status !== 0 || !result.stdout || result.stdout === input) return;
  // Stable rustfmt warns about each nightly option that it skips, such as `ignore`, and its output may then be wrong.
  if (result.stderr.includes('nightly')) return;
  if (manifests.length > 0 && !isChangedByCargoFmt(run, options)) return;
  // The bytes differ if the file has changed since it was read, or is not valid UTF-8.
  if (readFileSync(file).equals(Buffer.from(input))) writeFileSync(file, result.stdout);
}
