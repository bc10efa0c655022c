import { joinPath } from '../../base/paths.ts';
import type { Ecosystem } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

const FLUTTER_SDK_PATTERN = /^[ \t]+sdk:\s*["']?flutter/m;
const PLATFORM_DIRECTORY_PATTERN = /(^|\/)(android|ios|macos|linux|windows|web|darwin)(\/|$)/;
const APP_OR_WORKSPACE_PROMINENCE = 4;
const MELOS_BOOTSTRAP_WEIGHT = 20;

export const dart: Ecosystem = {
  id: 'dart',
  name: 'Dart and Flutter',
  manifests: [/^pubspec\.yaml$/, /^melos\.yaml$/],
  sources: /\.dart$/,
  describeProject(files, dir, manifest) {
    const hasEntry = (name: string): boolean => files.hasPath(joinPath(dir, name));
    const usesMelos = hasEntry('melos.yaml') || !!files.searchFile(manifest, /^melos:/m);
    // Without Melos, no command runs from a workspace root that has no code, so each member is a project.
    if (!usesMelos && !['lib', 'bin', 'test'].some(hasEntry)) return undefined;
    const usesFlutter = !!files.searchFile(manifest, FLUTTER_SDK_PATTERN);
    const isApp = usesFlutter && hasEntry('lib/main.dart');
    const program = usesFlutter ? 'flutter' : 'dart';
    const buildTarget = hasEntry('android') ? 'apk' : hasEntry('web') && 'web';
    const packageType = hasEntry('bin') ? 'cli' : 'library';
    return {
      packageManager: 'pub',
      frameworks: [...(usesFlutter ? ['flutter'] : []), ...(usesMelos ? ['melos'] : [])],
      type: isApp ? 'mobile' : packageType,
      prominence: isApp || usesMelos ? APP_OR_WORKSPACE_PROMINENCE : 1,
      hasModules: usesMelos && !hasEntry('test'),
      ownsDirectory: (path, stack) => (usesMelos && stack === 'dart') || PLATFORM_DIRECTORY_PATTERN.test(path),
      isTestFile: (path) => path.endsWith('_test.dart'),
      getDefaultCommands: () => [
        usesMelos
          ? ['install', 'melos bootstrap', undefined, MELOS_BOOTSTRAP_WEIGHT]
          : ['install', `${program} pub get`],
        hasEntry('test') && ['test', `${program} test`],
        ['lint', `${program} analyze`],
        ['format', 'dart format .'],
        isApp && !!buildTarget && ['build', `flutter build ${buildTarget}`],
        isApp && ['dev', 'flutter run'],
        ...listToolCommands(files, dir, 'dart'),
      ],
    };
  },
};
