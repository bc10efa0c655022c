import { joinPath } from '../../base/paths.ts';
import { createLocation } from '../../repo/manifest-reader.ts';
import type { Ecosystem } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

const COMPOSE_FILE_PATTERN = /^(docker-)?compose\.ya?ml$/;
/** An image that listens on a port is the repository's product. */
const SERVER_IMAGE_PROMINENCE = 50;
/** Any other image may exist only to run the tests of a shell project. */
const OTHER_IMAGE_PROMINENCE = 3;

export const docker: Ecosystem = {
  id: 'docker',
  name: 'Docker',
  manifests: [/^Dockerfile$/, COMPOSE_FILE_PATTERN],
  sources: /Dockerfile|compose.*\.ya?ml$/,
  isFallback: true,
  describeProject(files, dir) {
    const composeFile = files.findByName(dir, COMPOSE_FILE_PATTERN);
    const buildLocation = files.searchFile(composeFile, /^[ \t]+build:/m);
    const isServer =
      files.searchFile(composeFile, /^[ \t]+ports:/m) || files.searchFile('Dockerfile', /^(EXPOSE|HEALTHCHECK)\b/m);
    return {
      packageManager: null,
      type: 'service',
      prominence: isServer ? SERVER_IMAGE_PROMINENCE : OTHER_IMAGE_PROMINENCE,
      buildCapability: 'publish',
      getDefaultCommands: () => [
        files.hasPath(joinPath(dir, 'Dockerfile')) && ['build', 'docker build .'],
        buildLocation && ['build', 'docker compose build', buildLocation],
        !!composeFile && ['dev', 'docker compose up', createLocation(composeFile)],
        ...listToolCommands(files, dir, 'docker'),
      ],
    };
  },
};
