import * as z from 'zod';

const account = { installation: z.number(), owner: z.string() };

export const jobSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('repository'),
    ...account,
    id: z.number(),
    name: z.string(),
    /** The look back after a job that wrote. It asks for no further one. */
    confirming: z.boolean().optional(),
    /** Its turn has come, by an inventory of that time. If another job takes this one's place, the turn is given again. */
    turn: z.object({ mayOpen: z.number(), seenAt: z.number() }).optional(),
  }),
  // Queues an `installation` job for each installation.
  z.object({ kind: z.literal('sweep') }),
  // Queues a `repository` job for each of its repositories.
  z.object({ kind: z.literal('installation'), ...account }),
  // Looks at all of them together: writes the dashboard, and queues those whose turn has come.
  z.object({ kind: z.literal('dashboard'), ...account }),
]);

/** Plain data. A job says where to look and never what to do, so any two with one key are interchangeable. */
export type Job = Readonly<z.infer<typeof jobSchema>>;

export function jobKey(job: Job): string {
  if (job.kind === 'sweep') return job.kind;
  return `${job.kind}:${job.kind === 'repository' ? job.id : job.installation}`;
}

export interface Attempt {
  /** For logs. */
  readonly id: string;
  /** Aborted when a drain runs out of patience, or when another worker may be given the job. */
  readonly signal: AbortSignal;
}

/** Throwing earns a retry with backoff. `requeueAfterMs` asks for another go that does not count as a failure. */
export type Handler = (job: Job, attempt: Attempt) => Promise<{ readonly requeueAfterMs: number } | undefined>;

export interface AddOptions {
  readonly delayMs?: number;
  /** Goes after the jobs that a person is waiting for. */
  readonly background?: boolean;
}

export interface QueueOptions {
  readonly concurrency?: number;
  /** The wait before each retry. */
  readonly backoffMs?: readonly number[];
}

export const queueDefaults: Required<QueueOptions> = { concurrency: 4, backoffMs: [2000, 30_000, 300_000] };

/** Of each key, at most one job runs and one waits. */
export interface Queue {
  /** Starts taking jobs. */
  work(handler: Handler): Promise<void>;
  add(job: Job, options?: AddOptions): Promise<void>;
  /** Adds the job at each time that the cron expression names, in UTC. */
  schedule(cron: string, job: Job): Promise<void>;
  /** Forgets the waiting jobs of an installation, or of one of its repositories. */
  drop(installation: number, repositoryId?: number): Promise<void>;
  counts(): Promise<{ readonly waiting: number; readonly running: number }>;
  /** Takes no more jobs, and resolves when the running ones have ended. They are aborted after `graceMs`. */
  drain(graceMs: number): Promise<void>;
}
