import { createRequire } from 'node:module';

/**
 * Loads a built-in module, or a file by its absolute path. A module's own `require` parses the nearest package.json,
 * so a merge conflict in the project's package.json would stop every hook.
 */
export const requireModule = createRequire(process.execPath);
