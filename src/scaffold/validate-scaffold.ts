import { posix } from 'node:path';
import { InputError } from '../base/input-error.ts';
import { RULES_DIRECTORY } from '../base/project-paths.ts';
import { checkDefinitions } from '../doctor/checks/definitions.ts';
import { checkInstructions } from '../doctor/checks/instructions.ts';
import { readConfig } from '../doctor/config.ts';
import type { DoctorContext } from '../doctor/context.ts';
import { createDefinitionIndex } from '../doctor/definition-index.ts';
import { readAllDefinitions, readDefinitions } from '../doctor/definitions.ts';
import { scanProject } from '../doctor/scan.ts';
import type { FileChange } from '../plan/plan.ts';
import { containsSecret } from '../secrets/secrets.ts';

/** Returns a view of `project` that also contains a file at `path`. */
function overlayFile(project: DoctorContext, path: string, text: string): DoctorContext {
  const listOverlayNames = (dir: string): string[] =>
    path.startsWith(`${dir}/`) ? path.slice(dir.length + 1).split('/', 1) : [];
  return {
    ...project,
    readText: (file) => (file === path ? text : project.readText(file)),
    listNames: (dir) => [...new Set([...project.listNames(dir), ...listOverlayNames(dir)])],
  };
}

function listFindings(project: DoctorContext, path: string, userDirectory: string): string[] {
  const isRule = posix.dirname(path) === RULES_DIRECTORY;
  const all = isRule ? readDefinitions(project, 'rule', RULES_DIRECTORY) : readAllDefinitions(project, '.claude');
  const newDefinitions = all.filter(({ file }) => file === path);
  const { off } = readConfig(project);
  return [
    ...checkDefinitions(project, newDefinitions, createDefinitionIndex(all, userDirectory)),
    ...(isRule ? checkInstructions(project, scanProject(project)) : []),
  ].flatMap(({ file, rule, message }) => (file === path && !off.has(rule) ? `${message} (${rule})` : []));
}

/** Throws an `InputError` if doctor would report a finding in the new file. */
export function validateScaffold(project: DoctorContext, { path, content }: FileChange, userDirectory: string): void {
  const text = `${content}`;
  const findings = [
    ...(containsSecret(text) ? ['It seems to hold a secret. (secret-literal)'] : []),
    ...(path.endsWith('.md') ? listFindings(overlayFile(project, path, text), path, userDirectory) : []),
  ];
  if (findings.length > 0)
    throw new InputError(`not written, since it would fail the doctor. ${findings.join(' ')}`, {
      file: path,
    });
}
