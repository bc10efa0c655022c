import { getValueAt } from '../formats/document.ts';
import type { ManifestReader } from '../repo/manifest-reader.ts';
import { type EcosystemId, getTraits, type RegisteredTool, TOOLS } from '../tools/registry.ts';
import type { Candidate } from './command-evidence.ts';
import type { ToolInvocation } from './command-resolution.ts';
import { listCommitHookUses, PRE_COMMIT_CONFIG, type ToolCallSite } from './commit-hook-uses.ts';
import type { FileTool } from './detection-result.ts';
import { hasToolConfig } from './ecosystems/tool-commands.ts';
import { listFormatterInvocations } from './formatter-invocations.ts';
import { type DetectedProject, findProjectAt } from './projects.ts';

type ToolRole = 'formatter' | 'linter';

/** A tool invocation, and the candidate command that runs it. */
interface CandidateInvocation {
  readonly invocation: ToolInvocation;
  readonly candidate: Candidate;
}

/** A tool that a project uses as a formatter or linter. */
interface ToolUsage {
  readonly tool: RegisteredTool;
  readonly uses: readonly CandidateInvocation[];
  /** True if CI or a check script runs the tool. */
  readonly isRunByCheck: boolean;
}

/** Ecosystems whose files occur in projects of every stack. Their tools are attributed to the main project. */
const SHARED_ECOSYSTEMS = new Set<EcosystemId>(['shell', 'docs']);
const CHECK_TASK_PATTERN = /lint|check|test|^ci$/;
const COMMIT_HOOK_MANIFEST_KEYS = ['lint-staged', 'nano-staged', 'simple-git-hooks', 'husky'];
const COMMIT_HOOK_CONFIG_PATTERN = /^\.?(lintstagedrc|lint-staged\.config|lefthook\.ya?ml)/;
/** A default command with this weight or less is too weak to show that the project uses its tool. */
const WEAK_DEFAULT_WEIGHT = -10;

/** Returns whether CI or a check script runs the candidate. */
function isCheckCandidate({ evidence, resolution }: Candidate): boolean {
  const isCheckTask =
    resolution.taskNames.some((name) => CHECK_TASK_PATTERN.test(name)) || resolution.runner?.runsCommitHooks;
  return evidence.some(({ sourceKind }) => sourceKind === 'ci' || (sourceKind === 'script' && isCheckTask));
}

function isUsedByProject({ evidence }: Candidate): boolean {
  return evidence.some(
    ({ sourceKind, isUsage, weight = 0 }) => !isUsage && (sourceKind !== 'config' || weight > WEAK_DEFAULT_WEIGHT),
  );
}

function hasEvidenceFrom({ evidence }: Candidate, expectedKind: 'ci' | 'docs'): boolean {
  return evidence.some(({ sourceKind, isDiscouraged }) => sourceKind === expectedKind && !isDiscouraged);
}

/** Returns the concatenated text of the husky, lint-staged and lefthook configs. */
function readCommitHookText(files: ManifestReader): string {
  const manifest = files.readJson('package.json')?.value;
  const manifestConfigs = COMMIT_HOOK_MANIFEST_KEYS.map((key) => getValueAt(manifest, [key]));
  const configFile = files.findByName('.', COMMIT_HOOK_CONFIG_PATTERN);
  return [JSON.stringify(manifestConfigs), files.readText(configFile ?? ''), files.readText('.husky/pre-commit')].join(
    '\n',
  );
}

/** Returns whether `invocation` runs `tool` in the given `role`. */
function matchesRole(invocation: ToolInvocation, tool: RegisteredTool, role: ToolRole): boolean {
  return (tool[role]?.commandNames ?? Object.keys(tool.commands ?? {})).includes(invocation.name);
}

/** Returns the call sites in scripts, CI and commit hooks, or else those in the documentation, or else undefined. */
function selectCallSites(
  uses: readonly CandidateInvocation[],
  commitHookUses: readonly ToolCallSite[],
): ToolCallSite[] | undefined {
  // A default command has none of the project's options. An invocation resolved from a pre-commit task lacks the hook's
  // file filters, which `commitHookUses` has.
  const scriptedUses = uses.filter(({ invocation, candidate }) =>
    invocation.location
      ? invocation.location.file !== PRE_COMMIT_CONFIG
      : hasEvidenceFrom(candidate, 'ci') || getTraits(invocation.name).isOpaqueWrapper,
  );
  const documentedUses = uses.filter(
    ({ invocation, candidate }) => !invocation.location && hasEvidenceFrom(candidate, 'docs'),
  );
  return [[...scriptedUses, ...commitHookUses], documentedUses].find((callSites) => callSites.length > 0);
}

