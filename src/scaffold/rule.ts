import { RULES_DIRECTORY } from '../base/project-paths.ts';
import { renderFrontMatter } from '../render/markdown/front-matter.ts';
import type { Scaffold, ScaffoldKind } from './kind.ts';
import {
  createDescriptionField,
  createMarkdownFile,
  findEntryIgnoringCase,
  INSTRUCTIONS_FIELD,
} from './markdown-file.ts';

export const rule: ScaffoldKind = {
  summary: 'a standing instruction, for all files or some',
  fields: [
    createDescriptionField('The rule, in a sentence', 'the rule itself'),
    { flag: 'paths', question: 'For which files? Globs such as src/**/*.ts, with commas (Enter for all)' },
    { ...INSTRUCTIONS_FIELD, question: 'Details or examples, in Markdown (Enter for none)' },
  ],
  findNameConflict: (target) => findEntryIgnoringCase(target, RULES_DIRECTORY, `${target.name}.md`),
  createScaffold(target, answers): Scaffold {
    const path = `${RULES_DIRECTORY}/${target.name}.md`;
    // A comma inside braces is part of a glob.
    const globs = (answers.get('paths') ?? []).flatMap((list) => list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []);
    const paths = globs.map((glob) => glob.trim().replace(/^\.\//, '')).filter(Boolean);
    const when = paths.length > 0 ? 'when Claude reads a matching file' : 'in every new session';
    return {
      files: [createMarkdownFile(path, paths.length > 0 ? renderFrontMatter({ paths }) : '', target, answers, 'rule')],
      next: [`${path} is yours to edit. It loads ${when}.`],
    };
  },
};
