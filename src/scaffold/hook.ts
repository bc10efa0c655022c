import { findClosestMatch } from '../base/closest-match.ts';
import { InputError } from '../base/input-error.ts';
import { LOCAL_SETTINGS_PATH, SCRIPTS_DIRECTORY, SETTINGS_PATH } from '../base/project-paths.ts';
import { HOOK_EVENTS, MATCHER_VALUES, TOOL_EVENTS } from '../clients/claude/events.ts';
import { createLauncherCommand } from '../clients/claude/launcher.ts';
import { isLikelyMilliseconds } from '../doctor/checks/hooks.ts';
import { checkMatcher } from '../doctor/checks/matchers.ts';
import { createUnsavedValue } from '../doctor/json-file.ts';
import { openJsonDraft } from '../plan/json-draft.ts';
import { mergeIgnore } from '../plan/merge-ignore.ts';
import { createFileChange, type FileChange } from '../plan/plan.ts';
import { toSingleLine } from '../render/markdown/quote.ts';
import { renderScaffoldTemplate } from '../render/scaffold-template.ts';
import type { WorkingTree } from '../repo/working-tree.ts';
import type { Scaffold } from './kind.ts';
import { getAnswer, type ScaffoldAnswers, type ScaffoldKind } from './kind.ts';

/** Short names for common events. The first is the default. */
const SHORT_NAMES = [
  { value: 'after_tool', event: 'PostToolUse', hint: 'after a tool succeeds' },
  { value: 'before_tool', event: 'PreToolUse', hint: 'before a tool runs; can block it' },
  { value: 'on_error', event: 'PostToolUseFailure', hint: 'after a tool fails' },
  { value: 'before_agent', event: 'UserPromptSubmit', hint: 'when you send a prompt' },
  { value: 'after_agent', event: 'Stop', hint: 'when Claude ends its turn' },
] as const;

const OTHER_EVENTS = HOOK_EVENTS.filter((event) => SHORT_NAMES.every((short) => short.event !== event));
const EVENTS_WITHOUT_MATCHER = [
  'UserPromptSubmit',
  'Stop',
  'PostToolBatch',
  'TeammateIdle',
  'TaskCreated',
  'TaskCompleted',
  'CwdChanged',
  'WorktreeCreate',
  'WorktreeRemove',
];
/** A hook on these events replaces Claude Code's own implementation, so an empty hook would break it. */
const REPLACING_EVENTS = ['WorktreeCreate', 'WorktreeRemove'];
/** These events pass `additionalContext` to the model without forcing another turn. */
const CONTEXT_EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
];
const MAX_TIMEOUT_SECONDS = 3600;

const getTrigger = (answers: ScaffoldAnswers): string => getAnswer(answers, 'event') || SHORT_NAMES[0].value;

function getEvent(answers: ScaffoldAnswers): string {
  const trigger = getTrigger(answers);
  return SHORT_NAMES.find(({ value }) => value === trigger)?.event ?? trigger;
}

function validateEvent(trigger: string): string | undefined {
  const known = [...SHORT_NAMES.map(({ value }) => value), ...HOOK_EVENTS];
  return known.includes(trigger)
    ? undefined
    : `There is no such event. Did you mean "${findClosestMatch(trigger, known)}"?`;
}

function validateMatcher(matcher: string, answers: ScaffoldAnswers): string | undefined {
  const event = getEvent(answers);
  if (EVENTS_WITHOUT_MATCHER.includes(event)) return `${event} takes no matcher: it would fire every time.`;
  const [first] = checkMatcher(event, createUnsavedValue(SETTINGS_PATH, matcher));
  return first?.message;
}

function validateTimeout(text: string): string | undefined {
  const seconds = /^\d+$/.test(text) ? Number(text) : 0;
  return seconds < 1 || seconds > MAX_TIMEOUT_SECONDS || isLikelyMilliseconds(seconds)
    ? `Give seconds, not milliseconds: a whole number from 1 to ${MAX_TIMEOUT_SECONDS}.`
    : undefined;
}

