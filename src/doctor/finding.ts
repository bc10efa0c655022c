import type { KeyPath } from '../formats/document.ts';
import { findSecrets, maskRanges } from '../secrets/secrets.ts';
import type { Rule, Severity } from './rule.ts';

export interface FindingLocation {
  /** A project path. */
  readonly file: string;
  readonly line: number;
}

export type Repair =
  | { readonly kind: 'text'; readonly file: string; editText(text: string): string }
  | { readonly kind: 'json'; readonly file: string; readonly keyPath: KeyPath; readonly value: unknown }
  | { readonly kind: 'executable-bit'; readonly file: string };

export interface Finding extends FindingLocation {
  /** The id of the rule. */
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly repair?: Repair;
}

/** The result of a check, which yields findings and may return a `Result` for later checks. */
export type Findings<Result = void> = Generator<Finding, Result>;

export function createFinding(rule: Rule, { file, line }: FindingLocation, message: string, repair?: Repair): Finding {
  return { rule: rule.id, severity: rule.severity, file, line, message, fix: rule.fix, repair };
}

export function createTextRepair(file: string, editText: (text: string) => string): Repair {
  return { kind: 'text', file, editText };
}

const MAX_EXCERPT_LENGTH = 100;
const TRAILING_WORD_PATTERN = /[^\s/]*$/;

/** Quotes `value` for a message. Secrets are masked before truncation, since a truncated secret is not detected. */
export function quoteExcerpt(value: unknown): string {
  const line = typeof value === 'string' ? value.replace(/\s+/g, ' ') : `${JSON.stringify(value)}`;
  const masked = maskRanges(line, findSecrets(line, 'command'));
  if (masked.length <= MAX_EXCERPT_LENGTH) return `"${masked}"`;
  return `"${masked.slice(0, MAX_EXCERPT_LENGTH).replace(TRAILING_WORD_PATTERN, '')}…"`;
}
