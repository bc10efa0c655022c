import { containsPath } from '../base/paths.ts';
import type { ManifestReader } from '../repo/manifest-reader.ts';
import { mayContainFile } from '../repo/walk.ts';
import type { ProjectDescriptor } from './ecosystems/ecosystem.ts';

export interface DetectedProject extends ProjectDescriptor {
  readonly dir: string;
  readonly stack: string;
  /** The path of the manifest that identified the project. */
  readonly manifest: string;
  /** Matches the paths of the stack's source files. */
  readonly sources: RegExp;
}

/** Returns the innermost project that contains `dir`. If `stack` is given, only projects of that stack count. */
export function findProjectAt(
  projects: readonly DetectedProject[],
  dir: string,
  stack?: string,
): DetectedProject | undefined {
  const enclosing = projects.filter((project) => (!stack || project.stack === stack) && containsPath(project.dir, dir));
  const getPathLength = (project: DetectedProject): number => (project.dir === '.' ? 0 : project.dir.length);
  return enclosing.sort((a, b) => getPathLength(b) - getPathLength(a))[0];
}

export function mayContainSourceFile(files: ManifestReader, { dir, sources }: DetectedProject): boolean {
  return mayContainFile(files, dir, (path) => sources.test(path));
}
