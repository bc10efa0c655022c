import * as v from 'valibot';
import { isRecord } from '../../base/is-record.ts';
import { PERMISSION_MODES } from './agents.ts';
import { findFatalHookErrors, findMisplacedHooks } from './hook-schema.ts';
import { BOOLEAN_SETTINGS, LENIENT_SETTINGS, STRING_LIST_SETTINGS, STRING_SETTINGS } from './settings-keys.ts';
import {
  ANY_LIST,
  ANY_OBJECT,
  createEnumSchema,
  createNumberSchema,
  createObjectSchema,
  createRecordSchema,
  type SchemaEntries,
  STRING_LIST,
  type ValidationError,
  validateSchema,
} from './validation.ts';

/** Claude Code ignores these values of `defaultMode` in a project's settings. */
export const USER_ONLY_MODES: readonly string[] = ['auto', 'bypassPermissions'];

const POSITIVE_INTEGER = createNumberSchema('an integer above 0', (value) => Number.isInteger(value) && value > 0);
const FRACTION = createNumberSchema('a number from 0 to 1', (value) => value >= 0 && value <= 1);
const DISABLE_SWITCH = createEnumSchema(['disable']);
const MERGE_BEHAVIOR = createEnumSchema(['first-wins', 'merge']);
const COMMAND_SCHEMA = createObjectSchema({
  required: { type: createEnumSchema(['command']), command: v.string() },
  optional: { padding: v.number() },
});

function createEntries(schema: v.GenericSchema, keys: readonly string[]): SchemaEntries {
  return Object.fromEntries(keys.map((key) => [key, schema]));
}

function createPartialSchema(optional: SchemaEntries): v.GenericSchema {
  return createObjectSchema({ optional });
}

export const PERMISSION_FIELDS: SchemaEntries = {
  // An invalid rule does not invalidate the file, so the items of these lists are validated separately.
  ...createEntries(ANY_LIST, ['allow', 'ask', 'deny']),
  disableAutoMode: DISABLE_SWITCH,
  disableBypassPermissionsMode: DISABLE_SWITCH,
  blockReadsOutsideWorkingDirectories: v.boolean(),
  blockWritesOutsideWorkingDirectories: v.boolean(),
  denyInsteadOfPrompting: v.boolean(),
  webFetchAllowRulesSkipAsk: v.boolean(),
  defaultMode: createEnumSchema(PERMISSION_MODES),
  additionalDirectories: STRING_LIST,
};

const SANDBOX_SCHEMA = createPartialSchema({
  ...createEntries(v.boolean(), [
    'allowAppleEvents',
    'allowNestedUserNamespaces',
    'allowNewRepositories',
    'allowUnsandboxedCommands',
    'autoAllowBashIfSandboxed',
    'enabled',
    'enableWeakerNestedSandbox',
    'enableWeakerNetworkIsolation',
    'failIfUnavailable',
  ]),
  excludedCommands: STRING_LIST,
  ignoreViolations: createRecordSchema(STRING_LIST),
  credentials: ANY_OBJECT,
  ripgrep: createObjectSchema({ required: { command: v.string() }, optional: { args: STRING_LIST } }),
  filesystem: createPartialSchema({
    ...createEntries(STRING_LIST, ['allowRead', 'allowWrite', 'denyRead', 'denyWrite']),
    disabled: v.boolean(),
  }),
  network: createPartialSchema({
    ...createEntries(STRING_LIST, [
      'allowedDomains',
      'allowMachLookup',
      'allowUnixSockets',
      'deniedDomains',
      'trustGitOverSsh',
    ]),
    ...createEntries(v.boolean(), ['allowAllUnixSockets', 'allowLocalBinding', 'strictAllowlist']),
    ...createEntries(v.number(), ['httpProxyPort', 'socksProxyPort']),
    allowLocalPorts: v.array(POSITIVE_INTEGER),
    tlsTerminate: ANY_OBJECT,
  }),
});

