import type { Tree } from '../../../transforms/kit/migration.js';
import type { Observation } from '../../../transforms/kit/wire.js';
import { readPackages } from '../../packages/manifests.js';
import { CannotInstall } from '../../packages/npm/install/cannot-install.js';
import { managersOfScripts } from '../../packages/npm/install/managers.js';
import type { Sandbox } from '../../sandbox/bubblewrap.js';
import type { Launch } from '../../sandbox/program/program.js';
import type { InstalledProject, Side } from '../check.js';
import { notApplicable, type Outcome, skipped } from '../outcome.js';
import { isTypeScript, type Server, serversOf } from './find.js';
import { bunRuntime, launchOf, nodeRuntime } from './launch.js';
import { observe, type ProbeResult } from './observe.js';
import type { Clues } from './placeholders/next-start.js';
import { hasAnswered, placeholdersClause, type Search, type Trial, withPlaceholders } from './placeholders/search.js';
import { wantsOf } from './placeholders/wants.js';
import { nameOf, stderrClause } from './places.js';
import { snapshotOf } from './snapshot.js';
import type { Start } from './start-command.js';
import { addonSnapshots } from './with-addons.js';

/** A server whose old code answers, with the start that made it answer. */
export interface StartedServer {
  readonly server: Server;
  readonly start: Start;
  readonly sandbox: Sandbox;
  readonly before: Observation;
  readonly after: ProbeResult;
  /** Lends `use` the way to start one side. */
  withLaunch<T>(side: Side, use: (launch: Launch) => Promise<T>, preload?: string): Promise<T>;
}

export interface StartedServers {
  readonly started: readonly StartedServer[];
  /** One for each server that could not be started. */
  readonly skips: readonly { server: Server; outcome: Outcome }[];
}

/** No server is begun after this long, and none is tried with placeholders for longer. */
const BUDGET_MS = 3 * 60_000;

const searches = new WeakMap<InstalledProject, Promise<StartedServers>>();

/** Finds a project's servers and has each answer on both sides, once for all the checks that ask. */
export function startedServers(context: InstalledProject): Promise<StartedServers> {
  const search = searches.get(context) ?? startServers(context);
  searches.set(context, search);
  return search;
}

async function startServers(context: InstalledProject): Promise<StartedServers> {
  const servers = serversOf(context);
  if (servers.length === 0) return { started: [], skips: [] };
  const sandbox = await context.sandbox();
  if (typeof sandbox === 'string') {
    const certain = servers.filter((server) => !isHosted(server));
    return { started: [], skips: certain.map((server) => ({ server, outcome: skipped(sandbox) })) };
  }
  const { env = {}, command } = context.options.verify || {};
  const migrated = await context.withInstalled('after', async (root) => snapshotOf(root));
  // The old side's install is no part of the budget.
  const deadline = await context
    .withInstalled('before', async () => performance.now() + BUDGET_MS)
    .catch((error: unknown) => {
      // What may be no server at all is not worth the other checks' results.
      if (error instanceof CannotInstall && servers.every(isHosted)) return 0;
      throw error;
    });

  // Outside the sandbox, only a Node process tells which ports are its own.
  const bun = sandbox.isolates
    ? managersOfScripts(context.before, context.project).find(({ family }) => family === 'bun')
    : undefined;
  const withAddons = addonSnapshots(context, migrated);
  const started: StartedServer[] = [];
  const skips: { server: Server; outcome: Outcome }[] = [];
  for (const server of servers) {
    const launcher =
      (start: Start): StartedServer['withLaunch'] =>
      async (side, use, preload) => {
        const runtime =
          bun && start.onBun
            ? bunRuntime(await context.programOf(bun))
            : nodeRuntime(server.typed || isTypeScript(start.file));
        const useIn = (root: string): ReturnType<typeof use> => use(launchOf(root, start, env, runtime, preload));
        if (start.addons) return useIn(await withAddons(side, start.addons));
        return side === 'after' ? useIn(migrated) : context.withInstalled(side, useIn);
      };
    const ask = (start: Start, side: Side = 'before'): Promise<ProbeResult> =>
      launcher(start)(side, (launch) => observe(sandbox, launch, server.probe, side));
    let found: Clues | undefined;
    const clues = (): Clues => {
      found ??= {
        wants: wantsOf(context.before, server.member),
        configured: Object.keys(env),
        hasCommand: Boolean(command),
        hasBun: bun !== undefined,
      };
      return found;
    };

    const trials = await tryEntries(server, { clues, deadline, ask });
    for (const { start, result } of trials) {
      if (!('observation' in result)) continue;
      const after = await ask(start, 'after');
      started.push({ server, start, sandbox, before: result.observation, after, withLaunch: launcher(start) });
    }
    // An entry that never answered may be a command-line tool beside the server.
    if (trials.some(hasAnswered) || isHosted(server) || isRunByPlatform(server, context.before)) continue;
    const outcome = (await isLibrary(server, trials, (start) => ask(start, 'after')))
      ? notApplicable('its modules load as before, and none starts a server')
      : skipped(whyNot(server, trials));
    skips.push({ server, outcome });
  }
  return { started, skips };
}

