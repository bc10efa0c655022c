import { applyPlan } from '../apply/apply.ts';
import { listFilesLosingSecrets } from '../apply/undo-journal.ts';
import { planGitExclude } from '../plan/git-exclude.ts';
import { hasWrites, isChange, isWrite, type Plan } from '../plan/plan.ts';
import { openWorkingTree } from '../repo/working-tree.ts';
import { getConsentHint } from './arguments.ts';
import { EXIT_CODES, type Invocation } from './command.ts';
import { reviewPlan } from './interview/review.ts';
import { serializeExcludeChange, serializePlan } from './output/json.ts';
import { describeExcludeChange, formatPreview, formatWarnings } from './output/preview.ts';
import { formatCount, joinLines, type Printable, printError, printJson, printLines } from './output/terminal.ts';
import { isWriteAllowed } from './project-root.ts';

export interface ExecutePlanOptions {
  /** False if the plan is not recorded in the project's undo journal, as for a plan outside a project. */
  readonly isUndoable?: boolean;
  /** True if the user has already reviewed and confirmed the plan. */
  readonly isReviewed?: boolean;
  /** Lines that are appended to the preview. */
  readonly notes?: readonly Printable[];
  /** The label of the confirming choice in a terminal. Defaults to "Write". */
  readonly confirmLabel?: string;
  /** The message that is printed if the plan changes nothing. */
  readonly noChangesMessage?: string;
  /** Called after the plan is applied. With `--json`, the fields that it returns are added to the output. */
  readonly onApplied?: () => Promise<object>;
  /** If true, `onApplied` is also called for a plan without writes, provided that writing is allowed. */
  readonly alwaysCallsOnApplied?: boolean;
}

export function printPreview(plan: Plan, invocation: Invocation, notes: readonly Printable[] = []): void {
  const preview = formatPreview(plan, invocation.hasOption('dry-run') ? 'full' : 'summary');
  printLines(joinLines(preview), ...notes, ...formatWarnings(plan));
}

function addLostSecretWarning(plan: Plan): Plan {
  const paths = listFilesLosingSecrets(openWorkingTree(plan.root), plan);
  if (paths.length === 0) return plan;
  const warning = `This deletes a secret from ${paths.join(', ')}. The undo journal stores no secrets, so "undo" restores it only if it is still in the answers or in HEAD.`;
  return { ...plan, warnings: [...plan.warnings, warning] };
}

/** Prints an error if `plan` was left unwritten for lack of consent or has conflicts, and returns the exit code. */
function reportOutcome(plan: Plan, invocation: Invocation, isWritten: boolean): number {
  if (hasWrites(plan) && !isWritten && !invocation.hasOption('dry-run')) {
    printError(
      `Nothing was written, since there is no terminal to ask in. Pass --yes to write, or --dry-run to preview.${getConsentHint()}`,
    );
    return EXIT_CODES.error;
  }
  const conflictPaths = plan.files.filter(({ action }) => action === 'conflict').map(({ path }) => path);
  if (conflictPaths.length === 0) return EXIT_CODES.success;
  printError(
    `Your version stays in ${conflictPaths.join(', ')}, where Plumbline changed the same lines. Resolve the conflict with --on-conflict keep or --on-conflict replace.`,
  );
  return EXIT_CODES.failure;
}

/** Previews `requestedPlan`, gets the user's consent and applies it. Resolves to the exit code. */
export async function executePlan(
  requestedPlan: Plan,
  invocation: Invocation,
  options: ExecutePlanOptions = {},
): Promise<number> {
  const {
    isUndoable = true,
    confirmLabel = 'Write',
    noChangesMessage = 'Nothing to change: all is up to date.',
  } = options;
  const isJson = invocation.hasOption('json');
  const plan = isUndoable || requestedPlan.isJournalledInGit ? addLostSecretWarning(requestedPlan) : requestedPlan;
  const excludeChange = planGitExclude(plan);
  const hasExcludeChange = excludeChange !== undefined;
  const shouldWrite = (hasWrites(plan) || hasExcludeChange) && isWriteAllowed(invocation);

  if (!isJson && !options.isReviewed) {
    const notes = [...describeExcludeChange(excludeChange), ...(options.notes ?? [])];
    const hasPreview = hasExcludeChange || plan.files.some((change) => isChange(change) || change.note);
    if (shouldWrite && invocation.isInteractive)
      await reviewPlan(plan, [{ value: 'write', label: confirmLabel }], notes, confirmLabel);
    else if (hasPreview) printPreview(plan, invocation, notes);
    else printLines(...formatWarnings(plan));
  }

  if (shouldWrite) await applyPlan(plan, { undoable: isUndoable });
  if (!isJson) {
    const changeCount = plan.files.filter(isWrite).length || Number(hasExcludeChange);
    if (shouldWrite) printLines('', `Changed ${formatCount(changeCount, 'file')}.`);
    else if (!plan.files.some(isChange)) printLines(noChangesMessage);
    else if (invocation.hasOption('dry-run')) printLines('', 'Dry run: nothing was written.');
  }

  const shouldCallOnApplied = shouldWrite || (options.alwaysCallsOnApplied && isWriteAllowed(invocation));
  const extraFields = shouldCallOnApplied ? await options.onApplied?.() : undefined;
  if (isJson) {
    const gitExclude = excludeChange && serializeExcludeChange(excludeChange);
    printJson({ ...serializePlan(plan), gitExclude, written: shouldWrite, ...extraFields });
  }
  return reportOutcome(plan, invocation, shouldWrite);
}
