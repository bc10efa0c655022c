import { extractText } from './client-session.ts';

const getInitEvent = ({ events }) => events.find(({ subtype }) => subtype === 'init');
export const getContextText = ({ requests }, thread = 'main') =>
  extractText(requests.find((request) => request.thread === thread)?.messages);

export const MARKER_HOOK = { command: 'touch "$CLAUDE_PROJECT_DIR/ran"' };
export const BASH_SESSION = { script: [{ tool: 'Bash', input: { command: 'echo hi' } }] };
export const DELEGATION_SESSION = {
  script: [
    {
      tool: 'Agent',
      input: { subagent_type: 'helper', description: 'Help', run_in_background: false },
      script: ['ok'],
    },
  ],
};
export const PLUGIN_SESSION = { args: ['--plugin-dir', '.'] };

// A probe is a pair: the session options, and a predicate that is true if the client loaded the item under test.
export const AGENT_PROBE = [{}, (run) => getInitEvent(run).agents.some((name) => name.endsWith('helper'))];
export const PLUGIN_AGENT_PROBE = [PLUGIN_SESSION, AGENT_PROBE[1]];
export const createContextProbe = (text) => [{}, (run) => getContextText(run).includes(text)];
export const createHookProbe = (options = BASH_SESSION) => [options, (_, project) => project.has('ran')];
export const MCP_SERVER_PROBE = [{}, (run) => getInitEvent(run).mcp_servers.length > 0];
export const INSTALLED_PLUGIN_PROBE = [
  (project) => ({
    userSettings: {
      extraKnownMarketplaces: { shelf: { source: { source: 'directory', path: project.root } } },
      enabledPlugins: { 'kit@shelf': true },
    },
    env: { CLAUDE_CODE_SYNC_PLUGIN_INSTALL: '1' },
  }),
  AGENT_PROBE[1],
];
