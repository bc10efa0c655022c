import { joinPath } from '../../base/paths.ts';
import { MAVEN_PLUGIN_GOALS } from '../../tools/ecosystems/maven.ts';
import { detectFrameworks, type Ecosystem, type Framework, type OptionalCommand } from './ecosystem.ts';
import { type DependencyFinder, listToolCommands } from './tool-commands.ts';

const FRAMEWORKS: readonly Framework<string>[] = [
  { id: 'spring', marker: 'spring-boot-maven-plugin', type: 'service' },
  { id: 'spring', marker: 'spring-boot-starter-parent', type: 'service' },
  { id: 'quarkus', marker: 'quarkus-maven-plugin', type: 'service' },
  { id: 'kotlin', marker: 'kotlin-maven-plugin' },
];

export const maven: Ecosystem = {
  id: 'maven',
  name: 'Maven',
  manifests: [/^pom\.xml$/],
  sources: /\.(java|kt|groovy|scala)$/,
  describeProject(files, dir, manifest) {
    const pom = files.readXml(manifest);
    const artifacts = pom?.findAll('artifactId') ?? [];
    const findArtifact: DependencyFinder = (name) => {
      const artifact = artifacts.find(({ text }) => text === name);
      return artifact && { file: manifest, getLine: artifact.line };
    };
    const { frameworks, type } = detectFrameworks(FRAMEWORKS, findArtifact);
    const program = files.hasPath(joinPath(dir, 'mvnw')) ? './mvnw' : 'mvn';
    return {
      packageManager: 'maven',
      frameworks: ['java', ...frameworks],
      type: type ?? (pom?.findAll('packaging')[0]?.text === 'war' ? 'web' : 'library'),
      hasModules: !!pom?.findAll('modules').length,
      ownsDirectory: (_, stack) => stack === 'maven',
      addLauncher: (line) => line.replace(/^(mvn|mvnw)(?= )/, program),
      getDefaultCommands: () => [
        ['build', `${program} package`],
        ['test', `${program} test`],
        ...MAVEN_PLUGIN_GOALS.map(({ plugin, kind, goal, weight }): OptionalCommand => {
          const location = findArtifact(plugin);
          return location && [kind, `${program} ${goal}`, location, weight];
        }),
        ...listToolCommands(files, dir, 'maven', findArtifact),
      ],
    };
  },
};
