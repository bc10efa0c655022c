import { parse } from 'unbash';
import { InputError } from '../base/input-error.ts';
import { MCP_FILE } from '../base/project-paths.ts';
import { checkServers } from '../doctor/checks/mcp.ts';
import { createUnsavedValue } from '../doctor/json-file.ts';
import { getEntriesAt } from '../formats/document.ts';
import { parseJson } from '../formats/json.ts';
import { openJsonDraft } from '../plan/json-draft.ts';
import { createFileChange } from '../plan/plan.ts';
import { stripBom } from '../plan/text.ts';
import { toSingleLine } from '../render/markdown/quote.ts';
import type { WorkingTree } from '../repo/working-tree.ts';
import { containsSecret, isSecretEntry } from '../secrets/secrets.ts';
import type { Scaffold } from './kind.ts';
import { getAnswer, type ScaffoldAnswers, type ScaffoldKind, type ScaffoldTarget, SECRET_MESSAGE } from './kind.ts';

type Pair = readonly [name: string, value: string];

const VARIABLE_NAME_PATTERN = /^[A-Za-z_]\w*$/;
const LOCAL_FLAGS = ['env'];
const REMOTE_FLAGS = ['transport', 'bearer', 'header'];

/** Rewrites `$NAME` as `${NAME}`, the only form that Claude Code expands. */
const addVariableBraces = (text: string): string => text.replace(/\$([A-Z_][A-Z\d_]*)/g, '${$1}');

function splitPair(text: string, separator: string): Pair {
  const index = text.indexOf(separator);
  return index < 0 ? [text, ''] : [text.slice(0, index).trim(), addVariableBraces(text.slice(index + 1).trim())];
}

function validateNoSecrets(pairs: readonly Pair[], context?: string): string | undefined {
  return pairs.some(([name, value]) => isSecretEntry(name, value, context)) ? SECRET_MESSAGE : undefined;
}

