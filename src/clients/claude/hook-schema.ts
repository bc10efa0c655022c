import * as v from 'valibot';
import { isRecord } from '../../base/is-record.ts';
import type { KeyPath } from '../../formats/document.ts';
import { BLOCKING_EVENTS, HOOK_EVENTS } from './events.ts';
import {
  ANY_OBJECT,
  createEnumSchema,
  createNumberSchema,
  createObjectSchema,
  createRecordSchema,
  createValidationError,
  type SchemaEntries,
  STRING_LIST,
  type ValidationError,
  validateSchema,
} from './validation.ts';

/** Bounds the search for misplaced events, since YAML aliases can form a cycle. */
const MAX_SEARCH_DEPTH = 8;

const FAILURE_MODE = createEnumSchema(['continue', 'block']);

function createHandlerSchema(required: SchemaEntries, optional: SchemaEntries): v.GenericSchema {
  const timeout = createNumberSchema('a number above 0', (seconds) => seconds > 0);
  const common = { if: v.string(), timeout, statusMessage: v.string(), once: v.boolean() };
  return createObjectSchema({ required, optional: { ...common, ...optional } });
}

const HANDLER_SCHEMAS: ReadonlyMap<string, v.GenericSchema> = new Map(
  Object.entries({
    command: createHandlerSchema(
      { command: v.string() },
      {
        args: STRING_LIST,
        shell: createEnumSchema(['bash', 'powershell']),
        onFailure: FAILURE_MODE,
        async: v.boolean(),
        asyncRewake: v.boolean(),
      },
    ),
    prompt: createHandlerSchema({ prompt: v.string() }, { model: v.string(), continueOnBlock: v.boolean() }),
    agent: createHandlerSchema({ prompt: v.string() }, { model: v.string() }),
    http: createHandlerSchema(
      { url: v.pipe(v.string('a URL'), v.url('a URL')) },
      { onFailure: FAILURE_MODE, headers: createRecordSchema(v.string()), allowedEnvVars: STRING_LIST },
    ),
    mcp_tool: createHandlerSchema(
      { server: v.string(), tool: v.string() },
      { input: ANY_OBJECT, onFailure: FAILURE_MODE },
    ),
  }),
);

function findHandlerSchema(handler: unknown): v.GenericSchema | undefined {
  return isRecord(handler) && typeof handler.type === 'string' ? HANDLER_SCHEMAS.get(handler.type) : undefined;
}

const HANDLER_TYPE_SCHEMA = createObjectSchema({ required: { type: createEnumSchema([...HANDLER_SCHEMAS.keys()]) } });
const HANDLER_SCHEMA = v.lazy((handler) => findHandlerSchema(handler) ?? HANDLER_TYPE_SCHEMA);
const EVENT_SCHEMA = v.nullable(
  v.array(createObjectSchema({ required: { hooks: v.array(HANDLER_SCHEMA) }, optional: { matcher: v.string() } })),
);

/** Validates the matcher `groups` of one event, which are at `path`. */
export function validateHookEvent(groups: unknown, path: KeyPath): ValidationError[] {
  return validateSchema(groups, EVENT_SCHEMA, path);
}

function isEmptyValue(value: unknown): boolean {
  return value === null || value === undefined || (Array.isArray(value) && value.length === 0);
}

/** Reports each blocking event that is a key in `value`, or the last key of `path`, where Claude Code ignores it. */
function findMisplacedBlockingEvents(value: unknown, path: KeyPath): ValidationError[] {
  if (BLOCKING_EVENTS.includes(`${path.at(-1)}`) && !isEmptyValue(value))
    return [createValidationError(path, 'belongs directly under "hooks"')];
  if (typeof value !== 'object' || value === null || path.length > MAX_SEARCH_DEPTH) return [];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([key, child]) => findMisplacedBlockingEvents(child, [...path, key]));
}

/** Returns whether `value` is a matcher group with at least one handler. */
function isHookGroup(value: unknown): boolean {
  return isRecord(value) && Array.isArray(value.hooks) && value.hooks.length > 0;
}

function isGroupOrHandler(value: unknown): boolean {
  return isHookGroup(value) || findHandlerSchema(value) !== undefined;
}

/** Reports hooks under the unknown `key`. Claude Code rejects the settings file or agent that contains them. */
export function findMisplacedHooks(key: string, value: unknown): ValidationError[] {
  if (HOOK_EVENTS.includes(key) || ![value].flat().some(isHookGroup)) return findMisplacedBlockingEvents(value, [key]);
  return [createValidationError([key], 'has a "hooks" list, which counts as hooks under no event')];
}

/** Returns the errors in `hooks` for which Claude Code rejects the whole settings file or agent. */
export function findFatalHookErrors(hooks: unknown): ValidationError[] {
  if (Array.isArray(hooks) && hooks.some(isGroupOrHandler))
    return [createValidationError(['hooks'], 'must be an object with event names as its keys')];
  if (!isRecord(hooks)) return findMisplacedBlockingEvents(hooks, ['hooks']);
  return Object.entries(hooks).flatMap(([event, groups]) => {
    const path = ['hooks', event];
    if (BLOCKING_EVENTS.includes(event)) return validateHookEvent(groups, path);
    const lacksEvent = event === 'hooks' ? isHookGroup(hooks) : !HOOK_EVENTS.includes(event) && isHookGroup(groups);
    return lacksEvent
      ? createValidationError(path, 'contains hooks that are under no event')
      : findMisplacedBlockingEvents(groups, path);
  });
}
