import { messageOf, UserError } from '../user-error.js';
import type { Job, JobMessage } from './isolated.js';
import { planMigration } from './plan.js';

// The entry point of the process that `planIsolated` starts.

function send(message: JobMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

// Without its parent, the job has nobody to report to. The signal makes it clean up as an abort would.
process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));

process.once('message', async ({ dir, options }: Job) => {
  try {
    await send({ plan: await planMigration(dir, options, (progress) => void send({ progress })) });
  } catch (error) {
    const stack = error instanceof Error ? error.stack : undefined;
    await send({ failure: messageOf(error), stack, forUser: error instanceof UserError });
  }
  process.exit();
});
