import { posix } from 'node:path';
import { forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import { quoteWord } from '../shell/quote.ts';
import { SCRIPT_INTERPRETERS } from '../shell/scripts.ts';
import { PLUGIN_ROOT } from './plugin-builder.ts';

/** Matches the shell expressions that expand to the project root. */
export const PROJECT_ROOT_PATTERN =
  /\$(?:CLAUDE_PROJECT_DIR|PWD|\{(?:CLAUDE_PROJECT_DIR|PWD)(?::?-[^}]{0,80})?\}|\((?:pwd|git rev-parse --show-toplevel[^)]{0,40})\))/;
const LAUNCHER_NAMES = new Set(['run', 'env', 'exec', ...SCRIPT_INTERPRETERS]);
const SHELL_NAMES = new Set(['sh', 'bash', 'zsh']);
const LEADING_ROOT_PATTERN = new RegExp(`^${PROJECT_ROOT_PATTERN.source}/`);

/** Maps a project path to its plugin path, or to undefined to keep it. `isExecuted` is false for a data file. */
export type PathRelocator = (path: string, isExecuted: boolean) => string | undefined;

/** Interprets `argument` as a project path. Returns undefined if it is outside the project or not a literal. */
function parseProjectPath(argument: string, root: string): string | undefined {
  const rest = argument.startsWith(`${root}/`)
    ? argument.slice(root.length + 1)
    : argument.replace(LEADING_ROOT_PATTERN, '');
  const path = posix.normalize(rest).replace(/\/$/, '');
  return /^(\/|\.\.?(\/|$)|$)|[$\n]/.test(path) ? undefined : path;
}

/**
 * Returns whether `argv[index]` is the program, or the first operand of an interpreter such as `python3` or `uv run`.
 */
function isExecutedArgument(argv: readonly string[], index: number): boolean {
  const isLauncherArgument = (word: string): boolean =>
    LAUNCHER_NAMES.has(posix.basename(word)) || /^-|^\w+=/.test(word);
  return argv.slice(0, index).every(isLauncherArgument);
}

function relocateArgument(
  word: string,
  isExecuted: boolean,
  root: string,
  relocate: PathRelocator,
): [string, string] | undefined {
  const flag = /^--[\w-]+=/.exec(word)?.[0] ?? '';
  const path = parseProjectPath(word.slice(flag.length), root);
  const target = path && relocate(path, isExecuted && !flag);
  return target ? [flag, target] : undefined;
}

/** Relocates the paths in the `argv` of a command that runs without a shell. */
export function relocateArgumentPaths(argv: readonly string[], root: string, relocate: PathRelocator): string[] {
  return argv.map((word, index) => {
    const relocated = relocateArgument(word, isExecutedArgument(argv, index), root, relocate);
    return relocated ? `${relocated[0]}${PLUGIN_ROOT}/${relocated[1]}` : word;
  });
}

export function prefixPluginRoot(target: string): string {
  return `"${PLUGIN_ROOT}/${target.replace(/[$`"\\]/g, '\\$&')}"`;
}

/** Relocates the paths in a shell line or script. Output redirections and all other text are unchanged. */
export function relocateShellPaths(text: string, root: string, relocate: PathRelocator): string {
  const edits: { pos: number; end: number; text: string }[] = [];

  function visitWord(word: Word, isExecuted: boolean, isLine: boolean): void {
    // Offsets inside escaped backticks are not relative to `text`.
    if (text.slice(word.pos, word.end) !== word.text) return;
    const relocated = isLine ? undefined : relocateArgument(word.value, isExecuted, root, relocate);
    const line = isLine && relocateShellPaths(word.value, root, relocate);
    if (relocated) edits.push({ pos: word.pos, end: word.end, text: relocated[0] + prefixPluginRoot(relocated[1]) });
    else if (line && line !== word.value) edits.push({ pos: word.pos, end: word.end, text: quoteWord(line) });
    else forEachChild(word, visitNode);
  }

  function visitNode(node: SyntaxNode): void {
    if (node.type === 'Word') visitWord(node, false, false);
    else if (node.type === 'Command') {
      const words = [node.name, ...node.args].filter((word) => word?.type === 'Word');
      const argv = words.map(({ value }) => value);
      const isShell = SHELL_NAMES.has(posix.basename(argv[0] ?? ''));
      for (const [index, word] of words.entries())
        visitWord(word, isExecutedArgument(argv, index), isShell && /^-\w*c$/.test(argv[index - 1] ?? ''));
      for (const other of [...node.prefix, ...node.suffix]) if (other.type !== 'Word') visitNode(other);
    } else if (node.type !== 'Redirect' || node.operator === '<') forEachChild(node, visitNode);
  }

  visitNode(parse(text));
  edits.sort((a, b) => a.pos - b.pos);
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.pos) + edit.text);
  return parts.join('') + text.slice(edits.at(-1)?.end ?? 0);
}
