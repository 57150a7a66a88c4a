import type { ChildProcess } from 'node:child_process';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { onExit } from 'signal-exit';
import { findProgram } from './find-program.js';

export type Command = readonly [file: string, ...args: string[]];
export type Environment = Readonly<Record<string, string>>;

export interface RunOptions {
  readonly cwd: string;
  /** The child's whole environment, apart from a PATH that leads to Node. */
  readonly env?: Environment;
  readonly input?: string;
  readonly timeoutMs: number;
  readonly memoryMb?: number;
  /**
   * For a program that may start others. It gets a process group, which ends with it. `watch` resolves with why it is
   * to be stopped, or with undefined once `ended` has fired.
   */
  watch?(pid: number, ended: AbortSignal): Promise<string | undefined>;
}

export interface RunResult {
  readonly ok: boolean;
  readonly stdout: string;
  /** Both streams, without colours. */
  readonly output: string;
  /** Set when a limit ended the process. Completes "it …". */
  readonly stopped?: string;
  readonly timedOut: boolean;
}

export const OUTPUT_LIMIT_BYTES = 32 * 1024 * 1024;
export const DEFAULT_MEMORY_MB = 4096;
const LAST_OUTPUT_MS = 10_000;

/** Runs a program to its end, within limits on time, memory and output. It inherits nothing from our environment. */
export async function run(command: Command, options: RunOptions): Promise<RunResult> {
  const { cwd, env, input = '', timeoutMs, memoryMb = DEFAULT_MEMORY_MB, watch } = options;
  const [file, ...args] = withProcessLimits(command, memoryMb);
  const child = execa(file, args, {
    cwd,
    input,
    env: { ...baseEnvironment(memoryMb), ...env },
    extendEnv: false,
    timeout: Math.max(1, Math.round(timeoutMs)),
    killSignal: 'SIGKILL',
    // execa would escape all of the output for its error message, which takes a minute when that is binary.
    buffer: false,
    reject: false,
    detached: watch !== undefined,
  });
  const printed = collectOutput(child);
  const [result, excess] = await Promise.all([child, watch && watchGroup(child, watch)]);
  const output = stripVTControlCharacters(textOf(printed.all) || result.originalMessage || '');
  const stopped =
    excess ||
    (result.timedOut && `took longer than ${Math.ceil(timeoutMs / 1000)} s`) ||
    (printed.isTooMuch && 'printed too much') ||
    (result.failed && /out of memory|allocation failed|bad_alloc/i.test(output) && `needed more than ${memoryMb} MB`);
  const ok = !result.failed && !stopped;
  return { ok, stdout: textOf(printed.stdout), output, timedOut: result.timedOut, ...(stopped && { stopped }) };
}

function collectOutput(child: ChildProcess): { stdout: Buffer[]; all: Buffer[]; isTooMuch: boolean } {
  const printed: ReturnType<typeof collectOutput> = { stdout: [], all: [], isTooMuch: false };
  let bytes = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      printed.isTooMuch = bytes > OUTPUT_LIMIT_BYTES;
      if (printed.isTooMuch) return void child.kill('SIGKILL');
      printed.all.push(chunk);
      if (stream === child.stdout) printed.stdout.push(chunk);
    });
  }
  return printed;
}

const textOf = (chunks: readonly Buffer[]): string =>
  Buffer.concat(chunks)
    .toString()
    .replace(/\r?\n$/, '');

async function watchGroup(child: ChildProcess, watch: Required<RunOptions>['watch']): Promise<string | undefined> {
  if (child.pid === undefined) return undefined;
  const ended = new AbortController();
  const kill = endGroupWith(child);
  child.once('exit', () => ended.abort());
  const excess = await watch(child.pid, ended.signal);
  if (excess) kill();
  return excess;
}

/** Kills the process group of a detached child when the child ends or we do. Returns a way to do it sooner. */
export function endGroupWith(child: ChildProcess): () => void {
  let isGone = false;
  const kill = (): void => {
    try {
      if (child.pid !== undefined && !isGone) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // None of it is left.
    }
  };
  const forget = onExit(kill);
  child.once('exit', () => {
    kill();
    isGone = true;
    forget();
    // A process that has left the group may still hold the pipes.
    const timer = setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy();
    }, LAST_OUTPUT_MS);
    timer.unref();
  });
  return kill;
}

export function baseEnvironment(memoryMb: number): Environment {
  return {
    PATH: dirname(process.execPath),
    LANG: 'C.UTF-8',
    NO_COLOR: '1',
    NODE_OPTIONS: `--max-old-space-size=${memoryMb}`,
    ...(process.env.SystemRoot && { SystemRoot: process.env.SystemRoot }),
  };
}

/** On Linux, util-linux caps memory outside Node's heap too, and ends the child even when we are killed outright. */
export function withProcessLimits(command: Command, memoryMb: number): Command {
  const [prlimit, setpriv] = [findProgram('prlimit'), findProgram('setpriv')];
  if (!prlimit || !setpriv) return command;
  const bytes = 2 * memoryMb * 1024 * 1024;
  return [setpriv, '--pdeathsig', 'KILL', prlimit, `--data=${bytes}`, '--core=0', '--', ...command];
}