/** If one of these settings has an invalid value, Claude Code rejects the whole file. */
export const STRICT_SETTINGS: SchemaEntries = {
  ...createEntries(v.string(), STRING_SETTINGS),
  ...createEntries(v.boolean(), BOOLEAN_SETTINGS),
  ...createEntries(STRING_LIST, STRING_LIST_SETTINGS),
  ...createEntries(ANY_LIST, [
    'allowedChannelPlugins',
    'allowedMarketplaces',
    'blockedMarketplaces',
    'sshConfigs',
    'strictKnownMarketplaces',
  ]),
  ...createEntries(ANY_OBJECT, ['env', 'pluginConfigs']),
  ...createEntries(POSITIVE_INTEGER, ['cleanupPeriodDays', 'skillListingMaxDescChars']),
  ...createEntries(FRACTION, ['feedbackSurveyRate', 'skillListingBudgetFraction']),
  ...createEntries(COMMAND_SCHEMA, ['fileSuggestion', 'statusLine']),
  workflowSizeGuideline: createEnumSchema(['unrestricted', 'small', 'medium', 'large']),
  defaultShell: createEnumSchema(['bash', 'powershell']),
  parentSettingsBehavior: MERGE_BEHAVIOR,
  managedSourcesBehavior: MERGE_BEHAVIOR,
  feedbackDrafts: createEnumSchema(['notify', 'quiet', 'off']),
  autoUpdatesChannel: createEnumSchema(['latest', 'stable', 'rc']),
  tui: createEnumSchema(['default', 'fullscreen']),
  disableAutoMode: DISABLE_SWITCH,
  daemonColdStart: createEnumSchema(['transient', 'ask']),
  disableDeepLinkRegistration: DISABLE_SWITCH,
  defaultView: createEnumSchema(['chat', 'transcript']),
  desktopSessionCleanupPeriodDays: v.number(),
  timeFormat: v.string(),
  forceLoginOrgUUID: v.union([v.string(), STRING_LIST]),
  modelOverrides: createRecordSchema(v.string()),
  enabledPlugins: createRecordSchema(v.union([v.boolean(), STRING_LIST])),
  skillOverrides: createRecordSchema(createEnumSchema(['on', 'name-only', 'user-invocable-only', 'off'])),
  permissions: createPartialSchema(PERMISSION_FIELDS),
  sandbox: SANDBOX_SCHEMA,
  attribution: v.union([
    v.boolean(),
    createPartialSchema({ commit: v.string(), pr: v.string(), sessionUrl: v.boolean() }),
  ]),
  autoMode: createPartialSchema({
    ...createEntries(STRING_LIST, ['allow', 'environment', 'hard_deny', 'soft_deny']),
    classifyAllShell: v.boolean(),
  }),
  remote: createPartialSchema({ defaultEnvironmentId: v.string() }),
  spinnerVerbs: createObjectSchema({ required: { mode: createEnumSchema(['append', 'replace']), verbs: STRING_LIST } }),
  voice: createPartialSchema({
    enabled: v.boolean(),
    mode: createEnumSchema(['hold', 'tap']),
    autoSubmit: v.boolean(),
  }),
  worktree: createPartialSchema({
    ...createEntries(STRING_LIST, ['sparsePaths', 'symlinkDirectories']),
    baseRef: createEnumSchema(['fresh', 'head']),
  }),
};

const SETTINGS_SCHEMA = createPartialSchema(STRICT_SETTINGS);

export const KNOWN_SETTINGS: ReadonlySet<string> = new Set([...Object.keys(STRICT_SETTINGS), ...LENIENT_SETTINGS]);

/** Returns the errors in the parsed `settings` for which Claude Code ignores the whole file. */
export function validateSettings(settings: unknown): ValidationError[] {
  const schemaErrors = validateSchema(settings, SETTINGS_SCHEMA);
  if (!isRecord(settings)) return schemaErrors;
  const misplacedHooks = Object.keys(settings)
    .filter((key) => key === 'permissions' || !KNOWN_SETTINGS.has(key))
    .flatMap((key) => findMisplacedHooks(key, settings[key]));
  return [...schemaErrors, ...findFatalHookErrors(settings.hooks), ...misplacedHooks];
}
