import { messageOf, PassingFault, UserError } from '../user-error.js';
import { delayOptimiser } from './delay-optimiser.js';
import type { Job, JobMessage } from './isolated.js';
import type { OnProgress } from './options.js';
import { prepareMigration } from './prepare.js';

// The entry point of the process that `isolated.ts` starts.

function send(message: JobMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function perform(job: Job, onProgress: OnProgress): Promise<unknown> {
  if (job.kind === 'inspect') return (await import('./inspect.js')).inspectFolder(job.dir);
  if (job.kind === 'recheck')
    return (await import('./review/recheck.js')).recheckFollowUps(job.checkouts, job.options, onProgress);
  if (job.kind === 'review') return (await import('./review/review.js')).reviewFolder(job.dir, job.options, onProgress);
  return prepareMigration(job.dir, job.options, onProgress);
}

delayOptimiser();

// Without its parent, the job has nobody to report to. The signal makes it clean up as an abort would.
process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));

process.once('message', async (job: Job) => {
  try {
    await send({ result: await perform(job, (progress) => void send({ progress })) });
  } catch (error) {
    const stack = error instanceof Error ? error.stack : undefined;
    await send({
      failure: messageOf(error),
      stack,
      forUser: error instanceof UserError,
      passing: error instanceof PassingFault,
    });
  }
  process.exit();
});
