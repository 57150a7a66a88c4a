import { cloneAt } from '../github/clone.js';
import { withScratch } from '../sandbox/scratch.js';
import type { Visit } from './bot.js';

/** Lends `use` a clone of one commit (a SHA or a full ref), and deletes it afterwards. Calls must not be nested. */
export function withCheckout<T>(visit: Visit, revision: string, use: (dir: string) => Promise<T>): Promise<T> {
  const { bot, repository, signal, onProgress } = visit;
  return bot.heavyWork.add(() => {
    signal?.throwIfAborted();
    return withScratch('clone', async (dir) => {
      onProgress?.('Cloning');
      await cloneAt(repository, revision, dir, signal);
      return use(dir);
    });
  });
}
