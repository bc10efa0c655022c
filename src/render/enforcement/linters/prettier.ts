import { posix } from 'node:path';
import { getStringsAt, getValueAt } from '../../../formats/document.ts';
import { createIgnoreMatcher } from '../../../formats/ignore-rules.ts';
import { parseArguments } from '../../../shell/arguments.ts';
import { createJsonProgram } from '../hook-files.ts';
import { createIgnoreLines, type LinterExclusion, MANAGED_DIRECTORY, MANAGED_FILES } from './exclusion.ts';
import type { RootTools } from './root-tools.ts';
import { runsOnlyOnOtherPaths } from './tool-scope.ts';

const IGNORE_FILE = '.prettierignore';
const CONFIG_FILE_PATTERN = /^(\.prettierrc|prettier\.config\.)/;
const OPTIONS_WITH_VALUES = [
  '--ignore-path',
  '--config',
  '--plugin',
  '--parser',
  '--log-level',
  '--loglevel',
  '--cache-location',
  '--cache-strategy',
];
/** The options that change how generated Markdown is printed, each with the values that leave it unchanged. */
const NEUTRAL_VALUES: Readonly<Record<string, readonly string[]>> = {
  prosewrap: ['preserve'],
  tabwidth: ['2'],
  endofline: ['lf', 'auto'],
  // .editorconfig
  indentsize: ['2', 'tab', 'unset'],
};
/** Captures a name and value in any config format: JSON, YAML, TOML, JavaScript, .editorconfig or command-line options. */
const SETTING_PATTERN = /\b(prose-?wrap|tab[-_]?width|end[-_]?of[-_]?line|indent_size)\b["'\s:=]*([\w-]*)/gi;
const MARKDOWN_PLUGIN_PATTERN = /plugin-[\w-]*(markdown|mdx?\b|sentence)/;
const CONFIG_OPTION_PATTERN = /--config /;
const IMPORTED_CONFIG_PATTERN = /\b(import|require|from)[\s(]+["'](?!prettier["']|[^"']*plugin)/;
/** Matches a config that is only a string, which names a shared config package. */
const SHARED_CONFIG_NAME_PATTERN = /^["'][^:\n]*$/m;
/** Each of these indicates Markdown options that cannot be read from the project's root. */
const UNKNOWN_OPTIONS_PATTERNS = [
  MARKDOWN_PLUGIN_PATTERN,
  CONFIG_OPTION_PATTERN,
  IMPORTED_CONFIG_PATTERN,
  SHARED_CONFIG_NAME_PATTERN,
];
/** Matches a `fmt` key of a Vite+ config whose options come from a variable. */
const INDIRECT_VITE_OPTIONS_PATTERN = /\bfmt\s*(,|:\s*(\w|\{\s*\.\.\.))/;
const MARKDOWN_SECTION_PATTERN = /^\s*\[.*(\*\]|\bmd\b)/;
const IGNORE_COMMENTS = ['prettier-ignore-start', 'prettier-ignore-end'] as const;

/** Returns an editable ignore file that Prettier reads when it runs with `args`, if there is one. */
function findIgnoreFile(args: readonly string[], tools: RootTools): string | undefined {
  const ignorePaths = parseArguments(args, ['--ignore-path']).getValues(['--ignore-path']).map(posix.normalize);
  if (ignorePaths.length === 0 || ignorePaths.includes(IGNORE_FILE)) return IGNORE_FILE;
  return ignorePaths.find((path) => /^[^/]+$/.test(path) && path !== '.gitignore' && tools.readText(path));
}

function usesOxfmt(tools: RootTools): boolean {
  // `vp fmt` and `vp check` of Vite+ run oxfmt.
  return (
    !!(tools.getVersionRange('oxfmt') || tools.getVersionRange('vite-plus')) ||
    tools.usesTool('oxfmt') ||
    tools.usesTool('vp')
  );
}

function usesPrettier(tools: RootTools): boolean {
  return !!(tools.getVersionRange('prettier') || tools.findFile(CONFIG_FILE_PATTERN)) || tools.usesTool('prettier');
}

/** Excludes only the managed block in those of `excludedPaths` that are `userPaths`, so the user's text stays checked. */
function excludeManagedBlocks(excludedPaths: readonly string[], userPaths: readonly string[]): LinterExclusion {
  return { comments: IGNORE_COMMENTS, commentedPaths: excludedPaths.filter((path) => userPaths.includes(path)) };
}

/** Returns lines for Prettier's ignore file, which oxfmt reads too, unless `ignorePatterns` already covers the files. */
function getOxfmtExclusion(
  tools: RootTools,
  outsidePaths: readonly string[],
  userPaths: readonly string[],
): LinterExclusion {
  const config = tools.findFile(/^\.oxfmtrc\.jsonc?$/);
  const isIgnored = createIgnoreMatcher(getStringsAt(config && tools.readJson(config), ['ignorePatterns']));
  const excludedPaths = listReformattedFiles(tools, outsidePaths).filter((file) => !isIgnored(file));
  const createdPaths = excludedPaths.filter((path) => !userPaths.includes(path));
  const needsLines = createdPaths.length > 0 || !MANAGED_FILES.every(isIgnored);
  return {
    files: needsLines ? [createIgnoreLines(IGNORE_FILE, 'oxfmt', createdPaths)] : [],
    ...excludeManagedBlocks(excludedPaths, userPaths),
  };
}

/** Returns those of `paths` that Prettier or oxfmt may reformat. Generated Markdown matches their default options. */
function listReformattedFiles(tools: RootTools, paths: readonly string[]): readonly string[] {
  const prettierSettings = [
    JSON.stringify(getValueAt(tools.readJson('package.json'), ['prettier'])) ?? '',
    ...tools.listFilesUnder(CONFIG_FILE_PATTERN).map(tools.readText),
    ...tools.listFilesUnder(/^(\.oxfmtrc|oxfmt\.config)\./).map(tools.readText),
    ...['prettier', 'oxfmt'].flatMap(tools.getScriptArguments).map((args) => args.join(' ')),
  ];
  const viteConfigs = tools.getVersionRange('vite-plus')
    ? tools.listFilesUnder(/^vite\.config\./).map(tools.readText)
    : [];
  const settings = [...prettierSettings, ...viteConfigs, readMarkdownSections(tools.readText('.editorconfig'))];
  const hasUnknownOptions =
    prettierSettings.some((text) => UNKNOWN_OPTIONS_PATTERNS.some((pattern) => pattern.test(text))) ||
    viteConfigs.some((text) => INDIRECT_VITE_OPTIONS_PATTERN.test(text));
  const hasNonDefaultOptions = [...settings.join('\n').matchAll(SETTING_PATTERN)].some(
    ([, name = '', value = '']) => !NEUTRAL_VALUES[name.toLowerCase().replace(/[-_]/g, '')]?.includes(value),
  );
  // A subdirectory may have options of its own.
  return hasUnknownOptions || hasNonDefaultOptions ? paths : paths.filter((path) => path.includes('/'));
}

/** Returns the sections of an .editorconfig whose glob can match a Markdown file. */
function readMarkdownSections(editorconfig: string): string {
  const sections = editorconfig.replace(/^\s*[#;].*/gm, '').split(/^(?=\s*\[)/m);
  return sections.filter((section) => MARKDOWN_SECTION_PATTERN.test(section)).join('\n');
}

/** Excludes `MANAGED_DIRECTORY`, whose lock and settings Prettier would reformat, and `outsidePaths` where needed. */
export function getPrettierExclusion(
  tools: RootTools,
  outsidePaths: readonly string[],
  userPaths: readonly string[],
): LinterExclusion {
  if (!usesPrettier(tools)) return usesOxfmt(tools) ? getOxfmtExclusion(tools, outsidePaths, userPaths) : {};
  if (!usesOxfmt(tools) && runsOnlyOnOtherPaths(tools, 'prettier', OPTIONS_WITH_VALUES, outsidePaths)) return {};
  const excludedPaths = listReformattedFiles(tools, outsidePaths);
  const createdPaths = excludedPaths.filter((path) => !userPaths.includes(path));
  const invocations = tools.getScriptArguments('prettier');
  const ignoreFiles = new Set((invocations.length > 0 ? invocations : [[]]).map((args) => findIgnoreFile(args, tools)));
  if (usesOxfmt(tools)) ignoreFiles.add(IGNORE_FILE);
  const files = [...ignoreFiles].flatMap((path) => (path ? createIgnoreLines(path, 'Prettier', createdPaths) : []));
  if (!ignoreFiles.has(undefined)) return { files, ...excludeManagedBlocks(excludedPaths, userPaths) };
  // One invocation reads only .gitignore, so a nested config requires a pragma. The JSON parser ignores that option.
  const nestedConfig = { requirePragma: true, overrides: [{ files: '*.json', options: { parser: 'yaml' } }] };
  return {
    files: [...files, createJsonProgram(`${MANAGED_DIRECTORY}/.prettierrc.json`, nestedConfig)],
    comments: IGNORE_COMMENTS,
  };
}
