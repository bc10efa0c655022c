import { posix } from 'node:path';
import { joinPath } from '../../base/paths.ts';
import { createLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { quotePath } from '../../shell/path-argument.ts';
import { quoteWord } from '../../shell/quote.ts';
import type { Ecosystem, OptionalCommand, ProjectDescriptor } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

/** The fields that differ between a Swift package and an Xcode project. */
type BuildSystemDescriptor = Pick<ProjectDescriptor, 'frameworks' | 'type' | 'scoreInvocation' | 'getDefaultCommands'>;

const NON_EXAMPLE_PROJECT_PATTERN = /^(?!.*(Demo|Example|Sample)).*\.xcodeproj$/;
const PRODUCT_KIND_PATTERN = /\.(library|executable)(Target)?\(/;

function isIosProject(files: ManifestReader, project: string): boolean {
  return !!files.searchFile(`${project}/project.pbxproj`, /SDKROOT = iphoneos/);
}

/** Lists the xcodebuild commands. They name no simulator, because the installed simulators differ between machines. */
function listXcodeCommands(files: ManifestReader, dir: string, project: string): OptionalCommand[] {
  const workspace = files.findByName(dir, /\.xcworkspace$/);
  const projectName = posix.basename(project, '.xcodeproj');
  const schemes = files
    .listEntries(`${project}/xcshareddata/xcschemes`)
    .filter(({ name }) => name.endsWith('.xcscheme'));
  const scheme = schemes.find(({ name }) => name === `${projectName}.xcscheme`) ?? schemes[0];
  const containerOption = workspace
    ? `-workspace ${quotePath(posix.basename(workspace))}`
    : `-project ${quotePath(`${projectName}.xcodeproj`)}`;
  const schemeName = scheme ? posix.basename(scheme.name, '.xcscheme') : projectName;
  const options = `${containerOption} -scheme ${quoteWord(schemeName)}`;
  const destinationOption = isIosProject(files, project) ? " -destination 'generic/platform=iOS Simulator'" : '';
  const testsLocation = files.searchFile(scheme?.path, /<Test(ableReference|PlanReference)/);
  return [
    [
      'build',
      `xcodebuild build ${options}${destinationOption}`,
      createLocation(scheme?.path ?? `${project}/project.pbxproj`),
    ],
    testsLocation && ['test', `xcodebuild test ${options}`, testsLocation],
  ];
}

/**
 * Returns the Xcode project of an app, which takes precedence over Package.swift. A library's demo app does not count.
 */
function findAppProject(files: ManifestReader, dir: string): string | undefined {
  const project = files.findByName(dir, NON_EXAMPLE_PROJECT_PATTERN);
  if (!project || files.hasPath(joinPath(dir, 'Sources'))) return undefined;
  const settings = files.readText(`${project}/project.pbxproj`) ?? '';
  return settings.includes('product-type.application') && !settings.includes('product-type.framework')
    ? project
    : undefined;
}

function describeXcodeProject(files: ManifestReader, dir: string, project: string): BuildSystemDescriptor {
  return {
    frameworks: ['xcode'],
    type: isIosProject(files, project) ? 'mobile' : 'other',
    getDefaultCommands: () => listXcodeCommands(files, dir, project),
  };
}

function describeSwiftPackage(files: ManifestReader, manifest: string): BuildSystemDescriptor {
  const source = files.readText(manifest) ?? '';
  const isIosOnly = source.includes('.iOS(') && !source.includes('.macOS(');
  // Products precede targets in the manifest, and the first product determines the project type.
  const isProgram = PRODUCT_KIND_PATTERN.exec(source)?.[1] === 'executable';
  const testsLocation = files.searchFile(manifest, /\.testTarget\(/);
  return {
    frameworks: source.includes('vapor/vapor') ? ['vapor'] : [],
    type: isProgram ? 'cli' : 'library',
    // An xcodebuild command names one platform and often one simulator, whereas `swift build` runs on any machine.
    scoreInvocation: ({ name }) => (!isIosOnly && name === 'xcodebuild' ? 'xcodebuildForPortablePackage' : undefined),
    getDefaultCommands: () => [
      ['build', 'swift build'],
      testsLocation && ['test', 'swift test', testsLocation],
      isProgram && ['dev', 'swift run'],
    ],
  };
}

export const swift: Ecosystem = {
  id: 'swift',
  name: 'Swift',
  manifests: [/^Package\.swift$/, /\.xcodeproj$/],
  sources: /\.(swift|m)$/,
  describeProject(files, dir, firstManifest) {
    const manifest = findAppProject(files, dir) ?? firstManifest;
    const buildSystem = manifest.endsWith('.swift')
      ? describeSwiftPackage(files, manifest)
      : describeXcodeProject(files, dir, manifest);
    return {
      ...buildSystem,
      packageManager: files.hasPath(joinPath(dir, 'Podfile')) ? 'cocoapods' : 'swiftpm',
      ownsDirectory: (_, stack) => stack === 'swift',
      getDefaultCommands: () => [...buildSystem.getDefaultCommands(), ...listToolCommands(files, dir, 'swift')],
    };
  },
};
