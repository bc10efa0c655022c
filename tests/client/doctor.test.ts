import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/doctor/rules.ts';
import { runClientSession } from '../support/client-session.ts';
import { createDoctorProject, getFindings } from '../support/doctor-project.ts';
import { LOAD_CASES } from './doctor-load-cases.ts';

/** These rules report defects in a file's text, which the client loads regardless. */
const CONTENT_RULE_IDS = ['link-dead', 'command-missing', 'conflict-marker'];

describe('the client fails to load what an error reports', () => {
  for (const [rule, item, [options, isLoaded], createFiles, validValue, invalidValue] of LOAD_CASES) {
    test.skipIf(process.platform === 'win32' && rule === 'script-not-runnable')(`${rule}: ${item}`, async () => {
      const getOutcome = async (value) => {
        const project = createDoctorProject(createFiles(value));
        if (project.has('runnable.sh')) chmodSync(project.path('runnable.sh'), 0o755);
        const errors = getFindings(project).flatMap((finding) => (finding.severity === 'error' ? finding.rule : []));
        const run = await runClientSession(project, typeof options === 'function' ? options(project) : options);
        return { errors, isLoaded: isLoaded(run, project) };
      };
      expect(await getOutcome(validValue)).toEqual({ errors: [], isLoaded: true });
      expect(await getOutcome(invalidValue)).toEqual({ errors: [rule], isLoaded: false });
    });
  }

  test('every error rule has a case', () => {
    const errors = Object.keys(RULES).filter((id) => RULES[id].severity === 'error');
    expect(new Set([...LOAD_CASES.map(([rule]) => rule), ...CONTENT_RULE_IDS])).toEqual(new Set(errors));
  });
});
