import { getEntriesAt, getStringAt } from '../formats/document.ts';
import type { GitVisibleFiles } from '../repo/git-visible-files.ts';
import { createManifestReader, type ManifestReader } from '../repo/manifest-reader.ts';

/** A build that reads every Markdown file under the repository root, including the files that set-up writes. */
export interface RootBuild {
  readonly name: string;
  /** Absent if the build has no ignore file. Each such build skips paths that start with a dot. */
  readonly ignoreFile?: string;
  /** False if the build only scans the files, and publishes no page for them. */
  readonly publishesPages: boolean;
}

interface RootBuildRule extends RootBuild {
  isUsed(files: ManifestReader): boolean;
}

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const ELEVENTY_CONFIG_PATTERN = /^(\.eleventy|eleventy\.config)\.[cm]?[jt]s$/;
const ELEVENTY_PACKAGE_PATTERN = /@11ty\/eleventy(?![\w-])/;
const ELEVENTY_INPUT_SUBDIRECTORY_PATTERN = /(\binput["']?:\s*["'`]|setInputDirectory\(\s*["'`]|--input[= ])(\.\/)?\w/;
const TAILWIND_4_PACKAGES = ['@tailwindcss/vite', '@tailwindcss/postcss', '@tailwindcss/cli', '@tailwindcss/webpack'];
const VITEPRESS_SOURCE_SUBDIRECTORY_PATTERN = /\bsrcDir:\s*["'`](\.\/)?\w/;
const SUBDIRECTORY_PATTERN = /^(\.\/)?\w/;

/** Reads the string entries of `fields` in the root package.json. */
function readPackageEntries(files: ManifestReader, fields: readonly string[]): Map<string, string> {
  const manifest = files.readJson('package.json')?.value;
  const entries = fields.flatMap((field) => getEntriesAt(manifest, [field]));
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

function isEleventyRoot(files: ManifestReader): boolean {
  const configFile = files.findByName('.', ELEVENTY_CONFIG_PATTERN);
  const scripts = [...readPackageEntries(files, ['scripts']).values()].join(';');
  const isDependency = readPackageEntries(files, DEPENDENCY_FIELDS).has('@11ty/eleventy');
  if (!configFile && !isDependency && !ELEVENTY_PACKAGE_PATTERN.test(scripts)) return false;
  const settings = [configFile && files.readText(configFile), ...(scripts.match(/eleventy [^&|;]*/g) ?? [])];
  return !ELEVENTY_INPUT_SUBDIRECTORY_PATTERN.test(settings.join('\n'));
}

/** Returns whether Tailwind 4 or later is installed. Version 3 reads only its `content` globs. */
function usesTailwind4(files: ManifestReader): boolean {
  const dependencies = readPackageEntries(files, DEPENDENCY_FIELDS);
  return (
    TAILWIND_4_PACKAGES.some((name) => dependencies.has(name)) ||
    /^\W*[4-9]/.test(dependencies.get('tailwindcss') ?? '') ||
    !!files.searchFile('Gemfile.lock', /tailwindcss-ruby \([4-9]/)
  );
}

function isJekyllRoot(files: ManifestReader): boolean {
  const file = files.findFirst('.', ['_config.yml', '_config.yaml', '_config.toml']);
  if (!file) return false;
  const config = (file.endsWith('.toml') ? files.readToml(file) : files.readYaml(file))?.value;
  // Hexo has the same config file, and reads only `source_dir`.
  return !['source', 'source_dir'].some((key) => SUBDIRECTORY_PATTERN.test(getStringAt(config, [key]) ?? ''));
}

function isVitePressRoot(files: ManifestReader): boolean {
  const configFile = files.findByName('.vitepress', /^config\./);
  return !!configFile && !files.searchFile(configFile, VITEPRESS_SOURCE_SUBDIRECTORY_PATTERN);
}

function isMkDocsRoot(files: ManifestReader): boolean {
  const file = files.findFirst('.', ['mkdocs.yml', 'mkdocs.yaml']);
  const docsDirectory = file && getStringAt(files.readYaml(file)?.value, ['docs_dir']);
  return docsDirectory === '.' || docsDirectory === './';
}

const ROOT_BUILDS: readonly RootBuildRule[] = [
  { name: 'Eleventy', ignoreFile: '.eleventyignore', publishesPages: true, isUsed: isEleventyRoot },
  { name: 'Tailwind', ignoreFile: '.ignore', publishesPages: false, isUsed: usesTailwind4 },
  { name: 'Jekyll', publishesPages: true, isUsed: isJekyllRoot },
  { name: 'VitePress', publishesPages: true, isUsed: isVitePressRoot },
  { name: 'MkDocs', publishesPages: true, isUsed: isMkDocsRoot },
];

/** Returns the builds that read the repository root. An invalid config file counts as empty. */
export function findRootBuilds(repo: GitVisibleFiles): RootBuild[] {
  const files = createManifestReader(repo);
  return ROOT_BUILDS.filter((build) => build.isUsed(files));
}

/** Returns `name`, with a leading dot if a build that has no ignore file would otherwise publish the root file. */
export function toUnpublishedName(repo: GitVisibleFiles, name: string): string {
  return findRootBuilds(repo).some(({ ignoreFile }) => !ignoreFile) ? `.${name}` : name;
}
