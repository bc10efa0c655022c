import { isAbsolute, join, relative } from 'node:path';
import { InputError } from '../../base/input-error.ts';
import { validatePluginName } from '../../plugin/manifests.ts';
import { type PackResult, planPack } from '../../plugin/pack.ts';
import { PLUGIN_PARTS, type Selection } from '../../plugin/selection.ts';
import { quoteWord } from '../../shell/quote.ts';
import {
  type CliCommand,
  type CliOption,
  getConflictResolution,
  type Invocation,
  ON_CONFLICT_OPTION,
  WRITE_OPTIONS,
} from '../command.ts';
import { executePlan } from '../execute-plan.ts';
import { promptText } from '../interview/prompts.ts';
import { serializePluginContents } from '../output/json.ts';
import { formatCount, printLines } from '../output/terminal.ts';
import { formatUsageHint } from '../package-runner.ts';
import { assertProjectLevelRoot, findProjectRoot, tryRollBackInterruptedRun } from '../project-root.ts';

const USAGE = 'plumbline pack [dir] --name NAME --out DIR [flags]';

const PART_OPTIONS = PLUGIN_PARTS.map((part): [string, CliOption] => [
  part,
  { placeholder: 'NAMES', isRepeatable: true, help: `Only these ${part}, or "none" (default: all)` },
]);

/** Returns the value of the required option `flag`, or prompts for it with `message`. */
async function requireOption(
  invocation: Invocation,
  flag: string,
  message: string,
  validateInput: (text: string) => string | undefined,
): Promise<string> {
  const value =
    invocation.getValue(flag) || (invocation.isInteractive && (await promptText(message, '', validateInput)));
  if (!value) throw new InputError(`--${flag} is needed. ${formatUsageHint(USAGE)}`);
  return value;
}

function validateOutputDirectory(text: string): string | undefined {
  return text ? undefined : 'Name a directory. It need not exist yet.';
}

function parseSelection(invocation: Invocation): Selection {
  const listNames = (part: string): string[] =>
    invocation
      .getValues(part)
      .flatMap((list) => list.split(',').map((name) => name.trim()))
      .filter((name) => name && name !== 'none');
  return Object.fromEntries(
    PLUGIN_PARTS.filter((part) => invocation.hasOption(part)).map((part) => [part, listNames(part)]),
  );
}

/** Quotes `path` for a shell. A relative path gets a `./` prefix, or Claude Code would read it as a GitHub repository. */
function formatPathArgument(path: string): string {
  const relativePath = relative('.', path);
  const isOutside = relativePath.startsWith('..') || isAbsolute(relativePath);
  return quoteWord((isOutside ? path : `./${relativePath}`).replaceAll('\\', '/'));
}

function listNextSteps(name: string, { plan, marketplace }: PackResult): string[] {
  const marketplacePath = formatPathArgument(plan.root);
  const pluginPath = formatPathArgument(join(plan.root, name));
  return [
    'Check it, and try it for one session:',
    `  claude plugin validate --strict ${pluginPath}`,
    `  claude --plugin-dir ${pluginPath}`,
    'Install it:',
    `  claude plugin marketplace add ${marketplacePath}`,
    `  claude plugin install ${quoteWord(`${name}@${marketplace}`)}`,
    `To publish, push ${marketplacePath} as the root of a git repository. Others then run:`,
    '  claude plugin marketplace add <owner>/<repository>',
    `Or send them ${name}.zip, which --plugin-dir also takes.`,
  ];
}

export const command: CliCommand = {
  usage: USAGE,
  maxPositionals: 1,
  options: {
    name: { placeholder: 'NAME', help: "The plugin's name" },
    out: { placeholder: 'DIR', help: 'The marketplace directory, which gets NAME/ and NAME.zip' },
    ...Object.fromEntries(PART_OPTIONS),
    exclude: { placeholder: 'PATTERN', isRepeatable: true, help: 'Files to leave out, written as in .gitignore' },
    description: { placeholder: 'TEXT', help: 'What the plugin is for' },
    version: { placeholder: 'X.Y.Z', help: 'Its version (default: the last one, or 0.1.0)' },
    author: { placeholder: 'NAME', help: "Its author (default: the project's name)" },
    'on-conflict': { ...ON_CONFLICT_OPTION, help: 'For a packed file that you have edited' },
    ...WRITE_OPTIONS,
  },
  examples: [
    'plumbline pack --name shop-kit --out ../plugins',
    'plumbline pack --name review-kit --out dist --agents reviewer --skills none',
    'plumbline pack --name shop-kit --out ../plugins --version 0.2.0 --yes',
  ],
  async run(invocation): Promise<number> {
    const root = findProjectRoot(invocation.positionals[0]);
    const name = await requireOption(invocation, 'name', "The plugin's name", validatePluginName);
    const outArgument = await requireOption(
      invocation,
      'out',
      'The directory for its marketplace',
      validateOutputDirectory,
    );
    const outputDirectory = findProjectRoot(outArgument, { mayBeMissing: true });
    assertProjectLevelRoot(outputDirectory);
    await tryRollBackInterruptedRun(outputDirectory, invocation);
    const result = planPack({
      root,
      out: outputDirectory,
      name,
      selection: parseSelection(invocation),
      exclude: invocation.getValues('exclude'),
      description: invocation.getValue('description'),
      version: invocation.getValue('version'),
      author: invocation.getValue('author'),
      onConflict: getConflictResolution(invocation),
    });
    const { plan, contents } = result;
    const partCounts = PLUGIN_PARTS.filter((part) => contents[part].length > 0).map((part) =>
      formatCount(contents[part].length, part.slice(0, -1)),
    );
    return executePlan(plan, invocation, {
      isUndoable: false,
      notes: ['', `${name}: ${partCounts.join(', ')}, in ${outputDirectory}`],
      noChangesMessage: `Nothing to change: ${name} is up to date.`,
      async onApplied(): Promise<object> {
        const nextSteps = listNextSteps(name, result);
        if (!invocation.hasOption('json')) printLines('', ...nextSteps);
        return { contents: serializePluginContents(contents), next: nextSteps };
      },
    });
  },
};
