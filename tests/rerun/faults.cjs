// Injects a failure at a chosen file-system write. Tests require this module, or preload it with `node --require`.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const WRITE_FUNCTION_NAMES = [
  'writeFileSync',
  'mkdirSync',
  'renameSync',
  'unlinkSync',
  'rmSync',
  'rmdirSync',
  'chmodSync',
];

/** Lists `node:fs` and the loaded modules that have copied its functions, as graceful-fs and fs-extra do. */
function listFileSystemModules() {
  const copies = Object.values(require.cache)
    .map((loadedModule) => loadedModule.exports)
    .filter((exported) => exported && Object.hasOwn(exported, 'writeFileSync'));
  return [...new Set([fs, ...copies])];
}

/**
 * Calls `onWrite(index, functionName)` before each write. If it returns a function, that runs instead of the write.
 * Returns a function that stops the interception and returns the number of writes.
 */
function watchWrites(onWrite) {
  const patches = listFileSystemModules().flatMap((target) =>
    WRITE_FUNCTION_NAMES.map((name) => ({ target, name, original: target[name] })),
  );
  let writeCount = 0;
  let isNested = false;
  for (const { target, name, original } of patches) {
    target[name] = (...args) => {
      if (isNested) return original(...args);
      isNested = true;
      try {
        const injectFailure = onWrite(writeCount++, name);
        if (!injectFailure) return original(...args);
        // Simulate a partial write.
        if (name === 'writeFileSync') original(args[0], args[1].slice(0, args[1].length / 2), args[2]);
        return injectFailure();
      } finally {
        isNested = false;
      }
    };
  }
  syncBuiltinESMExports();
  return () => {
    for (const { target, name, original } of patches) target[name] = original;
    syncBuiltinESMExports();
    return writeCount;
  };
}

function throwError(code) {
  throw Object.assign(new Error(`${code}: injected`), { code, syscall: 'write' });
}

const { FAULT_CALL, FAULT_COUNT, FAULT_KIND } = process.env;
if (FAULT_CALL) {
  let callCount = 0;
  watchWrites((_index, name) => {
    if (name !== FAULT_CALL || ++callCount !== Number(FAULT_COUNT)) return undefined;
    if (FAULT_KIND === 'SIGKILL') return () => process.kill(process.pid, 'SIGKILL');
    if (FAULT_KIND.startsWith('SIG')) return void process.kill(process.pid, FAULT_KIND);
    return () => throwError(FAULT_KIND);
  });
}

module.exports = { watchWrites, throwError };
