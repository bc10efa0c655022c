import type { Tool } from '../tool.ts';

/** Site generators, and checkers of prose and configuration files. */
export const DOCS_TOOLS: readonly Tool[] = [
  {
    name: 'mkdocs',
    commandStack: 'python',
    commands: {
      mkdocs: 'docs',
      'mkdocs serve': { capability: 'dev', servesDocumentation: true },
      'mkdocs gh-deploy': 'publish',
    },
    isSiteGenerator: true,
    configFiles: [/^mkdocs\.ya?ml$/],
    defaultCommands: [
      { kind: 'build', run: 'mkdocs build' },
      { kind: 'dev', run: 'mkdocs serve' },
    ],
  },
  {
    name: 'mdbook',
    commandStack: 'rust',
    commands: { mdbook: 'docs', 'mdbook serve': { capability: 'dev', servesDocumentation: true } },
    isSiteGenerator: true,
    configFiles: [/^book\.toml$/],
    defaultCommands: [
      { kind: 'build', run: 'mdbook build' },
      { kind: 'dev', run: 'mdbook serve' },
    ],
  },
  {
    name: 'hugo',
    commands: {
      hugo: 'docs',
      'hugo server': { capability: 'dev', servesDocumentation: true },
      'hugo serve': { capability: 'dev', servesDocumentation: true },
    },
    isSiteGenerator: true,
    configFiles: [/^hugo\.(toml|ya?ml)$|^config\.toml$/],
    marker: { file: 'config.toml', pattern: /^baseURL/im },
    defaultCommands: [
      { kind: 'build', run: 'hugo' },
      { kind: 'dev', run: 'hugo server' },
    ],
  },
  {
    name: 'jekyll',
    commandStack: 'ruby',
    commands: { jekyll: 'docs', 'jekyll serve': { capability: 'dev', servesDocumentation: true } },
    isSiteGenerator: true,
    configFiles: [/^_config\.yml$/],
    defaultCommands: [
      { kind: 'build', run: 'jekyll build' },
      { kind: 'dev', run: 'jekyll serve' },
    ],
  },
  { name: 'doxygen', commands: { doxygen: 'docs' } },
  {
    name: 'markdownlint',
    aliases: ['markdownlint-cli'],
    commandStack: 'node',
    commands: { markdownlint: 'audit' },
    writeOptions: ['-f'],
    packages: ['markdownlint-cli'],
    configFiles: [/^\.markdownlint\./],
    linter: { hook: { extensions: ['md'], argv: ['markdownlint'] } },
  },
  {
    name: 'markdownlint-cli2',
    commandStack: 'node',
    commands: { 'markdownlint-cli2': 'audit' },
    configFiles: [/^\.markdownlint-cli2\./],
    linter: { hook: { extensions: ['md'], argv: ['markdownlint-cli2', '--no-globs'] } },
  },
  { name: 'typos', commands: { typos: 'audit' }, writeOptions: ['-w'] },
  { name: 'vale', commands: { vale: 'audit' } },
  { name: 'lychee', commands: { lychee: 'audit' } },
  { name: 'yamllint', commands: { yamllint: 'audit' } },
  { name: 'actionlint', commands: { actionlint: 'audit' } },
  { name: 'zizmor', commands: { zizmor: 'audit' } },
  { name: 'misspell', commands: { misspell: 'audit' } },
];
