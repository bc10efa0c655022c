import { posix } from 'node:path';
import { getRelativePath } from '../base/paths.ts';
import { type FrontMatter, readFrontMatter } from '../clients/claude/front-matter.ts';
import { getStringAt } from '../formats/document.ts';
import { type FileReader, joinChildPath, listMarkdownFiles } from './file-reader.ts';

/** An agent, skill, command or rule. */
export interface Definition {
  readonly kind: 'agent' | 'skill' | 'command' | 'rule';
  readonly file: string;
  /** The name by which it is invoked, without a plugin prefix. */
  readonly name: string;
  readonly frontMatter: FrontMatter;
  /** The directory of the plugin that contains `file`. Undefined for a project's definition. */
  readonly plugin: string | undefined;
}

/** Returns the definition in `file`, or an empty array if it is unreadable. An agent's `name` overrides `defaultName`. */
export function readDefinition(
  files: FileReader,
  kind: Definition['kind'],
  file: string,
  defaultName: string,
  plugin?: string,
): Definition[] {
  const text = files.readText(file);
  if (text === undefined) return [];
  const frontMatter = readFrontMatter(text);
  const declaredName = kind === 'agent' ? getStringAt(frontMatter.fields, ['name']) : undefined;
  return [{ kind, file, name: declaredName ?? defaultName, frontMatter, plugin }];
}

/** Reads the Markdown files in `directory` recursively. The default name of `a/b.md` is `a:b`. */
export function readDefinitions(
  files: FileReader,
  kind: Definition['kind'],
  directory: string,
  plugin?: string,
): Definition[] {
  return listMarkdownFiles(files, directory).flatMap((file) => {
    const defaultName = getRelativePath(directory, file).slice(0, -'.md'.length).replaceAll('/', ':');
    return readDefinition(files, kind, file, defaultName, plugin);
  });
}

/** Reads each child of `directory` that contains a SKILL.md. In a plugin, `directory` itself may be the skill. */
export function readSkills(files: FileReader, directory: string, plugin?: string): Definition[] {
  const isSkillDirectory = (path: string): boolean => files.listNames(path).includes('SKILL.md');
  const isSingleSkill = plugin !== undefined && isSkillDirectory(directory);
  const candidates = isSingleSkill
    ? [directory]
    : files.listNames(directory).map((name) => joinChildPath(directory, name));
  return candidates
    .filter(isSkillDirectory)
    .flatMap((path) => readDefinition(files, 'skill', joinChildPath(path, 'SKILL.md'), posix.basename(path), plugin));
}

/** Reads the agents, skills and commands in `directory`, which is laid out like `.claude`. */
export function readAllDefinitions(files: FileReader, directory: string): Definition[] {
  return [
    ...readDefinitions(files, 'agent', joinChildPath(directory, 'agents')),
    ...readSkills(files, joinChildPath(directory, 'skills')),
    ...readDefinitions(files, 'command', joinChildPath(directory, 'commands')),
  ];
}
