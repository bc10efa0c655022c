import { joinPath } from '../../base/paths.ts';
import { getStringsAt } from '../../formats/document.ts';
import { createLocation, memoizePerReader, type ProjectReader } from '../../repo/project-reader.ts';
import { type Task, type TaskRunner, UNKNOWN_PROGRAM } from '../task-runner.ts';
import { readTaskTable } from '../task-table.ts';

const ENUM_VARIANT_PATTERN = /^[ \t]+(Build|Test|Lint|Clippy|Fmt|Format|Ci)\b\s*[,({]/;
const MATCH_ARM_PATTERN = /^[ \t]+(?:Some\()?"(build|test|lint|clippy|fmt|format|ci)"\)? =>/;
const XTASK_SUBCOMMAND_PATTERN = new RegExp(`${ENUM_VARIANT_PATTERN.source}|${MATCH_ARM_PATTERN.source}`, 'gm');

/** Lists the conventional subcommands of the `xtask` crate, as tasks named `xtask NAME`. */
function listXtaskSubcommands(files: ProjectReader, directory: string): [string, Task][] {
  const file = joinPath(directory, 'xtask/src/main.rs');
  const matches = [...(files.readText(file) ?? '').matchAll(XTASK_SUBCOMMAND_PATTERN)];
  return matches.map(([text, variant, literal]) => {
    const location = files.searchFile(file, new RegExp(text.trim().replace(/\W/g, '\\$&'))) ?? createLocation(file);
    return [`xtask ${(variant ?? literal)?.toLowerCase()}`, { location, getLines: () => [UNKNOWN_PROGRAM] }];
  });
}

export const cargoAliases: TaskRunner = {
  name: 'cargo-aliases',
  programNames: ['cargo'],
  taskNoun: 'task',
  stack: 'rust',
  searchesParentDirectories: true,
  weight: -4,
  readTasks: memoizePerReader((files, directory) => {
    const config = files.readToml(files.findFirst(directory, ['.cargo/config.toml', '.cargo/config']) ?? '');
    const list = readTaskTable(config, ['alias'], (alias) => ({
      getLines: () => [`cargo ${getStringsAt(alias).join(' ')}`],
    }));
    if (!list) return undefined;
    const subcommands = list.tasks.has('xtask') ? listXtaskSubcommands(files, directory) : [];
    return { ...list, tasks: new Map([...list.tasks, ...subcommands]), isIncomplete: true };
  }),
  parseCall([, name, ...args]) {
    if (name === 'xtask' && args[0]) return { names: [`xtask ${args[0]}`], args: args.slice(1) };
    return name && name !== 'make' ? { names: [name], args, allowsUnknownTask: true } : undefined;
  },
  formatCommand: (name) => `cargo ${name}`,
};
