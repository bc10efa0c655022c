/** Programs that run a script file that is passed as an argument. */
export const SCRIPT_INTERPRETERS: readonly string[] = [
  ...['sh', 'bash', 'zsh', 'source', '.', 'pwsh'],
  ...['node', 'bun', 'deno', 'tsx', 'ts-node', 'npx', 'bunx'],
  ...['python', 'python3', 'py', 'uv', 'ruby', 'perl', 'php'],
];

const SCRIPT_PATH_PATTERN = /^[^\s-]\S*\.(sh|bash|[cm]?[jt]s|py|rb|pl|php|ps1)$/;

/** Returns whether `path` has the extension of a script file and is not an option. */
export function hasScriptExtension(path: string): boolean {
  return SCRIPT_PATH_PATTERN.test(path.replaceAll(' ', ''));
}
