import { type LazySourceLocation, type ManifestReader, memoizePerProject } from '../repo/manifest-reader.ts';
import { commandContainsSecret, findSecrets } from '../secrets/secrets.ts';
import type { Candidate } from './command-evidence.ts';

const MIN_SECRET_LENGTH = 8;

/** Returns false for a short value or one without a digit, which may be a plain word, as in `POSTGRES_PASSWORD: test`. */
function isDistinctiveValue(value: string): boolean {
  return value.length >= MIN_SECRET_LENGTH && /\d/.test(value);
}

const listSecretValues = memoizePerProject((files, file): readonly string[] => {
  const text = files.readText(file) ?? '';
  return findSecrets(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter(isDistinctiveValue);
});

/**
 * Returns whether `run` contains a secret. Variable expansion can insert a secret without the name that identifies it,
 * so `run` is also searched for the secret values of `sourceFile` and of the files that define its tasks.
 */
export function containsSecret(
  files: ManifestReader,
  { run, resolution }: Pick<Candidate, 'run' | 'resolution'>,
  sourceFile: string,
): boolean {
  if (commandContainsSecret(run)) return true;
  const sourceFiles = [sourceFile, ...resolution.invocations.flatMap(({ location }) => location?.file ?? [])];
  return sourceFiles.flatMap((file) => listSecretValues(files, file)).some((value) => run.includes(value));
}

/** Returns why a command found at `location` must not be offered. Adds a warning if it contains a secret. */
export function checkCommandText(
  files: ManifestReader,
  command: Pick<Candidate, 'run' | 'resolution'>,
  location: LazySourceLocation,
): string | undefined {
  // `readText` has already added a warning about the file's encoding.
  if (command.run.includes('\uFFFD')) return 'contains a byte that is not valid UTF-8';
  if (!containsSecret(files, command, location.file)) return undefined;
  files.warnings.add(`${location.file}:${location.getLine()}: a command contains a secret; detection skipped it`);
  return 'contains a secret';
}
