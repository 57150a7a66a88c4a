import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Mount, readMounts, type Sandbox } from '../bubblewrap.js';
import { type Command, type Environment, run } from '../run.js';
import { readInside, writeInside } from './files.js';
import { type Limits, watchUsage } from './watchdog.js';

/** A folder in which a repository's own commands run. All that comes out of it is untrusted. */
export interface Shell {
  /** As the commands see it, to make paths in their output relative. */
  readonly root: string;
  /** Runs in `sh`, with each `node_modules/.bin` from `dir` upwards on the PATH. Nothing that it starts outlives it. */
  run(commandLine: string, options: ShellOptions): Promise<ShellResult>;
  /** A regular file of bounded size in UTF-8, never through a link. */
  read(path: string): string | undefined;
  /** Never through a link. */
  write(path: string, text: string): void;
}

export interface ShellOptions {
  /** From the root; '' for the root itself. */
  readonly dir: string;
  readonly timeoutMs: number;
  readonly env?: Environment;
}

export interface ShellResult {
  readonly ok: boolean;
  /** Both streams, without colours. */
  readonly output: string;
  readonly timedOut: boolean;
  /** Set when any limit ended it, time included. Completes "it …". */
  readonly stopped?: string;
}

/** Programs of ours that commands may call. */
export interface Tools {
  /** By the name that each has on the PATH. */
  readonly commands: Readonly<Record<string, Command>>;
  /** The folders that they are installed in. */
  readonly dirs: readonly string[];
  readonly env: Environment;
}

const LIMITS: Limits = { memoryMb: 6144, threads: 4096, diskMb: 4096 };
const HEAP_MB = 4096;
const PRLIMIT = '/usr/bin/prlimit';
const MEASURING_MS = 60_000;

export const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** Fills a folder for the PATH. Each program is a command that gets its arguments, or the text of a shell script. */
export function writePrograms(dir: string, programs: Readonly<Record<string, Command | string>>): void {
  for (const [name, program] of Object.entries(programs)) {
    const text = typeof program === 'string' ? program : `exec ${program.map(quoted).join(' ')} "$@"`;
    writeFileSync(join(dir, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  }
}

/** Makes a shell in the empty folder `base`. `files` is its root on the host, to be filled before anything runs. */
export function openShell(
  sandbox: Sandbox,
  base: string,
  tools: Tools,
  limits: Limits = LIMITS,
): { shell: Shell; files: string } {
  const onHost = { root: join(base, 'repository'), home: join(base, 'home'), bin: join(base, 'bin') };
  const seen = sandbox.isolates ? { root: '/repository', home: '/home/user', bin: '/sdkshift/bin' } : onHost;
  for (const dir of Object.values(onHost)) mkdirSync(dir, { recursive: true });
  writePrograms(onHost.bin, { node: [process.execPath], ...tools.commands });
  const mounts: Mount[] = [
    ...readMounts(tools.dirs),
    ...systemFiles(base, seen.home),
    { kind: 'memory', path: '/dev/shm' },
    { kind: 'read', path: seen.bin, from: onHost.bin },
    { kind: 'write', path: seen.home, from: onHost.home },
    { kind: 'write', path: seen.root, from: onHost.root },
  ];
  const confined = (command: Command): Command => sandbox.confine(command, { mounts, cwd: '/' });

  const sizeMb = async (): Promise<number> => {
    const command = confined(['/usr/bin/du', '-skc', seen.root, seen.home]);
    const { stdout } = await run(command, { cwd: '/', timeoutMs: MEASURING_MS });
    return Number(/(\d+)\s+total\s*$/.exec(stdout)?.[1] ?? 0) / 1024;
  };
  let firstMb: Promise<number> | undefined;

  const shell: Shell = {
    root: seen.root,
    read: (path) => readInside(onHost.root, path),
    write: (path, text) => writeInside(onHost.root, path, text),
    async run(commandLine, { dir, timeoutMs, env }) {
      firstMb ??= sizeMb();
      const startMb = await firstMb;
      const folder = { path: base, addedMb: async () => (await sizeMb()) - startMb };
      const path = [...binFolders(seen.root, dir), seen.bin, '/usr/bin', '/bin'].join(':');
      const variables = { HOME: seen.home, PATH: path, CI: 'true', ...tools.env, ...env };
      const command = confined([
        // Set inside, so that no variable of a repository's choosing reaches a process outside the sandbox.
        '/usr/bin/env',
        '--',
        ...Object.entries(variables).map(([name, value]) => `${name}=${value}`),
        ...kernelLimits(sandbox, limits),
        '/bin/sh',
        '-c',
        `exec 2>&1; cd ${quoted(posix.join(seen.root, dir))} || exit\n${commandLine}`,
      ]);
      const { ok, output, timedOut, stopped } = await run(command, {
        cwd: '/',
        timeoutMs,
        memoryMb: HEAP_MB,
        watch: (pid, ended) => watchUsage(pid, folder, limits, ended),
      });
      return { ok, output, timedOut, ...(stopped && { stopped }) };
    },
  };
  return { shell, files: onHost.root };
}

/** These hold between two looks of the watchdog. Outside the sandbox the kernel would count all of the user's threads. */
function kernelLimits({ isolates }: Sandbox, { threads, diskMb }: Limits): string[] {
  if (!isolates || !existsSync(PRLIMIT)) return [];
  return [PRLIMIT, `--nproc=${2 * threads}`, `--fsize=${2 * diskMb * 1024 * 1024}`, '--'];
}

function binFolders(root: string, dir: string): string[] {
  const own = posix.join(root, dir, 'node_modules/.bin');
  return /^[./]*$/.test(dir) ? [own] : [own, ...binFolders(root, posix.dirname(dir))];
}

/** Tests look up `localhost`, and git and `os.userInfo()` the user. */
function systemFiles(base: string, home: string): Mount[] {
  const texts = {
    hosts: '127.0.0.1 localhost\n',
    passwd: `user:x:${process.getuid?.()}:${process.getgid?.()}:user:${home}:/bin/sh\n`,
  };
  return Object.entries(texts).map(([name, text]) => {
    writeFileSync(join(base, name), text);
    return { kind: 'read', path: `/etc/${name}`, from: join(base, name) };
  });
}
