import { posix } from 'node:path';
import type { DoctorContext } from '../context.ts';
import type { Findings } from '../finding.ts';
import { listEntryFiles, readFileAndImports } from '../instruction-files.ts';
import { findReferences } from '../references.ts';
import type { ProjectScan } from '../scan.ts';
import { checkAgentsFiles } from './agents-md.ts';
import { checkManagedBlock } from './block.ts';
import { createCommandCheck } from './commands.ts';
import { catchCheckErrors } from './files.ts';
import { checkImports } from './imports.ts';
import { checkLinks } from './links.ts';
import { checkCodeSpanPaths } from './paths.ts';

/** Runs every check on the instruction files: CLAUDE.md, AGENTS.md, rules, and the Markdown files that they import. */
export function* checkInstructions(project: DoctorContext, scan: ProjectScan): Findings {
  const files = readFileAndImports(project, [...listEntryFiles(project), ...scan.nestedInstructions]);
  const loadedPaths = new Set(files.map(({ path }) => path));
  const checkCommands = createCommandCheck(project, scan);
  const seenContents = new Set<string>();
  for (const file of files.filter(({ path }) => path.endsWith('.md'))) {
    // A symlink to a file in the same directory would repeat that file's findings.
    const contentKey = `${posix.dirname(file.path)}\0${file.text}`;
    if (seenContents.has(contentKey)) continue;
    seenContents.add(contentKey);
    const references = findReferences(file.frontMatter.body, file.frontMatter.bodyLine);
    yield* checkImports(project, file, loadedPaths);
    yield* checkLinks(project, file.path, references, ['.']);
    yield* checkCodeSpanPaths(project, file.path, references, scan);
    yield* catchCheckErrors(file.path, checkCommands(file, references));
  }
  yield* checkAgentsFiles(project, scan, loadedPaths);
  yield* checkManagedBlock(project, files);
}
