import { INSTALLED_PLUGIN_PROBE, PLUGIN_AGENT_PROBE } from '../support/doctor-probes.ts';
import {
  createAgent,
  createManifest,
  createMarketplace,
  createPluginFiles,
  MANIFEST,
  MARKETPLACE,
} from '../support/doctor-project.ts';

const createMarketplaceFiles = (value) => ({ [MARKETPLACE]: value, 'kit/agents/helper.md': createAgent() });
const PLUGIN_ENTRY = { name: 'kit', source: './kit' };

/** These rows have the same form as those of `LOAD_CASES`. */
export const PLUGIN_LOAD_CASES = [
  [
    'plugin-invalid',
    'the plugin',
    PLUGIN_AGENT_PROBE,
    (agents) => createPluginFiles({ agents }),
    './agents/helper.md',
    './agents',
  ],
  [
    'plugin-path-missing',
    'the agent',
    PLUGIN_AGENT_PROBE,
    (agents) => createPluginFiles({ agents }),
    './agents/helper.md',
    './helper.md',
  ],
  [
    'plugin-layout',
    'the agent',
    PLUGIN_AGENT_PROBE,
    (directory) => ({ [MANIFEST]: createManifest(), [`${directory}/helper.md`]: createAgent() }),
    'agents',
    '.claude-plugin/agents',
  ],
  [
    'marketplace-invalid',
    'the marketplace',
    INSTALLED_PLUGIN_PROBE,
    (owner) => createMarketplaceFiles({ ...createMarketplace(PLUGIN_ENTRY), owner }),
    { name: 'Shop' },
    'Shop',
  ],
  [
    'marketplace-invalid',
    'the entry',
    INSTALLED_PLUGIN_PROBE,
    (source) => createMarketplaceFiles(createMarketplace({ ...PLUGIN_ENTRY, source })),
    './kit',
    'kit',
  ],
  [
    'marketplace-source-missing',
    'the plugin',
    INSTALLED_PLUGIN_PROBE,
    (source) => createMarketplaceFiles(createMarketplace({ ...PLUGIN_ENTRY, source })),
    './kit',
    './plugins/kit',
  ],
];
