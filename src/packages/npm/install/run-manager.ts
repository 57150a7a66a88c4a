import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Tree } from '../../../../transforms/kit/migration.js';
import type { Mount } from '../../../sandbox/bubblewrap.js';
import { withGateway } from '../../../sandbox/gateway.js';
import { type Command, run } from '../../../sandbox/run.js';
import { encodingOf } from '../../binary.js';
import { fileIn } from '../../paths.js';
import type { Project } from '../projects.js';
import { CannotInstall } from './cannot-install.js';
import { rejectionIn } from './failure.js';
import { managerConfig } from './manager-config.js';
import { type ManagerInput, managerInputOf } from './manager-input.js';
import { type Manager, npm } from './managers.js';
import { hostNpm, type Program, placeBinary } from './programs.js';
import { requireSafeLockfile } from './safety.js';
import { type ScratchCopy, withScratchCopy } from './scratch-copy.js';

const MANAGER_TIMEOUT_MS = 6 * 60_000;
/** What npm says too when its cache is older than a release. The other managers then ask again by themselves. */
const NOT_FOUND = /notarget|ERESOLVE|\b404\b/;
/** A file that npm had put in its cache is gone when it comes to read it. */
const LOST_FROM_CACHE = /ENOENT.*_cacache/;

const VIEWED_FIELDS = [
  'name',
  'version',
  'dist-tags',
  'deprecated',
  'dependencies',
  'optionalDependencies',
  'peerDependencies',
];

async function writeFiles(dir: string, files: Iterable<readonly [string, string]>): Promise<void> {
  for (const [path, text] of files) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), text, encodingOf(path));
  }
}

/** Puts the checked manifests, settings and lockfile of a project in the scratch copy. */
export async function writeManagerInput(
  copy: ScratchCopy,
  tree: Tree,
  project: Project,
  manager: Manager,
  { lockOnly = false } = {},
): Promise<ManagerInput> {
  const input = managerInputOf(copy, tree, project, manager, lockOnly);
  await writeFiles(copy.root, input.files);
  return input;
}

export type ManagerResult = { readonly lockText: string } | { readonly rejected: string };

/** Runs the project's manager. What is no fault of the dependencies is thrown, as `PassingFault` or `CannotInstall`. */
export async function runManager(
  copy: ScratchCopy,
  input: ManagerInput,
  args: readonly string[],
): Promise<ManagerResult> {
  const { manager, project } = input;
  const program = await programOf(copy, manager);
  const rejected = await runProgram(copy, program, args, join(copy.root, project.dir), input);
  if (rejected) return { rejected };
  const lockfile = fileIn(project.dir, manager.lockfile);
  const written = await readFile(join(copy.root, lockfile), encodingOf(lockfile)).catch(() => '');
  const lockText = input.withoutStandIns(written);
  // A package in the registry can bring in a `file:` dependency of its own.
  requireSafeLockfile(lockfile, lockText, copy, input.lockOnly);
  return { lockText };
}

/** Asks the operator's registry about one package, as a job would. Returns what went wrong, if anything did. */
export function tryRegistry(name: string): Promise<string | undefined> {
  const args = ['view', name, 'name', '--prefer-online', '--fetch-retries=0'];
  return withScratchCopy('trial', (copy) => runProgram(copy, hostNpm(), args, copy.home));
}

/** What `npm view` prints of every release of a package, or why it prints nothing. */
export function viewReleases(name: string): Promise<{ readonly json: string } | { readonly rejected: string }> {
  const args = ['view', '--json', '--prefer-online', '--fetch-retries=1', '--', `${name}@>=0.0.0`, ...VIEWED_FIELDS];
  return withScratchCopy('view', async (copy) => {
    let json = '';
    const rejected = await runOnce(copy, hostNpm(), args, copy.home, undefined, (stdout) => {
      json = stdout;
    });
    return rejected ? { rejected } : { json };
  });
}

async function runProgram(...job: Parameters<typeof runOnce>): Promise<string | undefined> {
  const [copy, program, args, ...rest] = job;
  const rejected = await runOnce(...job);
  const isNpm = program.command[1]?.endsWith('npm-cli.js');
  if (!rejected || !isNpm || ![NOT_FOUND, LOST_FROM_CACHE].some((sign) => sign.test(rejected))) return rejected;
  return runOnce(copy, program, [...args.filter((arg) => arg !== '--prefer-offline'), '--prefer-online'], ...rest);
}

function runOnce(
  copy: ScratchCopy,
  program: Program,
  args: readonly string[],
  cwd: string,
  input?: ManagerInput,
  onStdout?: (text: string) => void,
): Promise<string | undefined> {
  const { home, operator, sandbox } = copy;
  return withGateway(operator.routes, async (gateway) => {
    const { files, env, sharedCaches } = managerConfig(copy, gateway.url, input?.yarnSettings ?? {});
    await writeFiles(home, files);
    for (const cache of sharedCaches) await mkdir(cache, { recursive: true });
    const mounts: Mount[] = [
      ...[program.dir, operator.cafile ?? []].flat().map((path) => ({ kind: 'read', path }) as const),
      ...[home, cwd, ...sharedCaches]
        .filter((path) => !path.startsWith(`${home}/`))
        .map((path) => ({ kind: 'write', path }) as const),
    ];
    const command: Command = [...program.command, ...args];
    const confined = sandbox?.confine(command, { mounts, cwd, network: true }) ?? command;
    const result = await run(confined, { cwd, env, timeoutMs: MANAGER_TIMEOUT_MS });
    onStdout?.(result.stdout);
    // The registry's address is in the manager's copy of a lockfile because we put it there.
    const named = [...args, ...(input?.files.values() ?? [])].join('\n').replaceAll(operator.registry, '/');
    return rejectionIn(copy, result, gateway, named);
  });
}

export async function programOf(copy: ScratchCopy, { release }: Manager): Promise<Program> {
  if (!release) return hostNpm();
  const { name, version, entry, native } = release;
  const managers = join(copy.operator.cache, '_sdkshift/managers');
  const dir = join(managers, `${name.replace('/', '+')}@${version}`);
  if (!existsSync(dir)) {
    await mkdir(managers, { recursive: true });
    const draft = await mkdtemp(join(managers, '.download-'));
    try {
      await writeFile(join(draft, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
      const rejected = await runProgram(copy, hostNpm(), npm().install, draft);
      if (rejected) throw new CannotInstall(`${name} ${version} could not be fetched: ${rejected}`);
      const modules = join(draft, 'node_modules');
      if (native) placeBinary(modules, join(modules, name, entry), `${name} ${version}`);
      // Renamed only when whole. If that fails, another job has just done the same.
      await rename(draft, dir).catch(() => undefined);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  const file = join(dir, 'node_modules', name, entry);
  return { dir, command: /\.c?js$/.test(file) ? [process.execPath, file] : [file] };
}
