import { joinPath } from '../../base/paths.ts';
import { getTraits } from '../../tools/registry.ts';
import type { Ecosystem } from './ecosystem.ts';
import { type DependencyFinder, listToolCommands } from './tool-commands.ts';

const MIX_PROJECT_PROMINENCE = 4;
const PHOENIX_SERVER_WEIGHT = -2;

export const elixir: Ecosystem = {
  id: 'elixir',
  name: 'Elixir',
  manifests: [/^mix\.exs$/],
  sources: /\.(exs?|heex)$/,
  describeProject(files, dir, manifest) {
    const findDependency: DependencyFinder = (name) =>
      files.searchFile(manifest, new RegExp(`^[^#\\n]*\\{:${name},`, 'm'));
    const phoenixLocation = files.hasPath(joinPath(dir, 'config/dev.exs')) ? findDependency('phoenix') : undefined;
    return {
      packageManager: 'mix',
      frameworks: phoenixLocation ? ['phoenix'] : [],
      type: phoenixLocation && !files.searchFile(manifest, /\bpackage:/) ? 'web' : 'library',
      prominence: MIX_PROJECT_PROMINENCE,
      ownsDirectory: (path, stack) => stack === 'elixir' || /(^|\/)assets$/.test(path),
      isTestFile: (path) => path.endsWith('_test.exs'),
      scoreInvocation: ({ name, stack, location }) =>
        !location && stack === 'elixir' && getTraits(name).isSpecialized ? 'coverallsTask' : undefined,
      getDefaultCommands: () => [
        ['install', 'mix deps.get'],
        ['build', 'mix compile'],
        ['test', 'mix test'],
        ...listToolCommands(files, dir, 'elixir', findDependency),
        phoenixLocation && ['dev', 'mix phx.server', phoenixLocation, PHOENIX_SERVER_WEIGHT],
      ],
    };
  },
};
