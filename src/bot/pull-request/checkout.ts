import { cloneAt } from '../../github/clone.js';
import { fetchTrees, type Trees } from '../../github/trees.js';
import { withScratch } from '../../sandbox/scratch.js';
import { UserError } from '../../user-error.js';
import type { Visit } from '../visit.js';

const maxGigabytes = 2;

/** Lends `use` a clone of one commit (a SHA or a full ref), and deletes it afterwards. Calls must not be nested. */
export function withCheckout<T>(visit: Visit, revision: string, use: (dir: string) => Promise<T>): Promise<T> {
  return withFolderForClone(visit, async (dir) => {
    await cloneAt(visit.repository, revision, dir, visit.signal);
    return use(dir);
  });
}

/** The same for the trees of several commits. */
export function withTrees<T>(visit: Visit, commits: readonly string[], use: (trees: Trees) => Promise<T>): Promise<T> {
  return withFolderForClone(visit, async (dir) => use(await fetchTrees(visit.repository, commits, dir, visit.signal)));
}

async function withFolderForClone<T>(visit: Visit, use: (dir: string) => Promise<T>): Promise<T> {
  const { bot, signal, onProgress } = visit;
  if ((visit.checkoutBytes ?? 0) > maxGigabytes * 2 ** 30) {
    throw new UserError(
      `Its files exceed ${maxGigabytes} GB, the limit for a clone. Run \`sdkshift migrate\` in your own checkout.`,
    );
  }
  return bot.heavyWork.add(() => {
    signal?.throwIfAborted();
    return withScratch('clone', async (dir) => {
      onProgress?.('Cloning');
      return use(dir);
    });
  });
}
