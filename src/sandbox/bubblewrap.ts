import { lstatSync, readlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, normalize } from 'node:path';
import { findProgram } from './find-program.js';
import { type Command, run } from './run.js';

/** Applied in order. `from` is the path on the host, when it is not `path`. */
export type Mount =
  | { readonly kind: 'read' | 'write'; readonly path: string; readonly from?: string }
  | { readonly kind: 'memory'; readonly path: string };

export interface Confinement {
  readonly mounts: readonly Mount[];
  readonly cwd: string;
  /** Only for package managers, which run none of the repository's code. */
  readonly network?: boolean;
}

export interface Sandbox {
  /** False for `noSandbox`, which makes no mount: a program sees the host's paths. */
  readonly isolates: boolean;
  confine(command: Command, confinement: Confinement): Command;
}

/** What `--no-sandbox` puts in its place. */
export const noSandbox: Sandbox = { isolates: false, confine: (command) => command };

/** Not all of /usr: /usr/etc, /usr/local/etc and /usr/src are where npm settings and deployed apps live. */
const SYSTEM = ['/usr/bin', '/usr/lib', '/usr/lib64', '/usr/share', '/usr/local/lib', '/bin', '/lib', '/lib64'];
const LOADER = ['/etc/ld.so.cache', '/etc/alternatives'];
const CERTIFICATES = ['/etc/ssl/certs', '/etc/ssl/cert.pem', '/etc/pki/tls/certs', '/etc/pki/ca-trust'];
const MEMORY_FOLDER_BYTES = 256 * 1024 * 1024;

const trials = new Map<string, Promise<Sandbox | string>>();

/** The sandbox, once a trial start has shown that it works; else why there is none and how to get one. */
export async function openSandbox(): Promise<Sandbox | string> {
  const bwrap = findProgram('bwrap');
  if (!bwrap) return 'bubblewrap is not installed (on Linux: `apt-get install bubblewrap`)';
  const trial = trials.get(bwrap) ?? tryOut(bwrap);
  trials.set(bwrap, trial);
  return trial;
}

async function tryOut(bwrap: string): Promise<Sandbox | string> {
  const node = readMounts([process.execPath, ...librariesOfNode()]);
  const sandbox: Sandbox = {
    isolates: true,
    confine: (command, confinement) => [bwrap, ...flags(node, confinement), '--', ...command],
  };
  const command = sandbox.confine([process.execPath, '--version'], { mounts: [], cwd: '/' });
  const { ok, output } = await run(command, { cwd: tmpdir(), timeoutMs: 30_000 });
  if (ok) return sandbox;
  const [cause = ''] = output.trim().split('\n');
  return /^bwrap: (?!execvp)/.test(cause)
    ? `bubblewrap cannot start here (${cause}); allow unprivileged user namespaces, as docs/security.md describes`
    : `this build of Node cannot start in the sandbox (${cause}); run sdkshift on one from nodejs.org`;
}

/** Mounts for those of the host's paths that the sandbox does not have anyway. */
export function readMounts(paths: readonly string[]): Mount[] {
  return paths
    .filter((path) => !SYSTEM.some((dir) => path.startsWith(`${dir}/`)))
    .map((path) => ({ kind: 'read', path }));
}

/** A Node from conda, Homebrew or Nix is linked to libraries outside the system's folders. */
function librariesOfNode(): string[] {
  // A report would otherwise look up the name of every open socket's peer.
  const report = Object.assign(process.report, { excludeNetwork: true }).getReport();
  const loaded = 'sharedObjects' in report && Array.isArray(report.sharedObjects) ? report.sharedObjects : [];
  return loaded.map((path) => normalize(String(path))).filter((path) => isAbsolute(path) && /\.so\b/.test(path));
}

function flags(node: readonly Mount[], { mounts, cwd, network }: Confinement): string[] {
  const all: Mount[] = [{ kind: 'memory', path: '/tmp' }, ...node, ...mounts];
  return [
    ...['--unshare-all', '--unshare-user', '--cap-drop', 'ALL', '--die-with-parent', '--new-session'],
    ...['--hostname', 'localhost', '--proc', '/proc', '--dev', '/dev'],
    ...(network ? ['--share-net'] : []),
    ...SYSTEM.flatMap(systemFolder),
    ...[...LOADER, ...(network ? CERTIFICATES : [])].flatMap((path) => ['--ro-bind-try', path, path]),
    ...all.flatMap(mountFlags),
    // Both are held in memory, with no limit on their size.
    ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', cwd],
  ];
}

function systemFolder(path: string): string[] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return stats.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path];
}

function mountFlags(mount: Mount): string[] {
  if (mount.kind === 'memory') return ['--size', String(MEMORY_FOLDER_BYTES), '--tmpfs', mount.path];
  return [mount.kind === 'read' ? '--ro-bind' : '--bind', mount.from ?? mount.path, mount.path];
}
