import { joinPath } from '../../base/paths.ts';
import { getValueAt } from '../../formats/document.ts';
import { detectFrameworks, type Ecosystem, type Framework } from './ecosystem.ts';
import { listToolCommands } from './tool-commands.ts';

const FRAMEWORKS: readonly Framework<RegExp>[] = [{ id: 'fresh', marker: /fresh/, type: 'web' }];
const NODE_LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];
const ENTRY_POINTS = ['mod.ts', 'main.ts', 'src/mod.ts', 'src/main.ts'];

export const deno: Ecosystem = {
  id: 'deno',
  name: 'Deno',
  manifests: [/^deno\.jsonc?$/],
  sources: /\.[jt]sx?$/,
  describeProject(files, dir, manifest) {
    // A Node.js project has a deno.json only to publish to JSR or to test on Deno as well.
    if (files.findFirst(dir, NODE_LOCK_FILES)) return undefined;
    const config = files.readJson(manifest)?.value;
    const { frameworks, type } = detectFrameworks(FRAMEWORKS, (pattern) => files.searchFile(manifest, pattern));
    const entryPoint = ENTRY_POINTS.find((path) => files.hasPath(joinPath(dir, path)));
    const isLibrary =
      getValueAt(config, ['exports']) || getValueAt(config, ['workspace']) || entryPoint?.endsWith('mod.ts');
    return {
      packageManager: 'deno',
      frameworks: ['typescript', ...frameworks],
      type: type ?? (isLibrary ? 'library' : undefined),
      ownsDirectory: (_, stack) => stack === 'deno',
      getDefaultCommands: () => [
        ['test', 'deno test -A'],
        ['lint', 'deno lint'],
        ['format', 'deno fmt'],
        !!entryPoint && ['typecheck', `deno check ${entryPoint}`],
        ...listToolCommands(files, dir, 'deno'),
      ],
    };
  },
};
