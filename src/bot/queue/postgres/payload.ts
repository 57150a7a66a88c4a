import * as z from 'zod';
import { type Job, jobSchema } from '../queue.js';

/** Raised when a worker of the release before could not run the job. Every earlier version stays readable. */
const version = 1;
const payload = z.object({ version: z.literal(version), job: jobSchema, failures: z.number() });
const newer = z.object({ version: z.number().gt(version) });

/** A job as it is stored. */
export type Payload = z.infer<typeof payload>;

export function payloadOf(job: Job, failures = 0): Payload {
  return { version, job, failures };
}

export function readPayload(data: unknown): Payload | 'newer' | 'unreadable' {
  return payload.safeParse(data).data ?? (newer.safeParse(data).success ? 'newer' : 'unreadable');
}