/** Such a package may well have no server to run, so nothing is missing when none answers. */
function isHosted({ entries }: Server): boolean {
  return entries.some(({ host }) => host);
}

/** The package's programs are then something else, such as a second server beside a Next.js app. */
function isRunByPlatform({ probe, entries, starters = [] }: Server, tree: Tree): boolean {
  const test = probe.isRunByPlatform;
  if (!test || starters.length === 0) return false;
  const repository = { tree, packages: readPackages(tree, 'npm') };
  const programs = entries.flatMap(({ file, unnamed }) => (unnamed ? [] : file));
  return starters.every((file) => test(repository, file, programs));
}

/** Whether a package names no program to run, and each of its modules loads and ends without a word on both sides. */
async function isLibrary(
  { probe, entries }: Server,
  trials: readonly Trial[],
  askMigrated: Search['ask'],
): Promise<boolean> {
  const onlyLoads = (result: ProbeResult): boolean =>
    'ending' in result && result.ending === 'exited with code 0' && result.errors.trim() === '';
  const wereTried = trials.length > 0 && trials.length === entries.length;
  if (!probe.mayBeLibrary || !wereTried || !trials.every(({ start, result }) => start.unnamed && onlyLoads(result)))
    return false;
  for (const { start } of trials) if (!onlyLoads(await askMigrated(start))) return false;
  return true;
}

/** The old code decides which placeholders a server needs, so none can cover for what the migration broke. */
async function tryEntries(server: Server, search: Omit<Search, 'mayGuess'>): Promise<Trial[]> {
  const declared = server.entries.filter(({ fallback }) => !fallback);
  const rounds = [declared, ...server.entries.filter(({ fallback }) => fallback).map((entry) => [entry])];
  const trials: Trial[] = [];
  for (const entries of rounds) {
    const plain: Trial[] = [];
    for (const start of entries)
      if (performance.now() < search.deadline) plain.push({ start, result: await search.ask(start) });
    for (const trial of plain) {
      // Beside a server that answers, an entry that does not may be a command-line tool, which is not worth guessing at.
      const mayGuess = !isHosted(server) && ![...plain, ...trials].some(hasAnswered);
      trials.push(await withPlaceholders(trial, { ...search, mayGuess }));
    }
    if (trials.some(hasAnswered)) break;
  }
  return trials;
}

function whyNot({ entries, starters }: Server, trials: readonly Trial[]): string {
  // Another script of the package may be no server of this protocol at all.
  const first = trials.find(({ start }) => !start.fallback || starters?.includes(start.file)) ?? trials[0];
  if (entries.length === 0) return '`verify.command` names no script of the repository';
  if (!first || 'observation' in first.result) return 'the time for checks ran out';
  const { start, result } = first;
  const cure = 'if it needs a key or an argument, set `verify.env` or `verify.command`';
  return `${nameOf(start)} ${result.ending} before the migration${placeholdersClause(start)}${stderrClause(result.errors)}; ${cure}`;
}
