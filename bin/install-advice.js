module.exports = `From a git URL, "npm install --global" and Bun can't build this package. Install a tarball instead:
  npm pack <git URL>
  npm install --global ./create-plumbline-<version>.tgz
pnpm, Yarn and Bun install the same file. In a clone, run "npm ci".`;
