import type { Metafile } from 'esbuild';
import fs from 'fs-extra';

const PACKAGE_DIRECTORY_PATTERN = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENSE_FILE_PATTERN = /^licen[cs]e/i;

function listBundledPackageDirectories(metafiles: readonly Metafile[]): string[] {
  const directories = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => PACKAGE_DIRECTORY_PATTERN.exec(path)?.[0] ?? []);
  return [...new Set(directories)].sort();
}

function formatLicense(packageDirectory: string): string {
  const { name, version } = fs.readJsonSync(`${packageDirectory}/package.json`);
  const file = fs.readdirSync(packageDirectory).find((entry) => LICENSE_FILE_PATTERN.test(entry));
  if (!file) throw new Error(`${packageDirectory} is bundled, but has no license file.`);
  const license = fs.readFileSync(`${packageDirectory}/${file}`, 'utf8').replaceAll('\r\n', '\n').trim();
  return `=== ${name} ${version}\n\n${license}\n`;
}

/** Returns the name, version and license text of each package that has code in the outputs of `metafiles`. */
export function formatBundledLicenses(metafiles: readonly Metafile[]): string {
  return listBundledPackageDirectories(metafiles).map(formatLicense).join('\n');
}
