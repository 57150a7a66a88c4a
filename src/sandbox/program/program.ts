import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { Duplex, type Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Confinement, Mount, Sandbox } from '../bubblewrap.js';
import {
  baseEnvironment,
  type Command,
  type Environment,
  endGroupWith,
  OUTPUT_LIMIT_BYTES,
  withProcessLimits,
} from '../run.js';
import { CHANNEL_FD, type FetchRequest } from './messages.js';
import { receiveResponse, type Waiter } from './replies.js';
import { unconfinedStart } from './unconfined.js';

export interface Launch extends Confinement {
  readonly command: Command;
  readonly env: Environment;
  readonly timeoutMs: number;
  /** A mounted folder that is first on the PATH, in the sandbox only. */
  readonly bin?: string;
}

/** A running program that takes and gives lines. Whatever it sends is untrusted. */
export interface StdioProgram {
  write(line: string): void;
  /** Resolves with the first line of stdout from now on that `pick` takes; undefined once none can be expected. */
  read<T>(pick: (line: string) => T | undefined): Promise<T | undefined>;
  /** Why it is no longer running, if it is not. Completes "it …". */
  ending(): string | undefined;
  /** The end of what it wrote to stderr. */
  errors(): string;
  stop(): Promise<void>;
}

/** A repository's program, running in the sandbox. */
export interface Program extends StdioProgram {
  fetch(request: Request, port?: number): Promise<Response | undefined>;
  /** The start of what it wrote to stdout. */
  banner(): string;
}

/** How the supervisor of one program is started. */
export interface Start {
  readonly command: Command;
  readonly cwd: string;
  readonly env?: Environment;
  /** Gives the paths in the program's output the names that they have in the sandbox. */
  asInSandbox?(text: string): string;
  cleanUp?(): void;
}

const MEMORY_MB = 1024;
/** A program that has not run at all for this long is waiting for something that will not come. */
const PATIENCE_MS = 4000;
/** Set inside the sandbox, where the kernel counts only its own. */
const MOST_THREADS = 1024;
const PRLIMIT = '/usr/bin/prlimit';
const SUPERVISOR = '/sdkshift/supervisor.mjs';

function confinedStart(sandbox: Sandbox, { command, env, mounts, cwd, bin }: Launch, from: string): Start {
  const supervisor: Mount = { kind: 'read', path: SUPERVISOR, from };
  const path = [bin ?? [], baseEnvironment(MEMORY_MB).PATH, '/usr/bin', '/bin'].flat().join(':');
  // Set inside, so that no variable of a repository's choosing reaches a process outside the sandbox.
  const variables = Object.entries({ HOME: '/tmp', PATH: path, ...env });
  const inside: Command = [
    process.execPath,
    SUPERVISOR,
    ...(existsSync(PRLIMIT) ? [PRLIMIT, `--nproc=${MOST_THREADS}`] : []),
    '/usr/bin/env',
    '--',
    ...variables.map(([name, value]) => `${name}=${value}`),
    ...command,
  ];
  return { command: sandbox.confine(inside, { mounts: [...mounts, supervisor], cwd }), cwd: '/' };
}

export function startProgram(sandbox: Sandbox, launch: Launch): Program {
  const { timeoutMs } = launch;
  const supervisor = createRequire(import.meta.url).resolve('#supervisor');
  const start = sandbox.isolates ? confinedStart(sandbox, launch, supervisor) : unconfinedStart(launch, supervisor);
  const [file, ...args] = withProcessLimits(start.command, MEMORY_MB);
  const child = spawn(file, args, {
    env: { ...baseEnvironment(MEMORY_MB), ...start.env },
    cwd: start.cwd,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    detached: true,
  });
  const killGroup = endGroupWith(child);
  const channel = child.stdio[CHANNEL_FD];
  if (!(channel instanceof Duplex)) throw new Error('The sandbox has no channel.');

  let [banner, stderr, bytes, requests] = ['', '', 0, 0];
  let ending: string | undefined;
  const kill = (reason: string): void => {
    ending ??= reason;
    killGroup();
  };
  const timer = setTimeout(kill, timeoutMs, `did not answer within ${timeoutMs / 1000} s`);
  for (const stream of [child.stdout, child.stderr, channel]) {
    stream.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > OUTPUT_LIMIT_BYTES) kill('flooded its output');
    });
  }
  child.stdout.on('data', (chunk: Buffer) => {
    if (banner.length < 8000) banner = (banner + chunk).slice(0, 8000);
  });
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk).slice(-8000);
  });
  for (const emitter of [child, child.stdin, channel]) emitter.on('error', () => {});

  const waiters = new Set<Waiter & { readonly since: number }>();
  let isClosed = false;
  const closed = new Promise<void>((resolve) => {
    child.on('close', (code) => {
      clearTimeout(timer);
      start.cleanUp?.();
      ending ??= `exited with code ${code}`;
      isClosed = true;
      for (const waiter of waiters) waiter.giveUp();
      resolve();
    });
  });
  const wait = (handlers: Waiter): (() => void) => {
    const done = (): void => void waiters.delete(waiter);
    const giveUp = (): void => {
      done();
      handlers.giveUp();
    };
    const waiter = { ...handlers, giveUp, since: performance.now() };
    if (isClosed) giveUp();
    else waiters.add(waiter);
    return done;
  };

  eachJsonLine(child.stdout, (line) => {
    for (const waiter of waiters) waiter.onLine?.(line);
  });
  eachJsonLine(channel, (line) => {
    try {
      const message: Record<string, unknown> = JSON.parse(line);
      for (const waiter of waiters) {
        const waitedMs = Math.min(Number(message.idleMs), performance.now() - waiter.since);
        if (waitedMs >= PATIENCE_MS) waiter.giveUp();
        else waiter.onMessage?.(message);
      }
    } catch {
      kill('sent a reply that is not HTTP');
    }
  });

  return {
    write: (line) => void child.stdin.write(`${line}\n`),
    read: (pick) =>
      new Promise((resolve) => {
        const done = wait({
          giveUp: () => resolve(undefined),
          onLine(line) {
            const picked = pick(line);
            if (picked === undefined) return;
            done();
            resolve(picked);
          },
        });
      }),
    async fetch(request, port) {
      const { pathname, search } = new URL(request.url);
      const message: FetchRequest = {
        id: ++requests,
        port,
        path: pathname + search,
        method: request.method,
        headers: Object.fromEntries(request.headers),
        body: Buffer.from(await request.arrayBuffer()).toString('base64'),
      };
      channel.write(`${JSON.stringify(message)}\n`);
      return receiveResponse(message.id, wait);
    },
    banner: () => stripVTControlCharacters(banner),
    ending: () => ending,
    errors: () => stripVTControlCharacters(start.asInSandbox?.(stderr) ?? stderr),
    stop() {
      kill('was stopped');
      return closed;
    },
  };
}

function eachJsonLine(input: Readable, onLine: (line: string) => void): void {
  createInterface({ input })
    .on('line', (line) => line.startsWith('{') && onLine(line))
    .on('error', () => {});
}
