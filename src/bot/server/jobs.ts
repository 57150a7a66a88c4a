import type { Logger } from 'pino';
import { ConfigError } from '../../config/error.js';
import type { App } from '../../github/app.js';
import { withWritesUntil } from '../../github/client.js';
import { isAccessLost, RateLimited } from '../../github/errors.js';
import { getRepository } from '../../github/repositories.js';
import { sweepScratch } from '../../sandbox/scratch.js';
import { messageOf, UserError } from '../../user-error.js';
import { sharedRepository } from '../organisation/config.js';
import { ensureDashboard } from '../organisation/dashboard/publish.js';
import { userCounts } from '../organisation/inventory/inventory.js';
import { dueCount, isIncluded } from '../organisation/policy.js';
import { reconcileOrganisation, toVisit } from '../organisation/reconcile-organisation.js';
import { type Outcome, repositoryOutcome, withFailure } from '../outcome.js';
import { type LastOutcomes, memoryOutcomes } from '../queue/last-outcomes.js';
import { DatabaseDown } from '../queue/postgres/down.js';
import type { Handler, Job, Queue } from '../queue/queue.js';
import { reconcile } from '../reconcile.js';
import { unchangedOutcome } from '../unchanged.js';
import type { Bot, Visit } from '../visit.js';
import { organisationsOf } from './organisations.js';
import { nextLookMs, turnsOf } from './turns.js';

export interface Service {
  readonly app: App;
  readonly bot: Bot;
  readonly queue: Queue;
  readonly log: Logger;
  /** Workers that share a queue must share these too. */
  readonly outcomes?: LastOutcomes;
  /** Told how each repository job ended. */
  readonly onOutcome?: (outcome: Outcome) => void;
}

type JobOf<Kind> = Extract<Job, { kind: Kind }>;
type Context = Pick<Visit, 'bot' | 'log' | 'signal'>;

/** Long enough for GitHub's lists to show our writes, and for a burst of changes to share one dashboard edit. */
const soon = { delayMs: 2000, background: true };

