import { type FrontMatter, isTruthyField } from '../clients/claude/front-matter.ts';
import { MAX_SKILL_DESCRIPTION } from '../clients/claude/skills.ts';
import { parseToolList } from '../clients/claude/tools.ts';

/** Matches up to 100 characters of the first non-blank line, without a heading marker. */
const FIRST_LINE_PATTERN = /[^\s#].{0,99}/;

/** Returns an agent's entry in the listing that the model receives, or an empty string if the agent does not load. */
export function formatAgentListing({ fields: { name, description, tools } }: FrontMatter): string {
  if (typeof name !== 'string' || typeof description !== 'string') return '';
  return `- ${name}: ${description} (Tools: ${parseToolList(tools).join(', ') || 'All tools'})`;
}

/** Returns `description`, which defaults to the first line of the body, joined with `when_to_use`. */
export function getSkillDescription({ fields, body }: FrontMatter): string {
  const description = typeof fields.description === 'string' ? fields.description : FIRST_LINE_PATTERN.exec(body)?.[0];
  return [description, fields.when_to_use].filter((part) => typeof part === 'string').join(' - ');
}

/** Returns the listing entry of a skill or command, or an empty string if it is manual-only or path-scoped. */
export function formatSkillListing(name: string, frontMatter: FrontMatter): string {
  if (isTruthyField(frontMatter.fields['disable-model-invocation']) || frontMatter.fields.paths) return '';
  return `- ${name}: ${getSkillDescription(frontMatter).slice(0, MAX_SKILL_DESCRIPTION)}`;
}
