import { cloneAt } from '../../github/clone.js';
import { withScratch } from '../../sandbox/scratch.js';
import { UserError } from '../../user-error.js';
import type { Visit } from '../visit.js';

const maxGigabytes = 2;

/** Lends `use` a clone of one commit (a SHA or a full ref), and deletes it afterwards. Calls must not be nested. */
export async function withCheckout<T>(visit: Visit, revision: string, use: (dir: string) => Promise<T>): Promise<T> {
  const { bot, repository, signal, onProgress } = visit;
  if ((visit.checkoutBytes ?? 0) > maxGigabytes * 2 ** 30) {
    throw new UserError(
      `Its files exceed ${maxGigabytes} GB, the limit for a clone. Run \`sdkshift migrate\` in your own checkout.`,
    );
  }
  return bot.heavyWork.add(() => {
    signal?.throwIfAborted();
    return withScratch('clone', async (dir) => {
      onProgress?.('Cloning');
      await cloneAt(repository, revision, dir, signal);
      return use(dir);
    });
  });
}