function planRegistration(workingTree: WorkingTree, file: string, event: string, group: object): FileChange {
  const before = workingTree.readText(file);
  const draft = openJsonDraft(file, before, undefined);
  draft.ensureList(['hooks', event]).push(group);
  return createFileChange(file, before, draft.serializeDraft().text);
}

function planLocalSettingsIgnore(workingTree: WorkingTree): FileChange {
  const before = workingTree.readText('.gitignore');
  const line = { id: LOCAL_SETTINGS_PATH, line: LOCAL_SETTINGS_PATH, covers: LOCAL_SETTINGS_PATH };
  return createFileChange('.gitignore', before, mergeIgnore([line], undefined, before, () => false).text);
}

export const hook: ScaffoldKind = {
  summary: 'a script or command that runs on an event',
  fields: [
    { flag: 'description', question: 'What is it for?' },
    {
      flag: 'event',
      question: 'When does it run?',
      choices: [...SHORT_NAMES, ...OTHER_EVENTS.map((value) => ({ value }))],
      validate: validateEvent,
    },
    {
      flag: 'matcher',
      question: 'Only for some? Names with | between them, as in Edit|Write (Enter for all)',
      isApplicable: (answers) => TOOL_EVENTS.includes(getEvent(answers)) || getEvent(answers) in MATCHER_VALUES,
      validate: validateMatcher,
    },
    { flag: 'command', question: 'The shell command to run (Enter for a script to edit)' },
    { flag: 'timeout', validate: validateTimeout },
  ],
  findNameConflict({ name, project }): string | undefined {
    if (name === 'plumbline') return "Plumbline's own hooks";
    const script = project
      .listNames(SCRIPTS_DIRECTORY)
      .find((other) => other.toLowerCase().replace(/\.\w+$/, '') === name);
    const launcher = JSON.stringify(createLauncherCommand(`${SCRIPTS_DIRECTORY}/${name}.cjs`));
    const settings = [SETTINGS_PATH, LOCAL_SETTINGS_PATH].find((file) => project.readText(file)?.includes(launcher));
    return script ? `${SCRIPTS_DIRECTORY}/${script}` : settings && `a hook in ${settings}`;
  },
  createScaffold({ name, workingTree }, answers): Scaffold {
    const script = `${SCRIPTS_DIRECTORY}/${name}.cjs`;
    const event = getEvent(answers);
    const [command, matcher, timeout] = ['command', 'matcher', 'timeout'].map((flag) => getAnswer(answers, flag));
    if (!command && REPLACING_EVENTS.includes(event))
      throw new InputError(`a ${event} hook replaces what git would do, so it needs --command`);
    const content = renderScaffoldTemplate(command ? 'hook-command.cjs' : 'hook-script.cjs', {
      script,
      event,
      trigger: getTrigger(answers),
      description: toSingleLine(getAnswer(answers, 'description')),
      command: JSON.stringify(command),
      isToolEvent: TOOL_EVENTS.includes(event),
      isPrompt: event === 'UserPromptSubmit',
      isStop: event.endsWith('Stop'),
      takesContext: CONTEXT_EVENTS.includes(event),
    });
    const handler = {
      type: 'command',
      command: createLauncherCommand(script),
      ...(timeout && { timeout: Number(timeout) }),
    };
    const group = { ...(matcher && { matcher }), hooks: [handler] };
    return {
      files: [
        createFileChange(script, undefined, content),
        // In a subdirectory, Claude Code loads only the local settings. An identical command in both files runs once.
        ...[SETTINGS_PATH, LOCAL_SETTINGS_PATH].map((file) => planRegistration(workingTree, file, event, group)),
        planLocalSettingsIgnore(workingTree),
      ],
      next: [
        `${script} is yours to edit, and runs on ${event} once Claude Code is restarted.`,
        ...(command ? [] : ['It lets everything through until you fill in its check.']),
      ],
    };
  },
};
