import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { findProgram } from './programs.js';

export type Command = readonly [file: string, ...args: string[]];
export type Environment = Readonly<Record<string, string>>;

export interface RunOptions {
  readonly cwd: string;
  /** The child's whole environment, apart from a PATH that leads to Node. */
  readonly env?: Environment;
  readonly input?: string;
  readonly timeoutMs: number;
  readonly memoryMb?: number;
}

export interface RunResult {
  readonly ok: boolean;
  readonly stdout: string;
  /** Both streams, without colours. */
  readonly output: string;
  /** Set when a limit ended the process. Completes "it …". */
  readonly stopped?: string;
}

export const OUTPUT_LIMIT_BYTES = 32 * 1024 * 1024;
const DEFAULT_MEMORY_MB = 4096;

/** Runs a program to its end, within limits on time, memory and output. It inherits nothing from our environment. */
export async function run(command: Command, options: RunOptions): Promise<RunResult> {
  const { cwd, env, input = '', timeoutMs, memoryMb = DEFAULT_MEMORY_MB } = options;
  const [file, ...args] = limited(command, memoryMb);
  const result = await execa(file, args, {
    cwd,
    input,
    env: { ...baseEnvironment(memoryMb), ...env },
    extendEnv: false,
    timeout: Math.max(1, Math.round(timeoutMs)),
    killSignal: 'SIGKILL',
    maxBuffer: OUTPUT_LIMIT_BYTES,
    all: true,
    reject: false,
  });
  const output = stripVTControlCharacters(result.all || result.originalMessage || '');
  const stopped =
    (result.timedOut && `took longer than ${Math.ceil(timeoutMs / 1000)} s`) ||
    (result.isMaxBuffer && 'printed too much') ||
    (result.failed && /out of memory|allocation failed|bad_alloc/i.test(output) && `needed more than ${memoryMb} MB`);
  return { ok: !result.failed, stdout: result.stdout ?? '', output, ...(stopped && { stopped }) };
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
export function limited(command: Command, memoryMb: number): Command {
  const [prlimit, setpriv] = [findProgram('prlimit'), findProgram('setpriv')];
  if (!prlimit || !setpriv) return command;
  const bytes = 2 * memoryMb * 1024 * 1024;
  return [setpriv, '--pdeathsig', 'KILL', prlimit, `--data=${bytes}`, '--core=0', '--', ...command];
}