export function jobHandler(service: Service): Handler {
  const { app, bot, queue, outcomes = memoryOutcomes(), onOutcome } = service;
  const organisations = organisationsOf(app);

  /** `affectsOthers` asks for a look at the whole organisation even if the outcome is the same. */
  async function recordOutcome(job: JobOf<'repository'>, outcome: Outcome, affectsOthers = false): Promise<void> {
    const { id, installation, owner } = job;
    const isOfInterest = outcome.state !== 'current' || outcome.migrations.length > 0;
    onOutcome?.(outcome);
    if ((await outcomes.replace(id, isOfInterest ? outcome : undefined)) || affectsOthers) {
      await queue.add({ kind: 'dashboard', installation, owner }, soon);
    }
  }

  async function reconcileRepository(job: JobOf<'repository'>, context: Context): Promise<void> {
    // GitHub redirects an old name, unless a new repository has taken it.
    const repository = await getRepository(app.access(job.installation), job.owner, job.name);
    if (repository?.id !== job.id) return context.log.info({}, 'The repository is gone or out of reach');

    const { config, inventory } = await organisations.recent(job, context, job.turn?.seenAt);
    if (repository.name !== sharedRepository && !isIncluded(config, repository.name)) return;
    const visit = { ...context, repository, inventory, mayOpen: job.turn?.mayOpen, mode: 'write' as const };
    const outcome = await reconcile(visit).catch(async (error: unknown) => {
      if (!(error instanceof RateLimited || context.signal?.aborted))
        await recordOutcome(job, repositoryOutcome(repository, { state: 'failed', detail: messageOf(error) }));
      throw error;
    });
    // An event in a migrated library may be its release.
    const mayBeRelease = userCounts(inventory).has(job.id) && ['merged', 'current'].includes(outcome.state);
    await recordOutcome(job, outcome, !job.turn && (mayBeRelease || dueCount(outcome) > 0));
    const { state, detail, migrations } = outcome;
    const wrote = migrations.some(({ action }) => action);
    const level = wrote ? 'info' : 'debug';
    context.log[state === 'failed' ? 'warn' : level]({ state, detail, migrations }, 'Reconciled');
    // We ignore the webhooks of our own writes, so nothing else would show how GitHub took them.
    if (wrote && !job.confirming) await queue.add({ ...job, confirming: true, turn: undefined }, soon);
  }

  async function sweepInstallation(job: JobOf<'installation'>, context: Context): Promise<void> {
    const { installation, owner } = job;
    const organisation = await organisations.read(job, context, false);
    const { repositories, inventory } = organisation;
    let queued = 0;
    for (const repository of toVisit(organisation)) {
      if (await unchangedOutcome({ ...context, repository, inventory, mode: 'write' })) continue;
      const { id, name } = repository;
      queued++;
      await queue.add({ kind: 'repository', installation, id, owner, name }, { background: true });
    }
    await queue.add({ kind: 'dashboard', installation, owner }, soon);
    context.log.info({ repositories: repositories.length, queued }, 'Swept');
  }

  async function overseeOrganisation(job: JobOf<'dashboard'>, context: Context): Promise<void> {
    const { installation, owner } = job;
    const organisation = await organisations.read(job, context, true);
    const { repositories, config, inventory } = organisation;
    const { dashboard, openLimit, schedule } = config;
    if (!dashboard && openLimit === undefined && !schedule && userCounts(inventory).size === 0) return;

    const seen = await reconcileOrganisation(organisation, {
      ...context,
      mode: 'scan',
      forOverview: Boolean(dashboard),
    });
    const failures = await outcomes.failures();
    const all = seen.map((outcome, index) => withFailure(outcome, failures.get(repositories[index]?.id ?? 0)));
    for (const [{ id, name }, mayOpen] of turnsOf(organisation, all)) {
      const turn = { mayOpen, seenAt: inventory.takenAt };
      await queue.add({ kind: 'repository', installation, id, owner, name, turn }, { background: true });
    }
    const delayMs = nextLookMs(organisation, all);
    if (delayMs !== undefined) await queue.add(job, { delayMs, background: true });
    if (dashboard) await ensureDashboard(bot, app.access(installation), owner, dashboard, all);
  }

  async function run(job: Job, context: Context): Promise<void> {
    if (job.kind === 'repository') return reconcileRepository(job, context);
    if (job.kind === 'installation') return sweepInstallation(job, context);
    if (job.kind === 'dashboard') return overseeOrganisation(job, context);
    await sweepScratch();
    for (const { id, owner, suspended } of await app.installations()) {
      if (owner && !suspended) await queue.add({ kind: 'installation', installation: id, owner }, { background: true });
    }
  }

  return async (job, { id, signal }) => {
    const installation = job.kind === 'sweep' ? undefined : job.installation;
    const repository = job.kind === 'repository' ? `${job.owner}/${job.name}` : undefined;
    const log = service.log.child({ job: id, kind: job.kind, installation, repository });
    try {
      await withWritesUntil(signal, () => run(job, { bot, log, signal }));
    } catch (error) {
      const reason = messageOf(error);
      if (error instanceof RateLimited) {
        log.info({ reason }, error instanceof DatabaseDown ? 'Job postponed' : 'Rate limited');
        return { requeueAfterMs: error.waitMs };
      }
      if (signal.aborted) {
        log.info({}, 'Job interrupted');
        return { requeueAfterMs: 0 };
      }
      if (error instanceof ConfigError || (job.kind !== 'sweep' && isAccessLost(error))) {
        log.warn({ reason }, 'Job dropped');
        return undefined;
      }
      const stack = error instanceof Error && !(error instanceof UserError) ? error.stack : undefined;
      log.error({ reason, stack }, 'Job failed');
      throw error;
    }
    return undefined;
  };
}
