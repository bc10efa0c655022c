// This file is plain JavaScript, because it must run when `tsx` is not installed.
try {
  require.resolve('tsx');
} catch {
  console.error(
    `Can't build Plumbline: its devDependencies are not installed.\n${require('../bin/install-advice.js')}`,
  );
  process.exit(1);
}
