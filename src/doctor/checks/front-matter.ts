import { findClosestMatch } from '../../base/closest-match.ts';
import { AGENT_FIELD_CHOICES, AGENT_FIELDS } from '../../clients/claude/agents.ts';
import { getFieldLine, readFrontMatter } from '../../clients/claude/front-matter.ts';
import { isKnownModel, MODELS } from '../../clients/claude/models.ts';
import { SKILL_FIELD_CHOICES, SKILL_FIELDS } from '../../clients/claude/skills.ts';
import { getPositionAt } from '../../formats/document.ts';
import type { Definition } from '../definitions.ts';
import {
  createFinding,
  createTextRepair,
  type Finding,
  type FindingLocation,
  type Findings,
  quoteExcerpt,
} from '../finding.ts';
import { defineError, defineRules, defineWarning, type Rule } from '../rule.ts';
import { formatSuggestion } from '../suggestions.ts';

export const FRONT_MATTER_RULES = defineRules({
  'front-matter-broken': defineError(
    "Front matter is not closed or not YAML. A project's agent is dropped; anything else loses all its fields.",
    'Quote the value, or write it as an indented block after `key: |`. Close the front matter with `---`.',
  ),
  'front-matter-misplaced': defineError(
    "Text precedes the opening `---`. A project's agent is dropped; anything else loses all its fields.",
    'Make `---` the first line of the file.',
    'Removes blank lines before it.',
  ),
  'front-matter-cut': defineError(
    'Three dashes inside front matter end it there, and the fields after them are lost.',
    'Remove the dashes, or use fewer.',
  ),
  'field-unknown': defineWarning(
    'A field is misspelled, or belongs to another kind of file, and is ignored.',
    'Rename the field.',
    "Renames a rule's `globs` to `paths`.",
  ),
  'field-value-unknown': defineWarning(
    'A field has a value that Claude Code does not know.',
    'Use one of the listed values.',
  ),
  'field-ignored': defineWarning(
    "A field has no effect in a plugin's agent or settings, or in the default agent.",
    'Remove it, or move its content to the body or to settings.',
  ),
  'description-missing': defineWarning(
    'A skill or plugin agent has no description, so Claude cannot tell when to use it.',
    'Add a `description` that says what it does and when to use it.',
  ),
  'description-cut': defineWarning(
    "A description is truncated: it exceeds a skill's 1,536 characters, or ` #` starts a YAML comment in it.",
    'Shorten it, with the trigger first; quote it if it contains `#`.',
  ),
  'model-unknown': defineWarning(
    '`model` is neither an alias nor a model id. It is sent to the API as written.',
    'Use inherit, fable, opus, sonnet, haiku or a full model id.',
  ),
});

type DefinitionKind = Definition['kind'];

const KNOWN_FIELDS: Readonly<Record<DefinitionKind, readonly string[]>> = {
  agent: AGENT_FIELDS,
  skill: SKILL_FIELDS,
  command: SKILL_FIELDS,
  rule: ['paths'],
};

/** Maps a field of another definition kind, or of another client, to its equivalent for each kind. */
const EQUIVALENT_FIELDS: Readonly<Record<DefinitionKind, Readonly<Record<string, string>>>> = {
  agent: { 'allowed-tools': 'tools', allowedTools: 'tools', allowed_tools: 'tools' },
  skill: { tools: 'allowed-tools' },
  command: { tools: 'allowed-tools' },
  rule: { globs: 'paths', applyTo: 'paths' },
};

/** A `---` after more text than this is treated as an example or a horizontal rule. */
const MAX_PREAMBLE_LENGTH = 4000;
const MAX_PREAMBLE_LINES = 5;
/** The maximum edit distance is 1 for field names up to this length, and 2 for longer names. */
const MAX_SHORT_FIELD_LENGTH = 8;

const DELIMITER_BEFORE_FIELD_PATTERN = /^[ \t]*---[ \t]*\r?\n(?=[\w-]+:)/m;
const HTML_COMMENT_PATTERN = /<!--.*?-->/gs;

export function getFieldLocation({ file, frontMatter }: Definition, field: string): FindingLocation {
  return { file, line: getFieldLine(frontMatter, field) };
}

export function createFieldFinding(rule: Rule, definition: Definition, field: string, message: string): Finding {
  return createFinding(rule, getFieldLocation(definition, field), message);
}

function removeLeadingWhitespace(text: string): string {
  return text.replace(/^(\uFEFF?)\s+/, '$1');
}

/** Returns a finding if the body contains front matter that is unclosed or does not start on line 1. */
function checkUnrecognizedFrontMatter(
  { file, frontMatter: { body }, kind }: Definition,
  consequence: string,
): Finding | undefined {
  const offset = body.slice(0, MAX_PREAMBLE_LENGTH).search(DELIMITER_BEFORE_FIELD_PATTERN);
  if (offset < 0) return undefined;
  const location = { file, line: getPositionAt(body, offset).line };
  if (body.startsWith('---'))
    return createFinding(
      FRONT_MATTER_RULES['front-matter-broken'],
      location,
      `The front matter is never closed. ${consequence}`,
    );
  const preamble = body.slice(0, offset);
  const preambleLineCount = preamble.replace(HTML_COMMENT_PATTERN, '').trim().split('\n').length;
  if (preambleLineCount > MAX_PREAMBLE_LINES || preamble.includes('```')) return undefined;
  const { fields } = readFrontMatter(body.slice(offset).trimStart());
  if (!KNOWN_FIELDS[kind].some((field) => field in fields)) return undefined;
  const repair = preamble.trim() ? undefined : createTextRepair(file, removeLeadingWhitespace);
  return createFinding(
    FRONT_MATTER_RULES['front-matter-misplaced'],
    location,
    `Front matter must start on line 1. ${consequence}`,
    repair,
  );
}

