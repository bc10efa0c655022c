import { readFileSync } from 'node:fs';
import { type EventName, TRIGGERS } from '../../policy/hook-triggers.ts';

const STDIN_DESCRIPTOR = 0;

export interface HookPayload extends Readonly<Record<string, unknown>> {
  readonly hook_event_name: EventName;
  readonly session_id?: string;
  readonly cwd?: string;
  readonly agent_type?: string;
  readonly tool_name?: string;
  readonly tool_input?: Readonly<Record<string, unknown>>;
}

/**
 * Reads the event from stdin. Throws unless it is a Claude Code event in `TRIGGERS`; other agent clients read the same
 * settings and send other formats.
 */
export function readPayload(): HookPayload {
  const text = readFileSync(STDIN_DESCRIPTOR, 'utf8').trim();
  if (!text) throw new Error('no input');
  const payload = JSON.parse(text);
  const eventName = payload?.hook_event_name;
  if (!Object.hasOwn(TRIGGERS, eventName))
    throw new Error('the input is not a Claude Code event that these hooks handle');
  const hasToolCall = typeof payload.tool_name === 'string' && payload.tool_input instanceof Object;
  if (eventName.includes('ToolUse') && !hasToolCall) throw new Error('tool_name or tool_input is missing or invalid');
  const invalidField = ['cwd', 'session_id'].find((field) => field in payload && typeof payload[field] !== 'string');
  if (invalidField) throw new Error(`${invalidField} is not a string`);
  return payload;
}
