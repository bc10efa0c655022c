export type Severity = 'error' | 'warning';

interface RuleDescription {
  /** `error` only if Claude Code skips or misreads the item, or a reference cannot be resolved. */
  readonly severity: Severity;
  readonly summary: string;
  readonly fix: string;
  /** Describes the change that `--fix` makes, if there is one. */
  readonly repair?: string;
}

export interface Rule<Id extends string = string> extends RuleDescription {
  /** A public name, which `doctor.off` stores. */
  readonly id: Id;
}

export function defineError(summary: string, fix: string, repair?: string): RuleDescription {
  return { severity: 'error', summary, fix, repair };
}

export function defineWarning(summary: string, fix: string, repair?: string): RuleDescription {
  return { severity: 'warning', summary, fix, repair };
}

/** Returns a table of rules in which each key of `descriptions` is the rule's id. */
export function defineRules<Id extends string>(descriptions: Record<Id, RuleDescription>): { [Key in Id]: Rule<Key> } {
  const entries = Object.entries<RuleDescription>(descriptions).map(([id, description]) => [
    id,
    { id, ...description },
  ]);
  return Object.fromEntries(entries);
}
