import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';

export interface Job {
  readonly name: string;
  readonly cwd: string;
  /** Arguments for Node, or a shell command line. */
  readonly run: readonly string[] | string;
  readonly input?: string;
  /** Runs before each timing, and is not timed. */
  readonly prepare?: () => void;
  /** The exit codes that count as success. */
  readonly successExitCodes?: readonly number[];
}

/** Creates a minimal environment with telemetry off. Inherited variables can triple Node's start-up time. */
export function createCleanEnvironment(home: string): Record<string, string> {
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  return { PATH, HOME: home, DO_NOT_TRACK: '1', CCT_NO_TRACKING: 'true', CCT_NO_ANALYTICS: 'true' };
}

/** Runs a job and returns the wall time of its process, in milliseconds. */
export function timeJob(
  { name, cwd, run, input = '', prepare, successExitCodes = [0] }: Job,
  env: Record<string, string>,
): number {
  prepare?.();
  const [program, args] = typeof run === 'string' ? ['/bin/sh', ['-c', run]] : [process.execPath, run];
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, env, input, maxBuffer: 2 ** 30 });
  const elapsed = performance.now() - start;
  if (!successExitCodes.includes(status ?? -1)) throw new Error(`${name} exited with ${status}: ${stderr}`);
  return elapsed;
}

export function computeMedian(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Returns each job's median time. Jobs are interleaved so that load affects all equally; round 0 is a warm-up. */
export function measureMedians(jobs: readonly Job[], rounds: number, env: Record<string, string>): Map<Job, number> {
  const times = Array.from({ length: rounds + 1 }, () => jobs.map((job) => timeJob(job, env))).slice(1);
  return new Map(jobs.map((job, index) => [job, computeMedian(times.map((round) => round[index] ?? Number.NaN))]));
}

export function measurePeakMegabytes(job: Job, env: Record<string, string>, scratch: string): number {
  const [probe, result] = [join(scratch, 'peak.cjs'), join(scratch, 'peak.txt')];
  fs.writeFileSync(
    probe,
    `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS)));`,
  );
  timeJob(job, { ...env, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` });
  return Number(fs.readFileSync(result, 'utf8')) / 1024;
}

/** Returns the milliseconds from process start until the first prompt appears in a pseudo-terminal. */
export async function timeFirstPrompt(
  args: readonly string[],
  cwd: string,
  env: Record<string, string>,
): Promise<number> {
  const { spawn } = await import('@lydell/node-pty');
  const start = performance.now();
  const child = spawn(process.execPath, [...args], { cwd, env: { ...env, TERM: 'xterm' } });
  let elapsed = Number.NaN;
  child.onData((data) => {
    if (!data.includes('◆') || !Number.isNaN(elapsed)) return;
    elapsed = performance.now() - start;
    child.kill();
  });
  return new Promise((resolve) => child.onExit(() => resolve(elapsed)));
}
