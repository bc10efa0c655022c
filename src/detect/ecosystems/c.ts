import { posix } from 'node:path';
import { joinPath } from '../../base/paths.ts';
import { createLocation, type ManifestReader } from '../../repo/manifest-reader.ts';
import { make } from '../../tasks/runners/make.ts';
import { getTraits } from '../../tools/registry.ts';
import { getPresetCommands } from './cmake-presets.ts';
import type { DefaultCommand, Ecosystem, OptionalCommand } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

type BuildSystem = 'cmake' | 'meson' | 'autotools' | 'make';

const BUILD_SYSTEMS_BY_MANIFEST = new Map<string, BuildSystem>([
  ['CMakeLists.txt', 'cmake'],
  ['meson.build', 'meson'],
  ['configure.ac', 'autotools'],
]);
const SOURCE_PATTERN = /\.(c|cc|cpp|cxx|h|hpp|cu)$/;
const SOURCE_DIRECTORIES = ['.', 'src', 'lib', 'source'];
const MAIN_FILES = ['main.c', 'main.cc', 'main.cpp', 'src/main.c', 'src/main.cc', 'src/main.cpp'];
const LIBRARY_TARGET_PATTERN = /add_library|(?<!find_|static_)library\(|import\('pkgconfig|soversion|\.so\b/i;
const CMAKE_TESTS_PATTERN =
  /^[ \t]*(enable_testing|include\s*\(\s*CTest|add_subdirectory\s*\(\s*\S*tests?\b|add_test)/im;
const TEST_OPTION_NAME_PATTERN = /(?:\w*(?:BUILD|ENABLE|WITH)_?|[A-Z\d]+_)TEST(?:S|ING)?/;
/** Captures the name of a CMake option that enables the tests and is off by default. */
const DISABLED_TEST_OPTION_PATTERN = new RegExp(
  String.raw`^[ \t]*(?:cmake_dependent_)?option\s*\(\s*(${TEST_OPTION_NAME_PATTERN.source})\s+"[^"]*"\s*(?:OFF\b|\))`,
  'im',
);

const DEFAULT_GOAL_WEIGHT = 16;
const NESTED_PROJECT_PROMINENCE = 0.2;

function listCMakeCommands(files: ManifestReader, dir: string, manifest: string): OptionalCommand[] {
  const testsLocation = files.searchFile(manifest, CMAKE_TESTS_PATTERN);
  const presetCommands = getPresetCommands(files, dir, !!testsLocation);
  if (presetCommands) return presetCommands;
  const optionName = DISABLED_TEST_OPTION_PATTERN.exec(files.readText(manifest) ?? '')?.[1];
  const testOption = testsLocation && optionName ? ` -D${optionName}=ON` : '';
  return [
    ['build', `cmake -S . -B build${testOption} && cmake --build build`],
    testsLocation && ['test', 'ctest --test-dir build --output-on-failure', testsLocation],
  ];
}

function listMesonCommands(files: ManifestReader, manifest: string): DefaultCommand[] {
  const buildDirectory =
    ['_build', 'builddir'].find((name) => files.searchFile('README.md', new RegExp(`-C ${name}\\b`))) ?? 'build';
  return [
    ['install', `meson setup ${buildDirectory}`],
    ['build', `meson compile -C ${buildDirectory}`],
    ['test', `meson test -C ${buildDirectory}`, files.searchFile(manifest, /\btests?\b/)],
  ];
}

function listAutotoolsCommands(files: ManifestReader, dir: string): DefaultCommand[] {
  const generateCommand = files.hasPath(joinPath(dir, 'autogen.sh')) ? './autogen.sh' : 'autoreconf -i';
  const hasConfigureScript = files.hasPath(joinPath(dir, 'configure'));
  return [
    ['install', hasConfigureScript ? './configure' : `${generateCommand} && ./configure`],
    ['build', 'make'],
    ['test', 'make check'],
  ];
}

/** Returns `make` as the build command if the Makefile has a default goal other than `help`. */
function getDefaultGoalCommand(files: ManifestReader, dir: string): DefaultCommand | undefined {
  const makefile = make.readTasks(files, dir);
  const goalName = makefile?.defaultTasks?.[0] ?? '';
  const location = goalName === 'help' ? undefined : makefile?.tasks.get(goalName)?.location;
  return location && ['build', 'make', createLocation(location.file, location.getLine()), DEFAULT_GOAL_WEIGHT];
}

function isLibrary(files: ManifestReader, dir: string, manifest: string): boolean {
  if (files.searchFile(manifest, LIBRARY_TARGET_PATTERN)) return true;
  // A main file takes precedence over `include`, because a program can have that directory too.
  if (files.findFirst(dir, MAIN_FILES)) return false;
  const isHeaderOnly = !files.hasPath(joinPath(dir, 'src')) && !files.findByName(dir, /\.c(c|pp)?$/);
  return files.hasPath(joinPath(dir, 'include')) || isHeaderOnly;
}

export const c: Ecosystem = {
  id: 'c',
  name: 'C and C++',
  manifests: [/^CMakeLists\.txt$/, /^meson\.build$/, /^configure\.ac$/, /^(GNUm|[Mm])akefile$/],
  sources: SOURCE_PATTERN,
  describeProject(files, dir, manifest) {
    const buildSystem = BUILD_SYSTEMS_BY_MANIFEST.get(posix.basename(manifest)) ?? 'make';
    const hasSources = SOURCE_DIRECTORIES.some((directory) =>
      files.findByName(joinPath(dir, directory), SOURCE_PATTERN),
    );
    if (buildSystem === 'make' && !hasSources) return undefined;
    return {
      packageManager: null,
      frameworks: buildSystem === 'make' && !make.readTasks(files, dir) ? [] : [buildSystem],
      type: isLibrary(files, dir, manifest) ? 'library' : 'cli',
      prominence: dir === '.' ? 1 : NESTED_PROJECT_PROMINENCE,
      ownsDirectory: (_, stack) => stack === 'c',
      isTestFile: (path) => /test|check/i.test(path),
      scoreInvocation: ({ name, location }) =>
        !location && getTraits(name).dependsOnEarlierCommand ? 'bareBuildTool' : undefined,
      getDefaultCommands: () => [
        getDefaultGoalCommand(files, dir),
        ...(buildSystem === 'cmake' ? listCMakeCommands(files, dir, manifest) : []),
        ...(buildSystem === 'meson' ? listMesonCommands(files, manifest) : []),
        ...(buildSystem === 'autotools' ? listAutotoolsCommands(files, dir) : []),
        ...listToolCommands(files, dir, 'c'),
      ],
    };
  },
};

/** C or C++ source files without a build system. */
export const cWithoutManifest: Ecosystem = { ...c, manifests: [SOURCE_PATTERN, /^src$/], isFallback: true };