/** Returns a finding if a syntax error makes Claude Code lose some or all of the fields of `definition`. */
export function checkFrontMatterSyntax(definition: Definition): Finding | undefined {
  const { file, frontMatter, kind, plugin } = definition;
  const { isPresent, source, bodyLine, syntaxError } = frontMatter;
  const isProjectAgent = kind === 'agent' && plugin === undefined;
  const consequence = isProjectAgent ? 'Claude Code drops this agent.' : `The ${kind} loads without any of its fields.`;
  if (!isPresent) return checkUnrecognizedFrontMatter(definition, consequence);
  if (source !== '' && !source.endsWith('\n'))
    return createFinding(
      FRONT_MATTER_RULES['front-matter-cut'],
      { file, line: bodyLine },
      'Claude Code ends the front matter at the "---" in this line.',
    );
  if (!syntaxError) return undefined;
  // The text after the colon quotes the source, which may contain a secret.
  const [reason] = syntaxError.reason.split(': ');
  return createFinding(
    FRONT_MATTER_RULES['front-matter-broken'],
    { file, line: syntaxError.line },
    `Not valid YAML: ${reason}. ${consequence}`,
  );
}

function removeSeparators(field: string): string {
  return field.replace(/[-_]/g, '');
}

/** Returns the known field of which `field` is an equivalent or a misspelling. */
function findIntendedField(kind: DefinitionKind, field: string): string | undefined {
  // `agents` is a common user-defined field, one edit away from `agent`.
  if (field === 'agents') return undefined;
  if (Object.hasOwn(EQUIVALENT_FIELDS[kind], field)) return EQUIVALENT_FIELDS[kind][field];
  const maxDistance = field.length > MAX_SHORT_FIELD_LENGTH ? 2 : 1;
  const match = findClosestMatch(removeSeparators(field), KNOWN_FIELDS[kind].map(removeSeparators), maxDistance);
  return KNOWN_FIELDS[kind].find((knownField) => removeSeparators(knownField) === match);
}

/** Reports unknown fields that resemble a known one. Other unknown fields are user-defined metadata. */
function* checkFieldNames(definition: Definition): Findings {
  const { kind, file } = definition;
  const { fields } = definition.frontMatter;
  // A Cursor rule with `alwaysApply` is meant to load regardless of its `globs`.
  if (fields.alwaysApply === true) return;
  for (const field of Object.keys(fields).filter((key) => fields[key] && !KNOWN_FIELDS[kind].includes(key))) {
    const intendedField = findIntendedField(kind, field);
    if (!intendedField || intendedField in fields) continue;
    const consequence = kind === 'rule' ? ', so the rule always loads' : '';
    const message = `Claude Code ignores ${quoteExcerpt(field)} here${consequence}. Did you mean "${intendedField}"?`;
    const repair = field === 'globs' ? createTextRepair(file, (text) => text.replace(/^globs:/m, 'paths:')) : undefined;
    yield createFinding(FRONT_MATTER_RULES['field-unknown'], getFieldLocation(definition, field), message, repair);
  }
}

function* checkFieldValues(definition: Definition): Findings {
  const { fields, fieldSyntax } = definition.frontMatter;
  const choicesByField = definition.kind === 'agent' ? AGENT_FIELD_CHOICES : SKILL_FIELD_CHOICES;
  for (const [field, choices] of Object.entries(choicesByField)) {
    const value = fields[field];
    const isNumericEffort = field === 'effort' && typeof value === 'number';
    if (!value || choices.includes(`${value}`) || isNumericEffort) continue;
    const message = `${field} is ${quoteExcerpt(value)}, but takes ${choices.join(', ')}.`;
    yield createFieldFinding(FRONT_MATTER_RULES['field-value-unknown'], definition, field, message);
  }
  if (fields.model && !isKnownModel(`${fields.model}`)) {
    const message = `${quoteExcerpt(fields.model)} is not a known model.${formatSuggestion(`${fields.model}`, MODELS)}`;
    yield createFieldFinding(FRONT_MATTER_RULES['model-unknown'], definition, 'model', message);
  }
  if (fieldSyntax.get('description')?.isTruncatedByComment) {
    const message = 'YAML reads the rest of this description, from " #", as a comment.';
    yield createFieldFinding(FRONT_MATTER_RULES['description-cut'], definition, 'description', message);
  }
}

export function* checkFields(definition: Definition): Findings {
  yield* checkFieldNames(definition);
  if (definition.kind !== 'rule') yield* checkFieldValues(definition);
}
