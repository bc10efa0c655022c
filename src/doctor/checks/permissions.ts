import { SETTINGS_PATH } from '../../base/project-paths.ts';
import {
  PATH_RULE_TOOLS,
  type PermissionRule,
  parsePermissionRule,
  RULE_LISTS,
  type RuleList,
  validatePermissionRule,
} from '../../clients/claude/permission-rule.ts';
import { SHELL_TOOLS } from '../../clients/claude/tool-groups.ts';
import { createFinding, type Finding, type Findings, quoteExcerpt, type Repair } from '../finding.ts';
import { createJsonRepair, type LocatedValue, selectItems, selectValue } from '../json-file.ts';
import { defineError, defineRules, defineWarning } from '../rule.ts';
import { checkToolNames } from './tool-names.ts';

export const PERMISSION_RULES = defineRules({
  'permission-invalid': defineError(
    'A permission rule is malformed, and is skipped.',
    'Write it as `Tool` or `Tool(pattern)`, such as `Bash(npm test *)`.',
  ),
  'permission-never-matches': defineWarning(
    'A permission rule loads but can never take effect.',
    'Rewrite the rule, or remove it.',
    'Turns `Write(path)` into `Edit(path)` in deny and ask lists. It never widens an allow list.',
  ),
  'permission-broad': defineWarning(
    'A shared allow rule lets any shell command run, or any `sudo` or `rm`.',
    'Allow the commands that the project needs, such as `Bash(npm test *)`.',
  ),
});

const WILDCARD_ONLY_PATTERN = /^\*+$/;
const TRAILING_WILDCARD_PATTERN = /[ :]?\*$/;
/** With arbitrary arguments, each of these can run any command or delete any file. */
const UNRESTRICTED_COMMANDS: ReadonlySet<string> = new Set([
  'sudo',
  'rm',
  'rm -rf',
  'eval',
  'sh',
  'bash',
  'zsh',
  'sh -c',
  'bash -c',
  'zsh -c',
]);
/** JSON has no comments, so users write them as list entries. Also matches an empty entry. */
const COMMENT_ENTRY_PATTERN = /^(\/\/|#|$)/;
const TEXT_AFTER_WHITESPACE_PATTERN = /(?<=\s).+/s;

type RulesByList = Readonly<Record<RuleList, ReadonlySet<unknown>>>;

/** Names a rule by its `list` and tool only, because its content may contain a password. */
function formatRuleLabel(list: RuleList, { tool, content }: PermissionRule): string {
  return `The ${list} rule ${tool}${content === undefined ? '' : '(…)'}`;
}

function isUnrestrictedShellRule({ tool, content = '*' }: PermissionRule): boolean {
  if (!SHELL_TOOLS.includes(tool) || !content.endsWith('*')) return false;
  return (
    WILDCARD_ONLY_PATTERN.test(content) || UNRESTRICTED_COMMANDS.has(content.replace(TRAILING_WILDCARD_PATTERN, ''))
  );
}

/** Reports a valid `rule` that has no effect. `earlierTools` contains the tools of the preceding rules in `list`. */
function* checkRuleEffect(
  entry: LocatedValue,
  rule: PermissionRule,
  list: RuleList,
  rulesByList: RulesByList,
  earlierTools: ReadonlySet<string>,
): Findings {
  const { tool, content = '' } = rule;
  const createNoEffectFinding = (reason: string, repair?: Repair): Finding =>
    createFinding(
      PERMISSION_RULES['permission-never-matches'],
      entry.getLocation([]),
      `${formatRuleLabel(list, rule)} ${reason}.`,
      repair,
    );
  const pathTool = PATH_RULE_TOOLS.get(tool);
  if (pathTool && content && content !== '*') {
    const intendedRule = `${pathTool}(${content})`;
    if (rulesByList[list].has(intendedRule) || rulesByList[list].has(pathTool)) return;
    const repair = list === 'allow' ? undefined : createJsonRepair(entry, intendedRule);
    yield createNoEffectFinding(`never matches: paths are checked only against ${pathTool}(…) rules`, repair);
  } else if (SHELL_TOOLS.includes(tool) && content.endsWith(':*') && content.slice(0, -':*'.length).includes('*')) {
    yield createNoEffectFinding('takes its first * literally, because it ends in ":*". End it in " *" instead');
  } else if (content.startsWith('!') && (tool === 'Read' || tool === 'Edit')) {
    if (!earlierTools.has(tool))
      yield createNoEffectFinding('is an exception, but follows no rule that it could narrow');
  } else if (list === 'allow' && rulesByList.deny.has(entry.value)) {
    yield createNoEffectFinding('is also a deny rule, which takes precedence');
  }
}

export function* checkPermissions(settings: LocatedValue): Findings {
  const listEntries = (list: RuleList): LocatedValue[] => selectItems(selectValue(settings, ['permissions', list]));
  const collectRules = (list: RuleList): Set<unknown> => new Set(listEntries(list).map(({ value }) => value));
  const rulesByList = { allow: collectRules('allow'), ask: collectRules('ask'), deny: collectRules('deny') };
  for (const list of RULE_LISTS) {
    const isSharedAllowList = list === 'allow' && settings.file === SETTINGS_PATH;
    const earlierTools = new Set<string>();
    for (const entry of listEntries(list)) {
      const { value: text, getLocation } = entry;
      if (typeof text === 'string' && COMMENT_ENTRY_PATTERN.test(text)) continue;
      const error = typeof text === 'string' ? validatePermissionRule(text, list) : 'it is not a string';
      const rule = error ? undefined : parsePermissionRule(`${text}`);
      if (!rule) {
        yield createFinding(
          PERMISSION_RULES['permission-invalid'],
          getLocation([]),
          `Claude Code skips this ${list} rule: ${error}.`,
        );
        continue;
      }
      // A "tool" with whitespace is a command line, whose arguments may contain a password.
      const toolName = rule.tool.replace(TEXT_AFTER_WHITESPACE_PATTERN, '…');
      if (!PATH_RULE_TOOLS.has(rule.tool)) yield* checkToolNames([toolName], () => getLocation([]));
      yield* checkRuleEffect(entry, rule, list, rulesByList, earlierTools);
      earlierTools.add(rule.tool);
      if (isSharedAllowList && isUnrestrictedShellRule(rule)) {
        const message = `${quoteExcerpt(text)} pre-approves far more than a project needs, for everyone on the team.`;
        yield createFinding(PERMISSION_RULES['permission-broad'], getLocation([]), message);
      }
    }
  }
}
