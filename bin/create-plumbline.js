#!/usr/bin/env node
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Plumbline needs Node 20.19 or later; this is ${process.version}.`);
  process.exit(2);
}

// This function exists from Node 22.8. The file avoids `?.`, so that an old Node can parse it and print the message above.
const { enableCompileCache } = require('node:module');
if (enableCompileCache) enableCompileCache();

// `runCli` reports its own errors, so a rejection means that `dist/` failed to load.
import('../dist/index.js')
  .then(({ runCli }) => runCli())
  .catch((error) => {
    const cause = error.message.split('\n')[0];
    console.error(`This installation of Plumbline is not built, or is damaged: ${cause}`);
    console.error(require('./install-advice.js'));
    process.exitCode = 2;
  });
