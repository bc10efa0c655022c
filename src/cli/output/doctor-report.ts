import { join, relative } from 'node:path';
import type { Diagnosis } from '../../doctor/doctor.ts';
import type { Finding } from '../../doctor/finding.ts';
import { findGitRoot } from '../../repo/git.ts';
import { getPlumblineCommand } from '../package-runner.ts';
import { serializeDiagnosis } from './json.ts';
import { formatCount, joinLines, type Printable, printJson, printLines, styleText, wrapText } from './terminal.ts';

export const REPORT_FORMATS = ['text', 'json', 'github'];

/** The number of always-loaded files that the summary names. */
const MAX_LISTED_FILES = 3;
const INDENT = '    ';
/** The characters that GitHub Actions requires to be percent-encoded in an annotation's message and properties. */
const MESSAGE_ESCAPE_PATTERN = /[%\r\n]/g;
const PROPERTY_ESCAPE_PATTERN = /[%\r\n:,]/g;

/** Splits each `::` in `text` that could start a line, where GitHub Actions would run it as a workflow command. */
function escapeWorkflowCommands(text: string): string {
  return text.replace(/[\r\n]+/g, ' ').replace(/(^|\s):(?=:)/g, '$1: ');
}

function formatFinding({ severity, file, line, rule, message, fix }: Finding, includesFix: boolean): Printable[] {
  const heading = [
    styleText('bold', escapeWorkflowCommands(`${file}:${line}`)),
    '  ',
    styleText(severity === 'error' ? 'red' : 'yellow', severity),
    '  ',
    styleText('dim', rule),
  ];
  const fixLines = includesFix ? [styleText('dim', wrapText(`${INDENT}Fix: ${fix}`, INDENT))] : [];
  return [heading, wrapText(INDENT + escapeWorkflowCommands(message), INDENT), ...fixLines, ''];
}

/** Formats `findings` as text. Only the first finding of each rule includes the fix. */
function formatFindings(findings: readonly Finding[]): Printable[] {
  const seenRules = new Set<string>();
  return findings.flatMap((finding) => {
    const isFirstOfRule = !seenRules.has(finding.rule);
    seenRules.add(finding.rule);
    return formatFinding(finding, isFirstOfRule);
  });
}

function formatAlwaysLoadedSize({ total, parts }: Diagnosis['alwaysLoaded']): Printable[] {
  if (total === 0) return [];
  const percentages = parts
    .slice(0, MAX_LISTED_FILES)
    .map(({ path, characters }) => `${escapeWorkflowCommands(path)} ${Math.round((100 * characters) / total)}%`);
  return [wrapText(`Always loaded: ${formatCount(total, 'character')} (${percentages.join(', ')}).`, '  ')];
}

function formatSummary({ findings, alwaysLoaded, filesChecked }: Diagnosis): Printable[] {
  if (filesChecked === 0 && findings.length === 0) return ['No Claude Code set-up or plugin found here.'];
  const errorCount = findings.filter(({ severity }) => severity === 'error').length;
  const fixableCount = findings.filter(({ repair }) => repair).length;
  const totals =
    findings.length === 0
      ? styleText('green', 'No problems')
      : `${formatCount(errorCount, 'error')} and ${formatCount(findings.length - errorCount, 'warning')}`;
  const fixHint = fixableCount > 0 ? ` "${getPlumblineCommand()} doctor --fix" can fix ${fixableCount}.` : '';
  return [...formatAlwaysLoadedSize(alwaysLoaded), [totals, ` in ${formatCount(filesChecked, 'file')}.`, fixHint]];
}

/** Formats `findings` as GitHub Actions annotations, whose paths must be relative to the git root. */
function formatAnnotations(findings: readonly Finding[], root: string): string[] {
  const gitRoot = findGitRoot(root) ?? root;
  return findings.map(({ severity, file, line, rule, message, fix }) => {
    const path = relative(gitRoot, join(root, file)).replaceAll('\\', '/');
    const encodedPath = path.replace(PROPERTY_ESCAPE_PATTERN, encodeURIComponent);
    const encodedMessage = `${message} Fix: ${fix}`.replace(MESSAGE_ESCAPE_PATTERN, encodeURIComponent);
    return `::${severity} file=${encodedPath},line=${line},title=${rule}::${encodedMessage}`;
  });
}

/** Prints `diagnosis` in `format`, which is one of `REPORT_FORMATS`. */
export function printDiagnosis(diagnosis: Diagnosis, format: string, root: string): void {
  if (format === 'json') {
    printJson(serializeDiagnosis(diagnosis));
    return;
  }
  const lines = format === 'github' ? formatAnnotations(diagnosis.findings, root) : formatFindings(diagnosis.findings);
  printLines(joinLines([...lines, ...formatSummary(diagnosis)]));
}
