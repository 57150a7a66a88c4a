import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { type Mount, openSandbox, type Sandbox } from '../../../sandbox/bubblewrap.js';
import { withGateway } from '../../../sandbox/gateway.js';
import { findProgram } from '../../../sandbox/programs.js';
import { type Command, run } from '../../../sandbox/run.js';
import { withScratch } from '../../../sandbox/scratch.js';
import { fileIn } from '../../paths.js';
import type { Project } from '../projects.js';
import { configure } from './configure.js';
import { explainFailure } from './failure.js';
import { type Manager, npm } from './managers.js';
import { type Operator, readOperator } from './operator.js';
import { Refusal } from './refusal.js';
import { type Stage, stage } from './stage.js';
import { vetLockfile } from './vet.js';

const MANAGER_TIMEOUT_MS = 6 * 60_000;

/** A scratch copy of a repository, in which package managers run. */
export interface Workbench {
  readonly home: string;
  /** Stands for the repository's root. */
  readonly root: string;
  readonly operator: Operator;
  readonly sandbox: Sandbox | undefined;
}

export async function withWorkbench<T>(label: string, use: (bench: Workbench) => Promise<T>): Promise<T> {
  const opened = await openSandbox();
  const sandbox = typeof opened === 'string' ? undefined : opened;
  try {
    return await withScratch(label, (home) =>
      use({ home, root: join(home, 'repository'), operator: readOperator(), sandbox }),
    );
  } catch (error) {
    // A full disk or a read-only cache costs a check, not the migration.
    if (!(error instanceof Error && 'code' in error)) throw error;
    throw new Refusal(`the temporary folder or the npm cache could not be used (${error.code})`);
  }
}

async function writeFiles(dir: string, files: Iterable<readonly [string, string]>): Promise<void> {
  for (const [path, text] of files) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), text);
  }
}

/** Puts the vetted manifests, settings and lockfile of a project on the workbench. */
export async function lay(bench: Workbench, tree: Tree, project: Project, manager: Manager): Promise<Stage> {
  const staged = stage(tree, project, manager, bench.operator, Boolean(bench.sandbox));
  await writeFiles(bench.root, staged.files);
  return staged;
}

export type Outcome = { readonly lockText: string } | { readonly rejected: string };

/** Runs the project's manager. What is no fault of the dependencies, such as a registry that is down, is a `Refusal`. */
export async function runManager(bench: Workbench, staged: Stage, args: readonly string[]): Promise<Outcome> {
  const { manager, project } = staged;
  const program = await programOf(bench, manager);
  const rejected = await runProgram(bench, program, args, join(bench.root, project.dir), staged.yarnSettings);
  if (rejected) return { rejected };
  const lockfile = fileIn(project.dir, manager.lockfile);
  const lockText = await readFile(join(bench.root, lockfile), 'utf8').catch(() => '');
  // A package in the registry can bring in a `file:` dependency of its own.
  vetLockfile(lockfile, lockText, bench.operator, Boolean(bench.sandbox));
  return { lockText };
}

/** Asks the operator's registry about one package, as a job would. Returns what went wrong, if anything did. */
export function tryRegistry(): Promise<string | undefined> {
  const args = ['view', '@modelcontextprotocol/server', 'name', '--prefer-online', '--fetch-retries=0'];
  return withWorkbench('trial', (bench) => runProgram(bench, hostNpm(), args, bench.home));
}

interface Program {
  readonly command: Command;
  /** The folder that it is installed in. */
  readonly dir: string;
}

function runProgram(
  { home, operator, sandbox }: Workbench,
  program: Program,
  args: readonly string[],
  cwd: string,
  yarnSettings: Stage['yarnSettings'] = {},
): Promise<string | undefined> {
  return withGateway(operator.routes, async (gateway) => {
    const { files, env, sharedCaches } = configure(operator, home, gateway.url, yarnSettings);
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
    return result.ok ? undefined : explainFailure(result, gateway.refused, operator, home);
  });
}

async function programOf(bench: Workbench, { release }: Manager): Promise<Program> {
  if (!release) return hostNpm();
  const { name, version, entry } = release;
  const managers = join(bench.operator.cache, '_sdkshift/managers');
  const dir = join(managers, `${name.replace('/', '+')}@${version}`);
  if (!existsSync(dir)) {
    await mkdir(managers, { recursive: true });
    const draft = await mkdtemp(join(managers, '.download-'));
    try {
      await writeFile(join(draft, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
      const rejected = await runProgram(bench, hostNpm(), npm().install, draft);
      if (rejected) throw new Refusal(`${name} ${version} could not be fetched: ${rejected}`);
      // Renamed only when whole. If that fails, another job has just done the same.
      await rename(draft, dir).catch(() => undefined);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  const file = join(dir, 'node_modules', name, entry);
  return { dir, command: /\.c?js$/.test(file) ? [process.execPath, file] : [file] };
}

function hostNpm(): Program {
  const beside = ['../lib/node_modules/npm/bin/npm-cli.js', 'node_modules/npm/bin/npm-cli.js'];
  const cli = [findProgram('npm'), ...beside.map((path) => join(dirname(process.execPath), path))]
    .map((path) => (path && existsSync(path) ? realpathSync(path) : ''))
    .find((path) => path.endsWith('npm-cli.js'));
  if (!cli) throw new Refusal('npm is not installed');
  return { dir: dirname(dirname(cli)), command: [process.execPath, cli] };
}
