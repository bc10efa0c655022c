/** Captures the script path, with or without Node options before `-e`. */
const LAUNCHER_SCRIPT_PATTERN = /^node(?: --\S+)* -e "[^"]*'\/(\.claude\/hooks\/[^']+)'/;

/**
 * Creates the hook command that runs the project's `script`. In a session that starts in a subdirectory,
 * `CLAUDE_PROJECT_DIR` is that subdirectory, so the command searches its ancestors up to the repository root.
 * `startCode` then runs the script, whose path is `d+f`; `node -e` provides the built-in modules as globals. The command
 * contains nothing that sh or PowerShell would expand.
 */
export function createLauncherCommand(script: string, startCode = 'e(d+f)&&require(d+f)'): string {
  const declarations = `let d=path.resolve(process.env.CLAUDE_PROJECT_DIR||'.'),f='/${script}',e=fs.existsSync;`;
  const ancestorSearch = "while(!e(d+f)&&!e(d+'/.git')&&d!=(d=path.dirname(d)));";
  return `node -e "${declarations}${ancestorSearch}${startCode}"`;
}

/** Returns the project path of the script that `command` starts, if it is a launcher of any release. */
export function getLauncherScript(command: string): string | undefined {
  return LAUNCHER_SCRIPT_PATTERN.exec(command)?.[1];
}
