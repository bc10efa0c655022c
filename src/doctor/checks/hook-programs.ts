import { hookPrograms } from '#hook-programs';
import { CONFIG_FILE, ENTRY_FILE, LEGACY_FILES } from '../../base/hook-paths.ts';
import { HOOK_DIRECTORY } from '../../base/project-paths.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, type Findings } from '../finding.ts';
import { defineRules, defineWarning } from '../rule.ts';

export const HOOK_PROGRAM_RULES = defineRules({
  'hook-differs': defineWarning(
    "One of Plumbline's hook programs is not the one that this release ships.",
    'Run Plumbline again to update it, or to see the difference if it was edited.',
  ),
  'hook-file-missing': defineWarning(
    "One of Plumbline's hook files is missing, so the hooks that need it are disabled.",
    'Remove it from `omit` in .claude/plumbline/config.yaml if it is there, and restore it from git.',
  ),
});

const getLocation = (name: string) => ({ file: `${HOOK_DIRECTORY}/${name}`, line: 1 });

/** Compares the project's hook programs with those of this release. Their config only has to exist. */
export function* checkHookPrograms(project: DoctorContext): Findings {
  const presentNames = project.listNames(HOOK_DIRECTORY);
  const hasEntryFile = presentNames.includes(ENTRY_FILE);
  const legacyNames = hasEntryFile ? [] : presentNames.filter((name) => LEGACY_FILES.has(name));
  const programNames = legacyNames.length > 0 ? [...LEGACY_FILES.keys()] : Object.keys(hookPrograms);
  const isInstalled = hasEntryFile || presentNames.includes(CONFIG_FILE);

  for (const name of isInstalled ? [...programNames, CONFIG_FILE] : []) {
    if (presentNames.includes(name)) continue;
    yield createFinding(
      HOOK_PROGRAM_RULES['hook-file-missing'],
      getLocation(name),
      'This file is missing, so the hooks that need it are off.',
    );
  }
  for (const name of presentNames.filter((presentName) => programNames.includes(presentName))) {
    const location = getLocation(name);
    if (project.readText(location.file)?.replaceAll('\r\n', '\n') === hookPrograms[name]) continue;
    yield createFinding(
      HOOK_PROGRAM_RULES['hook-differs'],
      location,
      'This program was edited, or comes from another release of Plumbline.',
    );
  }
}
