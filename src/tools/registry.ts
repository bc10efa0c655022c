import { C_TOOLS } from './ecosystems/c.ts';
import { DART_TOOLS } from './ecosystems/dart.ts';
import { DENO_TOOLS } from './ecosystems/deno.ts';
import { DOCKER_TOOLS } from './ecosystems/docker.ts';
import { DOCS_TOOLS } from './ecosystems/docs.ts';
import { DOTNET_TOOLS } from './ecosystems/dotnet.ts';
import { ELIXIR_TOOLS } from './ecosystems/elixir.ts';
import { GO_TOOLS } from './ecosystems/go.ts';
import { GRADLE_TOOLS } from './ecosystems/gradle.ts';
import { MAVEN_TOOLS } from './ecosystems/maven.ts';
import { NODE_TOOLS } from './ecosystems/node.ts';
import { PHP_TOOLS } from './ecosystems/php.ts';
import { PYTHON_TOOLS } from './ecosystems/python.ts';
import { RUBY_TOOLS } from './ecosystems/ruby.ts';
import { RUST_TOOLS } from './ecosystems/rust.ts';
import { SHELL_TOOLS } from './ecosystems/shell.ts';
import { SWIFT_TOOLS } from './ecosystems/swift.ts';
import type { CommandTraits, Launcher, Tool, ToolCommand } from './tool.ts';

/** Within an ecosystem, detection prefers the earlier of two tools that serve the same purpose. */
const TOOLS_BY_ECOSYSTEM = {
  node: NODE_TOOLS,
  deno: DENO_TOOLS,
  python: PYTHON_TOOLS,
  go: GO_TOOLS,
  rust: RUST_TOOLS,
  dotnet: DOTNET_TOOLS,
  dart: DART_TOOLS,
  ruby: RUBY_TOOLS,
  php: PHP_TOOLS,
  swift: SWIFT_TOOLS,
  elixir: ELIXIR_TOOLS,
  c: C_TOOLS,
  gradle: GRADLE_TOOLS,
  maven: MAVEN_TOOLS,
  shell: SHELL_TOOLS,
  docker: DOCKER_TOOLS,
  docs: DOCS_TOOLS,
};

export type EcosystemId = keyof typeof TOOLS_BY_ECOSYSTEM;

export interface RegisteredTool extends Tool {
  readonly ecosystem: EcosystemId;
  readonly commandStack: string;
}

/** A command, merged with the record of its tool. */
type RegisteredCommand = RegisteredTool & ToolCommand;

export const TOOLS: readonly RegisteredTool[] = Object.entries(TOOLS_BY_ECOSYSTEM).flatMap(([ecosystem, tools]) =>
  tools.map((tool) => ({ commandStack: ecosystem, ...tool, ecosystem: ecosystem as EcosystemId })),
);

const toolsByName = new Map<string, RegisteredTool>();
const commandsByName = new Map<string, RegisteredCommand>();
const launchersByName = new Map<string, Launcher>();
for (const tool of TOOLS) {
  for (const name of [tool.name, ...(tool.aliases ?? [])]) toolsByName.set(name, tool);
  for (const [name, launcher] of Object.entries(tool.launchers ?? {})) launchersByName.set(name, launcher);
  for (const [name, command] of Object.entries(tool.commands ?? {})) {
    commandsByName.set(name, { ...tool, ...(typeof command === 'string' ? { capability: command } : command) });
  }
}

/** Returns the record of the tool that has this name or alias. */
export function getTool(name: string): RegisteredTool | undefined {
  return toolsByName.get(name);
}

export function listTools(ecosystem: EcosystemId): RegisteredTool[] {
  return TOOLS.filter((tool) => tool.ecosystem === ecosystem);
}

/** Returns the command that has this name, such as `go test`. */
export function getCommand(name: string): RegisteredCommand | undefined {
  return commandsByName.get(name);
}

/** Returns the launcher that has this name, such as `uv run`. */
export function getLauncher(name: string): Launcher | undefined {
  return launchersByName.get(name);
}

/** Returns the traits of a command (`ToolUse.name`) or of a tool. An unknown `name` has none. */
export function getTraits(name: string): CommandTraits {
  return getCommand(name) ?? getTool(name) ?? {};
}

const knownPrograms = new Set([
  ...[...commandsByName.keys(), ...launchersByName.keys()].map((name) => name.replace(/ .*/, '')),
  ...TOOLS.filter((tool) => tool.goals).map((tool) => tool.name),
]);

/** Returns whether `program` is the executable of a known command, launcher or build tool. */
export function isToolProgram(program: string): boolean {
  return knownPrograms.has(program);
}
