import * as v from 'valibot';
import { isRecord } from '../../base/is-record.ts';
import type { KeyPath } from '../../formats/document.ts';
import {
  createEnumSchema,
  createObjectSchema,
  createRecordSchema,
  createValidationError,
  STRING_LIST,
  type ValidationError,
  validateSchema,
} from './validation.ts';

const TRANSPORT_SCHEMA = createObjectSchema({
  optional: { type: createEnumSchema(['stdio', 'http', 'streamable-http', 'sse', 'ws']) },
});
const STDIO_SERVER_SCHEMA = createObjectSchema({
  required: { command: v.string() },
  optional: { args: STRING_LIST, env: createRecordSchema(v.string()) },
});
const REMOTE_SERVER_SCHEMA = createObjectSchema({
  required: { url: v.string() },
  optional: { headers: createRecordSchema(v.string()) },
});

/** Returns the errors for which Claude Code skips `server`, which is at `path` in an MCP file. */
export function validateMcpServer(server: unknown, path: KeyPath): ValidationError[] {
  const errors = validateSchema(server, TRANSPORT_SCHEMA, path);
  if (errors.length > 0 || !isRecord(server)) return errors;
  if (server.type === undefined && server.url && !server.command)
    return [createValidationError(path, 'has a url, so it needs "type": "http"')];
  const isStdio = (server.type ?? 'stdio') === 'stdio';
  return validateSchema(server, isStdio ? STDIO_SERVER_SCHEMA : REMOTE_SERVER_SCHEMA, path);
}
