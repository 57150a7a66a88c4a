import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Outcome } from '../outcome.js';
import type { Handler, Queue } from '../queue/queue.js';

/** Every label takes its values from a fixed list. None names an owner or a repository. */
export interface Metrics {
  readonly contentType: string;
  text(): Promise<string>;
  onWebhook(status: number): void;
  onResponse(method: string, status: number): void;
  onOutcome(outcome: Outcome): void;
  measured(handler: Handler): Handler;
}

export function createMetrics(queue: Queue): Metrics {
  const register = new Registry();
  collectDefaultMetrics({ register });
  const described = (name: string, help: string, ...labelNames: string[]) => ({
    name: `sdkshift_${name}`,
    help,
    labelNames,
    registers: [register],
  });
  const webhooks = new Counter(described('webhooks_total', 'Webhook deliveries, by the status we answered', 'status'));
  const requests = new Counter(described('github_requests_total', 'Requests to the GitHub API', 'method', 'status'));
  const reconciles = new Counter(described('reconciles_total', 'Looks at a repository, by the state found', 'state'));
  const actions = new Counter(described('actions_total', 'What was done on GitHub', 'migration', 'action'));
  const jobs = new Counter(described('jobs_total', 'Jobs that ended', 'kind', 'result'));
  const durations = new Histogram({
    ...described('job_duration_seconds', 'How long jobs ran', 'kind'),
    buckets: [0.1, 0.5, 2, 10, 30, 60, 180, 600, 1800],
  });
  const queued = new Gauge(described('queue_jobs', 'Jobs in the queue, those of other workers included', 'state'));
  const up = new Gauge(described('queue_up', '1 if the queue can be reached, else 0'));

  return {
    contentType: register.contentType,
    async text() {
      const counts = await queue.counts().catch(() => undefined);
      up.set(counts ? 1 : 0);
      queued.reset();
      for (const [state, count] of Object.entries(counts ?? {})) queued.set({ state }, count);
      return register.metrics();
    },
    onWebhook: (status) => webhooks.inc({ status }),
    onResponse: (method, status) => requests.inc({ method, status }),
    onOutcome({ state, migrations }) {
      reconciles.inc({ state });
      for (const { id, action } of migrations) if (action) actions.inc({ migration: id, action });
    },
    measured: (handler) => async (job, attempt) => {
      const stopTimer = durations.startTimer({ kind: job.kind });
      let result = 'failed';
      try {
        const next = await handler(job, attempt);
        result = next ? 'postponed' : 'done';
        return next;
      } finally {
        stopTimer();
        jobs.inc({ kind: job.kind, result });
      }
    },
  };
}
