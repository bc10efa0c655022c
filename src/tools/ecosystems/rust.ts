import type { Tool } from '../tool.ts';

export const RUST_TOOLS: readonly Tool[] = [
  {
    name: 'cargo',
    commands: {
      'cargo fetch': 'install',
      'cargo clippy': 'lint',
      'cargo check': 'typecheck',
      'cargo doc': 'docs',
      'cargo bench': 'bench',
      'cargo publish': 'publish',
      'cargo update': 'update',
      'cargo fix': 'update',
      'cargo build': { capability: 'build', hasSeparateOutputDirectory: true },
      'cargo test': { capability: 'test', singleTest: 'cargo test {options} <name>' },
      'cargo run': { capability: 'dev', startsProjectProgram: true },
    },
  },
  { name: 'rustup', launchers: { 'rustup run': { operandCount: 1 } } },
  {
    name: 'rustfmt',
    commands: { rustfmt: 'format', 'cargo fmt': { capability: 'format', hasDefaultOperand: true } },
    formatter: {
      detectedBy: 'stack',
      hook: {
        extensions: ['rs'],
        argv: ['rustfmt'],
        adapter: 'rustfmt',
        options: {
          forwarded: ['--config-path=', '--config=', '--edition=', '--style-edition='],
          dropped: [
            '--all',
            '--check',
            '-q',
            '--quiet',
            '-v',
            '--verbose',
            '-l',
            '--color=',
            '--emit=',
            '--message-format=',
          ],
        },
      },
    },
  },
  {
    name: 'cargo-nextest',
    commands: { 'cargo nextest run': 'test' },
    singleTest: 'cargo nextest run {options} <name>',
  },
  { name: 'cargo-llvm-cov', commands: { 'cargo llvm-cov': 'test' }, isSpecialized: true },
  { name: 'cargo-tarpaulin', commands: { 'cargo tarpaulin': 'test' }, isSpecialized: true },
  { name: 'cross', commands: { 'cross build': 'build', 'cross test': 'test' }, isSpecialized: true },
  { name: 'cargo-insta', commands: { 'cargo insta test': 'test' } },
  { name: 'cargo-deny', commands: { 'cargo deny': 'audit' } },
  { name: 'cargo-audit', commands: { 'cargo audit': 'audit' } },
  { name: 'cargo-machete', commands: { 'cargo machete': 'audit' } },
  { name: 'cargo-udeps', commands: { 'cargo udeps': 'audit' } },
  { name: 'cargo-watch', commands: { 'cargo watch': 'dev' } },
  { name: 'bacon', isFileWatcher: true },
];
