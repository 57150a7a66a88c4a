import { z } from 'zod';
import type { Job } from '../queue.js';

const account = { installation: z.number(), owner: z.string() };
const job: z.ZodType<Job> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('repository'),
    ...account,
    id: z.number(),
    name: z.string(),
    confirming: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('sweep') }),
  z.object({ kind: z.literal('installation'), ...account }),
  z.object({ kind: z.literal('dashboard'), ...account }),
]);

/** Raised when a worker of the release before could not run the job. Every earlier version stays readable. */
const version = 1;
const payload = z.object({ version: z.literal(version), job, failures: z.number() });
const newer = z.object({ version: z.number().gt(version) });

/** A job as it is stored. */
export type Payload = z.infer<typeof payload>;

export function payloadOf(job: Job, failures = 0): Payload {
  return { version, job, failures };
}

export function readPayload(data: unknown): Payload | 'newer' | 'unreadable' {
  return payload.safeParse(data).data ?? (newer.safeParse(data).success ? 'newer' : 'unreadable');
}
