import { InputError } from '../base/input-error.ts';
import { getSkillPath, SKILLS_DIRECTORY } from '../base/project-paths.ts';
import { BUILT_IN_SKILLS } from '../clients/claude/skills.ts';
import { createFileChange, type FileChange } from '../plan/plan.ts';
import { renderFrontMatter } from '../render/markdown/front-matter.ts';
import { toSingleLine } from '../render/markdown/quote.ts';
import { renderScaffoldTemplate } from '../render/scaffold-template.ts';
import type { Scaffold } from './kind.ts';
import { getAnswer, type ScaffoldKind } from './kind.ts';
import {
  createDescriptionField,
  createMarkdownFile,
  findDefinitionFile,
  findEntryIgnoringCase,
  INSTRUCTIONS_FIELD,
} from './markdown-file.ts';

const INVOKERS = {
  both: {},
  user: { 'disable-model-invocation': true },
  claude: { 'user-invocable': false },
} as const;

export const INVOKER_NAMES = Object.keys(INVOKERS);

const UNRELATED_REQUEST = 'What is 17 times 23?';

function createEvalCases(directory: string, name: string, request: string): FileChange[] {
  const cases = [
    { id: 'triggers', prompt: request, triggers: true },
    { id: 'stays-out', prompt: UNRELATED_REQUEST, triggers: false },
  ];
  return cases.map(({ id, prompt, triggers }) => {
    const view = { id, skill: JSON.stringify(name), prompt: JSON.stringify(toSingleLine(prompt)), triggers };
    return createFileChange(
      `${directory}/evals/${id}/case.yaml`,
      undefined,
      renderScaffoldTemplate('eval-case.yaml', view),
    );
  });
}

export const skill: ScaffoldKind = {
  summary: 'a procedure or reference, loaded when it is needed',
  fields: [
    createDescriptionField('What does it do, and when should it be used?', 'what it does and when to use it'),
    {
      flag: 'invoke',
      question: 'Who starts it?',
      choices: [
        { value: 'both', label: 'Claude or me' },
        { value: 'user', label: 'Only me', hint: 'for steps with side effects' },
        { value: 'claude', label: 'Only Claude', hint: 'for background knowledge' },
      ],
    },
    { flag: 'argument-hint' },
    INSTRUCTIONS_FIELD,
    { flag: 'evals' },
    {
      flag: 'example',
      question: 'A request that should trigger it, for starter eval cases (Enter for none)',
      isApplicable: (answers) => getAnswer(answers, 'invoke') !== 'user',
    },
  ],
  findNameConflict: (target) =>
    BUILT_IN_SKILLS.includes(target.name)
      ? `the built-in /${target.name}`
      : (findEntryIgnoringCase(target, SKILLS_DIRECTORY, target.name) ?? findDefinitionFile(target, false)),
  createScaffold(target, answers): Scaffold {
    const { name } = target;
    const directory = `${SKILLS_DIRECTORY}/${name}`;
    const invoker = (getAnswer(answers, 'invoke') || 'both') as keyof typeof INVOKERS;
    const description = getAnswer(answers, 'description');
    const hint = getAnswer(answers, 'argument-hint');
    const request = getAnswer(answers, 'example') || (answers.has('evals') && description);
    if (request && invoker === 'user')
      throw new InputError('eval cases test when Claude starts a skill, which --invoke user rules out');
    const frontMatter = renderFrontMatter({
      name,
      description,
      ...(hint && { 'argument-hint': hint }),
      ...INVOKERS[invoker],
    });
    const use = invoker === 'claude' ? 'Claude loads it when the description fits' : `Run it with /${name}`;
    return {
      files: [
        createMarkdownFile(getSkillPath(name), frontMatter, target, answers, 'skill'),
        ...(request ? createEvalCases(directory, name, request) : []),
      ],
      next: [
        `${getSkillPath(name)} is yours to edit. ${use}.`,
        ...(request
          ? [
              'Its cases call the model on your account, and without --no-publish the report is uploaded:',
              `  claude plugin eval ${directory} --no-publish --ablation none`,
            ]
          : []),
      ],
    };
  },
};