/** Parses `line` as one program and its arguments. Returns undefined for other shell syntax, since no shell runs it. */
function parseArgv(line: string): string[] | undefined {
  const { commands, errors } = parse(line);
  const command = commands.length === 1 && !commands[0]?.background ? commands[0]?.command : undefined;
  if (errors?.length || command?.type !== 'Command' || command.prefix.length > 0 || /\$\(|`/.test(line))
    return undefined;
  const argv = [command.name, ...command.suffix].map((word) => (word?.type === 'Word' ? word.value : undefined));
  return argv.every((word) => word !== undefined) ? argv.map(addVariableBraces) : undefined;
}

function validateCommand(line: string): string | undefined {
  const argv = parseArgv(line);
  if (!argv) return 'No shell runs it, so give one program and its arguments. Variables go in --env.';
  const pairs = argv.map((word, index): Pair => {
    const next = argv[index + 1] ?? '';
    if (word.includes('=')) return splitPair(word, '=');
    return word.startsWith('--') && !next.startsWith('-') ? [word, next] : ['', word];
  });
  return validateNoSecrets(pairs, line);
}

function validateUrl(text: string): string | undefined {
  if (!/^https?:\/\/\S+$/.test(text)) return 'A URL starts with https:// or http://, and has no spaces.';
  const query = new URLSearchParams(splitPair(text, '?')[1]);
  return validateNoSecrets([...query]);
}

function validateVariableName(name: string): string | undefined {
  const isName = VARIABLE_NAME_PATTERN.test(name) && !containsSecret(name) && !(name.length > 24 && /[a-z]/.test(name));
  return isName ? undefined : 'Give the name of an environment variable, such as API_TOKEN, and never its value.';
}

/** Parses `NAME=value`, or a list of variable names that are forwarded from the environment. */
function parseEnvPairs(text: string): Pair[] {
  return text.includes('=')
    ? [splitPair(text, '=')]
    : (text.match(/[^\s,]+/g) ?? []).map((name) => [name, `\${${name}}`]);
}

function validateEnv(text: string, answers: ScaffoldAnswers): string | undefined {
  const pairs = parseEnvPairs(text);
  return (
    pairs.map(([name]) => validateVariableName(name)).find(Boolean) ??
    validateNoSecrets(pairs, answers.get('env')?.join(' '))
  );
}

function validateHeader(text: string): string | undefined {
  return /^[\w-]+:.+$/.test(text) ? validateNoSecrets([splitPair(text, ':')]) : 'Write it as "Name: value".';
}

function createServerEntry(answers: ScaffoldAnswers): Record<string, unknown> {
  const [line, url] = [getAnswer(answers, 'command'), getAnswer(answers, 'url')];
  if (!line === !url) throw new InputError('an MCP entry needs either --command, for a local server, or --url');
  const misplacedFlag = (url ? LOCAL_FLAGS : REMOTE_FLAGS).find((flag) => answers.has(flag));
  if (misplacedFlag) throw new InputError(`--${misplacedFlag} goes with ${url ? '--command' : '--url'}`);
  const createOptionalGroup = (key: string, pairs: readonly Pair[]): object =>
    pairs.length > 0 ? { [key]: Object.fromEntries(pairs) } : {};
  if (!url) {
    const [command, ...args] = parseArgv(line) ?? [];
    return {
      type: 'stdio',
      command,
      args,
      ...createOptionalGroup('env', (answers.get('env') ?? []).flatMap(parseEnvPairs)),
    };
  }
  const bearer = getAnswer(answers, 'bearer');
  const headers = [...(bearer ? [`Authorization: Bearer \${${bearer}}`] : []), ...(answers.get('header') ?? [])];
  return {
    type: getAnswer(answers, 'transport') || 'http',
    url: addVariableBraces(url),
    ...createOptionalGroup(
      'headers',
      headers.map((header) => splitPair(header, ':')),
    ),
  };
}

function listServerNames(workingTree: WorkingTree): string[] {
  const text = stripBom(workingTree.readText(MCP_FILE) ?? '');
  return text.trim() ? getEntriesAt(parseJson(text, MCP_FILE).value, ['mcpServers']).map(([name]) => name) : [];
}

/** Lists launch problems as warnings, not errors, because the server may be installed later. */
function listLaunchWarnings({ name, project }: ScaffoldTarget, server: Record<string, unknown>): string[] {
  const reports = checkServers(project, createUnsavedValue(MCP_FILE, { [name]: server }), undefined);
  const localPath = [server.command, server.args]
    .flat()
    .find((word) => /^[^/].*[./]/.test(`${word}`) && project.getStats(`${word}`)?.isFile());
  return [
    ...[...reports].map(({ message }) => message),
    ...(localPath
      ? [`A server starts in the session's working directory, so ${localPath} is found only from the project's root.`]
      : []),
  ];
}

export const mcp: ScaffoldKind = {
  summary: 'a server that gives Claude more tools',
  fields: [
    { flag: 'description', question: 'What is it for?' },
    {
      flag: 'url',
      question: 'Its URL (Enter for a local server)',
      isApplicable: (answers) => !answers.has('command'),
      validate: validateUrl,
    },
    {
      flag: 'command',
      question: 'The command that starts it',
      required: "what starts the server, unless --url gives a remote one's address",
      isApplicable: (answers) => !answers.has('url'),
      validate: validateCommand,
    },
    {
      flag: 'env',
      question: 'Environment variables to pass on, by name (Enter for none)',
      isApplicable: (answers) => !answers.has('url'),
      validate: validateEnv,
    },
    {
      flag: 'bearer',
      question: 'The environment variable that holds its token (Enter for none)',
      isApplicable: (answers) => answers.has('url'),
      validate: validateVariableName,
    },
    { flag: 'header', validate: validateHeader },
    { flag: 'transport' },
  ],
  findNameConflict: ({ name, workingTree }) =>
    listServerNames(workingTree).some((other) => other.toLowerCase() === name) ? `a server in ${MCP_FILE}` : undefined,
  createScaffold(target, answers): Scaffold {
    const server = createServerEntry(answers);
    const description = toSingleLine(getAnswer(answers, 'description'));
    const before = target.workingTree.readText(MCP_FILE);
    const draft = openJsonDraft(MCP_FILE, before, undefined);
    draft.ensureObject(['mcpServers'])[target.name] = { ...(description && { description }), ...server };
    const variables = [...new Set(JSON.stringify(server).match(/(?<=\$\{)\w+(?=\})/g))];
    return {
      files: [createFileChange(MCP_FILE, before, draft.serializeDraft().text)],
      warnings: listLaunchWarnings(target, server),
      next: [
        ...(variables.length > 0 ? [`Set ${variables.join(', ')} in the environment that starts Claude Code.`] : []),
        'Restart Claude Code and approve the server. "claude mcp list" shows whether it connects.',
      ],
    };
  },
};
