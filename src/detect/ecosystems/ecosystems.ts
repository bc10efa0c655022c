import { c, cWithoutManifest } from './c.ts';
import { dart } from './dart.ts';
import { deno } from './deno.ts';
import { docker } from './docker.ts';
import { docs } from './docs.ts';
import { dotnet } from './dotnet.ts';
import type { Ecosystem } from './ecosystem.ts';
import { elixir } from './elixir.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { maven } from './maven.ts';
import { node } from './node.ts';
import { php } from './php.ts';
import { python, pythonWithoutManifest } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';
import { shell } from './shell.ts';
import { swift } from './swift.ts';

/** Of two projects of equal size, the one whose ecosystem is listed first is the main project. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  deno,
  node,
  python,
  go,
  rust,
  maven,
  gradle,
  dotnet,
  dart,
  ruby,
  php,
  swift,
  elixir,
  c,
  pythonWithoutManifest,
  cWithoutManifest,
  docs,
  docker,
  shell,
];
