import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { Duplex, type Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Confinement, Mount, Sandbox } from '../bubblewrap.js';
import { baseEnvironment, type Command, type Environment, limited, OUTPUT_LIMIT_BYTES } from '../run.js';
import { CHANNEL_FD, type FetchRequest } from './messages.js';
import { receive, type Waiter } from './replies.js';

export interface Launch extends Confinement {
  readonly command: Command;
  readonly env: Environment;
  readonly timeoutMs: number;
}

/** A repository's program, running in the sandbox. Whatever it sends is untrusted. */
export interface Program {
  write(line: string): void;
  /** Resolves with the first line of stdout from now on that `pick` takes; undefined once none can be expected. */
  read<T>(pick: (line: string) => T | undefined): Promise<T | undefined>;
  fetch(request: Request, port?: number): Promise<Response | undefined>;
  /** Why it is no longer running, if it is not. Completes "it …". */
  ending(): string | undefined;
  /** The end of what it wrote to stderr. */
  errors(): string;
  stop(): Promise<void>;
}

const MEMORY_MB = 1024;
/** A program that has not run at all for this long is waiting for something that will not come. */
const PATIENCE_MS = 4000;
/** Set inside the sandbox, where the kernel counts only its own. */
const MOST_THREADS = 1024;
const PRLIMIT = '/usr/bin/prlimit';
const SUPERVISOR = '/sdkshift/supervisor.mjs';

function supervised(sandbox: Sandbox, { command, env, mounts, cwd }: Launch): Command {
  const supervisor: Mount = {
    kind: 'read',
    path: SUPERVISOR,
    from: createRequire(import.meta.url).resolve('#supervisor'),
  };
  // Set inside, so that no variable of a repository's choosing reaches a process outside the sandbox.
  const variables = Object.entries({ HOME: '/tmp', PATH: `${baseEnvironment(MEMORY_MB).PATH}:/usr/bin:/bin`, ...env });
  const inside: Command = [
    process.execPath,
    SUPERVISOR,
    ...(existsSync(PRLIMIT) ? [PRLIMIT, `--nproc=${MOST_THREADS}`] : []),
    '/usr/bin/env',
    '--',
    ...variables.map(([name, value]) => `${name}=${value}`),
    ...command,
  ];
  return limited(sandbox.confine(inside, { mounts: [...mounts, supervisor], cwd }), MEMORY_MB);
}

export function startProgram(sandbox: Sandbox, launch: Launch): Program {
  const { timeoutMs } = launch;
  const [file, ...args] = supervised(sandbox, launch);
  const child = spawn(file, args, {
    env: baseEnvironment(MEMORY_MB),
    cwd: '/',
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const channel = child.stdio[CHANNEL_FD];
  if (!(channel instanceof Duplex)) throw new Error('The sandbox has no channel.');

  let [stderr, bytes, requests] = ['', 0, 0];
  let ending: string | undefined;
  const kill = (reason: string): void => {
    ending ??= reason;
    child.kill('SIGKILL');
  };
  const timer = setTimeout(kill, timeoutMs, `did not answer within ${timeoutMs / 1000} s`);
  for (const stream of [child.stdout, child.stderr, channel]) {
    stream.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > OUTPUT_LIMIT_BYTES) kill('flooded its output');
    });
  }
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk).slice(-8000);
  });
  for (const emitter of [child, child.stdin, channel]) emitter.on('error', () => {});

  const waiters = new Set<Waiter & { readonly since: number }>();
  let isClosed = false;
  const closed = new Promise<void>((resolve) => {
    child.on('close', (code) => {
      clearTimeout(timer);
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
      return receive(message.id, wait);
    },
    ending: () => ending,
    errors: () => stripVTControlCharacters(stderr),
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
