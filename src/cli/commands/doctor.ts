import { InputError } from '../../base/input-error.ts';
import { type Diagnosis, diagnoseProject } from '../../doctor/doctor.ts';
import { planRepairs } from '../../doctor/repairs.ts';
import { type CliCommand, EXIT_CODES, type Invocation, WRITE_OPTIONS } from '../command.ts';
import { executePlan } from '../execute-plan.ts';
import { printDiagnosis, REPORT_FORMATS } from '../output/doctor-report.ts';
import { serializeDiagnosis } from '../output/json.ts';
import { printLines } from '../output/terminal.ts';
import { findProjectRoot, getUserClaudeDirectory, prepareWritableRoot } from '../project-root.ts';

function getExitCode({ findings }: Diagnosis, invocation: Invocation): number {
  const hasFailed = findings.some(({ severity }) => severity === 'error' || invocation.hasOption('strict'));
  return hasFailed ? EXIT_CODES.failure : EXIT_CODES.success;
}

/** Returns a copy of `invocation` that behaves as if `--json` had been passed. */
function toJsonInvocation(invocation: Invocation): Invocation {
  return {
    ...invocation,
    hasOption: (option) => option === 'json' || invocation.hasOption(option),
    isInteractive: false,
  };
}

/** Previews and applies the automatic fixes, then reports the remaining findings. Resolves to the exit code. */
async function fixFindings(invocation: Invocation, format: string): Promise<number> {
  const root = await prepareWritableRoot(invocation.positionals[0], invocation);
  const isJson = format === 'json';
  let diagnosis = diagnoseProject(root, getUserClaudeDirectory());
  const plan = planRepairs(root, diagnosis.findings);
  const exitCode = await executePlan(plan, isJson ? toJsonInvocation(invocation) : invocation, {
    noChangesMessage: 'Nothing here has a safe automatic fix.',
    async onApplied(): Promise<object> {
      diagnosis = diagnoseProject(root, getUserClaudeDirectory());
      return serializeDiagnosis(diagnosis);
    },
  });
  if (exitCode !== EXIT_CODES.success) return exitCode;
  if (!isJson) {
    printLines('');
    printDiagnosis(diagnosis, format, root);
  }
  return getExitCode(diagnosis, invocation);
}

export const command: CliCommand = {
  usage: 'plumbline doctor [dir] [flags]',
  maxPositionals: 1,
  options: {
    format: { placeholder: 'FORMAT', choices: REPORT_FORMATS, help: 'How to print the findings' },
    strict: { help: 'Exit 1 on warnings too' },
    fix: { help: 'Preview and apply the safe fixes' },
    ...WRITE_OPTIONS,
    json: { help: 'The same as --format json; with --fix, prints the plan' },
  },
  examples: ['plumbline doctor', 'plumbline doctor --strict --format github', 'plumbline doctor --fix --dry-run'],
  async run(invocation): Promise<number> {
    const format = invocation.getValue('format') ?? (invocation.hasOption('json') ? 'json' : 'text');
    if (invocation.hasOption('json') && format !== 'json')
      throw new InputError(`--json and --format ${format} contradict each other`);
    if (invocation.hasOption('fix')) return fixFindings(invocation, format);
    const root = findProjectRoot(invocation.positionals[0]);
    const diagnosis = diagnoseProject(root, getUserClaudeDirectory());
    printDiagnosis(diagnosis, format, root);
    return getExitCode(diagnosis, invocation);
  },
};
