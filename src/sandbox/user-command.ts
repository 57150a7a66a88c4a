import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import type { StdioProgram } from './program/program.js';
import { type Command, OUTPUT_LIMIT_BYTES } from './run.js';

const GRACE_MS = 1000;

/**
 * A command that the user typed. It is theirs and not a repository's, so it runs unconfined, in their environment.
 * The time limit is for each `read`.
 */
export function startUserCommand([file, ...args]: Command, timeoutMs: number): StdioProgram {
  const child = execa(file, args, { buffer: false, reject: false, forceKillAfterDelay: GRACE_MS });
  let [stderr, bytes] = ['', 0];
  let ending: string | undefined;
  const ended = child.then(({ code, exitCode, signal }) => {
    if (signal) ending ??= `was ended by ${signal}`;
    if (exitCode !== undefined) ending ??= `exited with code ${exitCode}`;
    ending ??= code === 'ENOENT' ? 'was not found' : `could not be started (${code})`;
  });
  const stop = (): Promise<void> => {
    // A launcher such as npx may not pass a signal on, but a server ends with its input.
    child.stdin.end();
    child.kill();
    child.stdout.destroy();
    child.stderr.destroy();
    return ended;
  };
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  child.stdout.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= OUTPUT_LIMIT_BYTES) return;
    ending ??= 'flooded its output';
    void stop();
  });
  const lines = createInterface({ input: child.stdout }).on('error', () => {});

  return {
    write: (line) => void child.stdin.write(`${line}\n`),
    read: (pick) =>
      new Promise((resolve) => {
        const finish = (value?: ReturnType<typeof pick>): void => {
          clearTimeout(timer);
          lines.off('line', onLine);
          resolve(value);
        };
        const onLine = (line: string): void => {
          const picked = pick(line);
          if (picked !== undefined) finish(picked);
        };
        const timer = setTimeout(finish, timeoutMs);
        lines.on('line', onLine);
        void ended.then(() => finish());
      }),
    ending: () => ending,
    errors: () => stripVTControlCharacters(stderr),
    stop,
  };
}
