import { isRecord } from '../../base/is-record.ts';
import { validateMcpServer } from '../../clients/claude/mcp-schema.ts';
import { getEntriesAt } from '../../formats/document.ts';
import type { DoctorContext } from '../context.ts';
import { createFinding, type Findings } from '../finding.ts';
import { isCommentKey, type LocatedValue, readJsonFile, reportValidationErrors, selectValue } from '../json-file.ts';
import { defineError, defineRules } from '../rule.ts';
import { checkLaunch } from './launch.ts';

export const MCP_RULES = defineRules({
  'mcp-invalid': defineError(
    'An MCP file or one of its servers is malformed, and does not load.',
    'Under `mcpServers`, give each server a `command`, or a `type` and a `url`.',
    'Removes trailing commas.',
  ),
});

const FILE_REJECTED = 'None of its servers loads.';

export function* checkServers(project: DoctorContext, servers: LocatedValue, plugin: string | undefined): Findings {
  for (const [name, server] of getEntriesAt(servers.value)) {
    if (isCommentKey(name) && !isRecord(server)) continue;
    const errors = validateMcpServer(server, [name]);
    yield* reportValidationErrors(MCP_RULES['mcp-invalid'], servers, errors, 'Claude Code skips this server.');
    if (errors.length === 0) yield* checkLaunch(project, selectValue(servers, [name]), plugin, 'MCP server');
  }
}

export function* checkMcpFile(project: DoctorContext, file: string, plugin: string | undefined): Findings {
  const document = yield* readJsonFile(project, file, MCP_RULES['mcp-invalid'], FILE_REJECTED);
  if (!document) return;
  const servers = selectValue(document, ['mcpServers']);
  if (isRecord(servers.value)) yield* checkServers(project, servers, plugin);
  // Only a plugin may list its servers at the top level.
  else if (plugin !== undefined) yield* checkServers(project, document, plugin);
  else if (JSON.stringify(document.value) !== '{}')
    yield createFinding(
      MCP_RULES['mcp-invalid'],
      document.getLocation([]),
      `The file has no "mcpServers" object. ${FILE_REJECTED}`,
    );
}