/** Returns whether `tool` has the role `role` in `dir` even if no command runs it. */
function isImpliedWithoutCommand(files: ManifestReader, dir: string, tool: RegisteredTool, role: ToolRole): boolean {
  const detectedBy = tool[role]?.detectedBy ?? 'config';
  if (detectedBy === 'config') return [dir, '.'].some((directory) => hasToolConfig(files, directory, tool));
  return detectedBy === 'stack';
}

/** Ranks a tool that a check runs above one that any command runs, and that above one that is only configured. */
function getUsageRank({ uses, isRunByCheck }: ToolUsage): number {
  return Number(isRunByCheck) + Number(uses.length > 0);
}

/** Detects the formatter and the linters of each project. */
export function detectFileTools(
  files: ManifestReader,
  projects: readonly DetectedProject[],
  candidates: readonly Candidate[],
): Record<'formatters' | 'linters', FileTool[]> {
  const commitHookText = readCommitHookText(files);
  const allUses = candidates
    .filter(isUsedByProject)
    .flatMap((candidate) => candidate.resolution.invocations.map((invocation) => ({ invocation, candidate })));

  /** Lists the tools that have `role` in `project`, highest rank first. */
  function listUsages(project: DetectedProject, role: ToolRole): ToolUsage[] {
    const appliesToProject = ({ ecosystem }: RegisteredTool): boolean =>
      ecosystem === project.stack || (SHARED_ECOSYSTEMS.has(ecosystem) && project === projects[0]);
    const runsInProject = ({ dir }: ToolInvocation): boolean =>
      dir === '.' || findProjectAt(projects, dir, project.stack) === project;
    return TOOLS.filter((tool) => tool[role] && appliesToProject(tool))
      .map((tool) => {
        const uses = allUses.filter(
          ({ invocation }) => matchesRole(invocation, tool, role) && runsInProject(invocation),
        );
        return { tool, uses, isRunByCheck: uses.some(({ candidate }) => isCheckCandidate(candidate)) };
      })
      .filter(({ tool, uses }) => uses.length > 0 || isImpliedWithoutCommand(files, project.dir, tool, role))
      .sort((left, right) => getUsageRank(right) - getUsageRank(left));
  }

  function toFileTool({ tool: { name }, isRunByCheck }: ToolUsage, dir: string): FileTool {
    return { name, dir, enforced: isRunByCheck || commitHookText.includes(name) };
  }

  function toFormatter(usage: ToolUsage, dir: string): FileTool {
    const { tool, uses } = usage;
    const commitHookUses = listCommitHookUses(files, dir).filter(({ invocation }) =>
      matchesRole(invocation, tool, 'formatter'),
    );
    // A commit hook config that cannot be parsed, such as one in JavaScript, may pass unknown options to the tool.
    const callSites = selectCallSites(uses, commitHookUses) ?? (commitHookText.includes(tool.name) ? [] : undefined);
    return { ...toFileTool(usage, dir), invocations: listFormatterInvocations(files, tool, dir, callSites) };
  }

  /** Lists the best formatter for the project's stack, and the formatters of the shared ecosystems. */
  function listFormatters(project: DetectedProject): FileTool[] {
    const usages = listUsages(project, 'formatter');
    const sharedUsages = usages.filter(({ tool }) => SHARED_ECOSYSTEMS.has(tool.ecosystem));
    const stackUsages = usages.filter((usage) => !sharedUsages.includes(usage));
    return [...stackUsages.slice(0, 1), ...sharedUsages].map((usage) => toFormatter(usage, project.dir));
  }

  return {
    formatters: projects.flatMap(listFormatters),
    linters: projects.flatMap((project) =>
      listUsages(project, 'linter').map((usage) => toFileTool(usage, project.dir)),
    ),
  };
}
