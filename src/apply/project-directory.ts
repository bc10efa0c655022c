import { dirname } from 'node:path';
import fs from 'fs-extra';

function findTopmostMissingDirectory(path: string): string {
  return fs.existsSync(dirname(path)) ? path : findTopmostMissingDirectory(dirname(path));
}

/** Creates `root` if needed, and runs `operation`. On an error, removes the created directories if they have no files. */
export async function withProjectDirectory(root: string, operation: () => Promise<void>): Promise<void> {
  if (fs.existsSync(root)) return operation();
  const createdDirectory = findTopmostMissingDirectory(root);
  await fs.ensureDir(root);
  try {
    await operation();
  } catch (error) {
    const entries = await fs.readdir(createdDirectory, { recursive: true, withFileTypes: true });
    if (entries.every((entry) => entry.isDirectory())) await fs.remove(createdDirectory);
    throw error;
  }
}
