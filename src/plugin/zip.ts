import { zipSync } from 'fflate';
import type { PluginFile } from './plugin-builder.ts';

const UNIX = 3;
const REGULAR_FILE = 0o100000;
/** Smaller files are stored uncompressed, because the saving is negligible. */
const MIN_COMPRESSED_BYTES = 4096;

export function getFileMode({ isExecutable }: PluginFile): number {
  return isExecutable ? 0o755 : 0o644;
}

/** Creates a reproducible zip of `files` below `directory`. */
export function createZip(directory: string, files: ReadonlyMap<string, PluginFile>): Uint8Array {
  // A zip stores local time, so the date is built from local components.
  const mtime = new Date(1980, 1, 1, 12);
  const entries = [...files]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, file]) => {
      const bytes = Buffer.from(file.content);
      const level = bytes.length < MIN_COMPRESSED_BYTES ? 0 : 6;
      return [
        `${directory}/${path}`,
        [bytes, { level, mtime, os: UNIX, attrs: (REGULAR_FILE | getFileMode(file)) << 16 }],
      ];
    });
  return zipSync(Object.fromEntries(entries));
}
