import { posix } from 'node:path';
import { SKILLS_DIRECTORY } from '../../base/project-paths.ts';
import { isTruthyField, readFrontMatter } from '../../clients/claude/front-matter.ts';
import { MAX_SKILL_DESCRIPTION, MAX_SKILL_NAME, SKILL_LISTING_BUDGET } from '../../clients/claude/skills.ts';
import { parseToolNames } from '../../clients/claude/tools.ts';
import type { DoctorContext } from '../context.ts';
import type { DefinitionIndex } from '../definition-index.ts';
import type { Definition } from '../definitions.ts';
import { joinChildPath } from '../file-reader.ts';
import { createFinding, type Findings } from '../finding.ts';
import { formatSkillListing, getSkillDescription } from '../listing.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { checkAgentReference } from './agents.ts';
import { createFieldFinding, FRONT_MATTER_RULES, getFieldLocation } from './front-matter.ts';
import { checkToolNames } from './tool-names.ts';

export const SKILL_RULES = defineRules({
  'name-unportable': defineWarning(
    "A skill's name contains spaces or exceeds the 64 characters that the Agent Skills format allows.",
    'Use a short name of lower-case letters, digits and hyphens.',
  ),
  'skill-misplaced': defineError(
    'A skill is not at exactly `skills/<name>/SKILL.md`, and does not load.',
    'Move it there.',
  ),
  'skill-listing-full': defineWarning(
    'The skill descriptions overflow their listing, so some skills are listed by name only.',
    'Shorten descriptions, or mark rarely used skills `disable-model-invocation: true`.',
  ),
});

const MAX_LAYOUT_DEPTH = 3;
/** Deeper Markdown files are assumed to be supporting files. */
const MAX_LOOSE_FILE_DEPTH = 1;
const INACTIVE_DIRECTORIES: ReadonlySet<string> = new Set([
  'node_modules',
  'archive',
  'archived',
  'disabled',
  'template',
  'templates',
]);

/** Checks the fields of a skill or a command. */
export function* checkSkill(skill: Definition, definitionIndex: DefinitionIndex): Findings {
  const { fields } = skill.frontMatter;
  const isListed = !isTruthyField(fields['disable-model-invocation']);
  const lacksDescription = !fields.description || typeof fields.description === 'object';
  if (skill.kind === 'skill' && isListed && lacksDescription) {
    const message = 'With no description, this skill is listed by its first line.';
    yield createFieldFinding(FRONT_MATTER_RULES['description-missing'], skill, 'description', message);
  }
  const descriptionLength = getSkillDescription(skill.frontMatter).length;
  if (isListed && descriptionLength > MAX_SKILL_DESCRIPTION) {
    const message = `Claude sees ${MAX_SKILL_DESCRIPTION} of this description's ${descriptionLength} characters.`;
    yield createFieldFinding(FRONT_MATTER_RULES['description-cut'], skill, 'description', message);
  }
  const name = `${fields.name ?? skill.name}`;
  const hasWhitespace = /\s/.test(name);
  if (skill.kind === 'skill' && (name.length > MAX_SKILL_NAME || hasWhitespace)) {
    const message = hasWhitespace ? 'The name contains a space.' : `The name has ${name.length} characters.`;
    yield createFieldFinding(SKILL_RULES['name-unportable'], skill, 'name', message);
  }
  yield* checkToolNames(parseToolNames(fields['allowed-tools']), () => getFieldLocation(skill, 'allowed-tools'));
  if (fields.context === 'fork' && typeof fields.agent === 'string')
    yield* checkAgentReference(fields.agent, definitionIndex, getFieldLocation(skill, 'agent'));
}

/** Returns why `file`, which is `depth` directories below a skills directory, is a skill that does not load. */
function findLayoutError(
  project: DoctorContext,
  file: string,
  depth: number,
  loadedFiles: ReadonlySet<string>,
): string | undefined {
  const name = posix.basename(file);
  if (name === 'SKILL.md') return depth === 0 ? 'it needs its own directory' : 'its directory is nested too deeply';
  if (name.toLowerCase() === 'skill.md') return 'the name must be SKILL.md on a case-sensitive file system';
  if (!name.endsWith('.md') || depth > MAX_LOOSE_FILE_DEPTH || name.toLowerCase().startsWith('readme'))
    return undefined;
  if (loadedFiles.has(`${file.slice(0, -'.md'.length)}/SKILL.md`)) return undefined;
  const { fields } = readFrontMatter(project.readText(file) ?? '');
  if (!('name' in fields && 'description' in fields)) return undefined;
  return depth === 0 ? `it must be ${posix.basename(name, '.md')}/SKILL.md` : 'it must be named SKILL.md';
}

/** Reports the skills in `directory` and its subdirectories that are not in `loadedFiles`. */
export function* checkSkillLayout(
  project: DoctorContext,
  directory: string,
  loadedFiles: ReadonlySet<string>,
  depth = 0,
): Findings {
  // The other files in a skill's directory are its supporting files.
  if (loadedFiles.has(joinChildPath(directory, 'SKILL.md'))) return;
  for (const name of project.listNames(directory)) {
    if (name.startsWith('.') || name.startsWith('_') || INACTIVE_DIRECTORIES.has(name)) continue;
    const path = joinChildPath(directory, name);
    const error = findLayoutError(project, path, depth, loadedFiles);
    if (error)
      yield createFinding(
        SKILL_RULES['skill-misplaced'],
        { file: path, line: 1 },
        `Claude Code does not load this skill: ${error}.`,
      );
    else if (!name.endsWith('.md') && depth < MAX_LAYOUT_DEPTH)
      yield* checkSkillLayout(project, path, loadedFiles, depth + 1);
  }
}

export function* checkSkillListing(definitions: readonly Definition[]): Findings {
  const entries = definitions
    .filter(({ kind, plugin }) => kind !== 'agent' && plugin === undefined)
    .map((skill) => ({ skill, length: formatSkillListing(skill.name, skill.frontMatter).length }))
    .sort((left, right) => right.length - left.length);
  const totalLength = entries.reduce((sum, { length }) => sum + length, 0);
  if (!entries[0] || totalLength <= SKILL_LISTING_BUDGET) return;
  const message = `The listing of ${SKILLS_DIRECTORY} has ${totalLength} characters, and the limit is about ${SKILL_LISTING_BUDGET}. This is its longest entry.`;
  yield createFieldFinding(SKILL_RULES['skill-listing-full'], entries[0].skill, 'description', message);
}
