import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { ENTRY_FILE } from '../src/base/hook-paths.ts';
import { readable } from './readable.ts';

interface Part {
  readonly file: string;
  readonly entry: string;
  /** The function that the entry file loads it for. */
  readonly exports?: string;
  readonly about: string;
}

/** What later parts read from each module. */
type UsedNames = Map<string, ReadonlySet<string>>;

const UNBASH: Part = {
  file: 'unbash.cjs',
  entry: createRequire(import.meta.url).resolve('unbash'),
  about: 'The shell parser unbash, minified.',
};

/** A module goes into the first part that needs it, and later parts require that one. So none is shipped twice. */
const PARTS: readonly Part[] = [
  {
    file: ENTRY_FILE,
    entry: resolve('src/hooks/runtime/run.ts'),
    about: 'Reads a Claude Code event, and runs the hooks that are on for it.',
  },
  UNBASH,
  {
    file: 'guard.cjs',
    entry: resolve('src/policy/guard/guard.ts'),
    exports: 'evaluateGuard',
    about: 'The guard hook.',
  },
  { file: 'roles.cjs', entry: resolve('src/policy/roles/roles.ts'), exports: 'evaluateRole', about: 'The roles hook.' },
  {
    file: 'session.cjs',
    entry: resolve('src/hooks/session.ts'),
    exports: 'runSessionHook',
    about: 'The evidence, context, format, lint, loop, reminder and doctor hooks.',
  },
];

/** The entry file exports nothing, so each part that needs one of these small modules has its own copy. */
const DUPLICATED_MODULES = [
  'src/base/project-paths.ts',
  'src/base/hook-paths.ts',
  'src/clients/claude/tool-groups.ts',
  'src/repo/optional-git.ts',
  'src/base/require-module.ts',
].map((path) => resolve(path));

/** How a part requires another. For `createRequire`, see `hooks/require.ts`. */
const REQUIRE_PART =
  'var requirePart = (name) => require("node:module").createRequire(process.execPath)(__dirname + "/" + name);';

/** ESLint warns of a `disable` that hides nothing, so the second comment gives it something to hide. */
const ESLINT_OFF = '/* eslint-disable */\n/* eslint max-lines: ["warn", 1] */';

const OPTIONS = {
  bundle: true,
  write: false,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  tsconfigRaw: {},
} as const satisfies BuildOptions;

async function findOwners(): Promise<Map<string, Part>> {
  const owners = new Map<string, Part>();
  for (const part of PARTS) {
    const { metafile } = await build({ ...OPTIONS, entryPoints: [part.entry], metafile: true });
    for (const module of Object.keys(metafile.inputs).map((path) => resolve(path))) {
      if (!owners.has(module) && !DUPLICATED_MODULES.includes(module)) owners.set(module, part);
    }
  }
  return owners;
}

/** Leaves the modules of other parts out, as `require("./guard.cjs#src/shell/parse.ts")`. */
function leaveOutOthers(part: Part, owners: ReadonlyMap<string, Part>): Plugin {
  return {
    name: 'parts',
    setup(bundler): void {
      bundler.onResolve({ filter: /\.ts$|^unbash$/ }, ({ path, resolveDir }) => {
        const module = path === 'unbash' ? UNBASH.entry : resolve(resolveDir, path);
        const owner = owners.get(module) ?? part;
        if (owner === part) return undefined;
        if (owner.file === ENTRY_FILE) throw new Error(`${ENTRY_FILE} exports nothing: pass ${path} on the event`);
        const name = path === 'unbash' ? path : relative('.', module).replaceAll('\\', '/');
        return { path: `./${owner.file}#${name}`, external: true };
      });
    },
  };
}

/** Turns those into real lookups, and notes the names that are read from each. */
function link(code: string, used: UsedNames): string {
  const linked = code.replace(/var (\w+) = require\("([^"#]+)#([^"]+)"\);/g, (_, variable, file, module) => {
    const names = code.match(new RegExp(`(?<=\\b${variable}\\.)\\w+`, 'g')) ?? [];
    used.set(module, new Set([...(used.get(module) ?? []), ...names]));
    return `var ${variable} = ${module === 'unbash' ? '() => ' : ''}requirePart("${file.slice(2)}")["${module}"];`;
  });
  // The parser is the largest file, and many calls hold no shell line, so it is loaded at its first use.
  return linked.replace(/\bimport_unbash\d*(?=\.)/g, '$&()');
}

/** Exports the part's hook, and by module only what other parts use, so that the rest is dropped. */
function entryOf(part: Part, owners: ReadonlyMap<string, Part>, used: UsedNames): string {
  if (part.file === ENTRY_FILE) return `import ${JSON.stringify(part.entry)};`;
  const own = [...used].filter(([module]) => (module === 'unbash' ? UNBASH : owners.get(resolve(module))) === part);
  const imports = own.map(([module], index) => `import * as m${index} from '${module.replace(/^src/, './src')}';`);
  const members = own.map(
    ([module, names], index) => `'${module}': { ${[...names].map((name) => `${name}: m${index}.${name}`)} }`,
  );
  const entry = `import { ${part.exports ?? ''} } from ${JSON.stringify(part.entry)};`;
  return [entry, ...imports, `module.exports = {\n${[...(part.exports ? [part.exports] : []), ...members]}\n};`].join(
    '\n',
  );
}

function banner(part: Part): string {
  const lines = [
    ESLINT_OFF,
    `// ${part.about}`,
    '// Written by Plumbline, which replaces this file when it is upgraded.',
  ];
  if (part === UNBASH) {
    const { version } = JSON.parse(readFileSync('node_modules/unbash/package.json', 'utf8'));
    lines.push(`/*!\nunbash ${version}\n\n${readFileSync('node_modules/unbash/LICENSE', 'utf8').trim()}\n*/`);
  }
  return [...lines, '"use strict";', ...(part.exports ? [REQUIRE_PART] : [])].join('\n');
}

/** The hook files that a project gets, by name. */
export async function bundleHooks(): Promise<Record<string, string>> {
  const owners = await findOwners();
  const used: UsedNames = new Map();
  const files: [string, string][] = [];
  // What a part must export is known once the later ones are built.
  for (const part of PARTS.toReversed()) {
    const { outputFiles } = await build({
      ...OPTIONS,
      ...(part === UNBASH && { minify: true, lineLimit: 200 }),
      stdin: { contents: entryOf(part, owners, used), resolveDir: '.', sourcefile: 'exports' },
      plugins: [leaveOutOthers(part, owners)],
      banner: { js: banner(part) },
      logOverride: { 'import-is-undefined': 'error' },
    });
    const code = link(outputFiles.map(({ text }) => text).join(''), used);
    files.unshift([part.file, part === UNBASH ? code : readable(code)]);
  }
  return Object.fromEntries(files);
}
