import { LRUCache } from 'lru-cache';
import type { App } from '../../github/app.js';
import { listRepositories } from '../../github/repositories.js';
import { readPolicy } from '../organisation/config.js';
import { takeInventory } from '../organisation/inventory/inventory.js';
import type { Organisation } from '../organisation/reconcile-organisation.js';
import type { Visit } from '../visit.js';

type Context = Pick<Visit, 'bot' | 'log' | 'signal'>;

interface Account {
  readonly installation: number;
  readonly owner: string;
}

/** Each installation's repositories and inventory, shared by the jobs of one process. */
export interface Organisations {
  /** With `patient`, a plain repository that was just pushed to is not read a second time. */
  read(account: Account, context: Context, patient: boolean): Promise<Organisation>;
  /** The last one read, unless that is old, began before `since`, or lacks the repository. */
  recent(account: Account & { readonly id: number }, context: Context, since?: number): Promise<Organisation>;
}

/** Another worker may have heard of a change. One that matters also brings a job that says since when. */
const freshMs = 60 * 60_000;

export function organisationsOf(app: App): Organisations {
  const kept = new LRUCache<number, { began: number; reading: Promise<Organisation> }>({ max: 1000, ttl: freshMs });

  const read: Organisations['read'] = ({ installation, owner }, context, patient) => {
    const access = app.access(installation);
    const earlier = kept.get(installation)?.reading.catch(() => undefined);
    const began = Date.now();
    const reading = (async () => {
      // Two at once would each make every call.
      await earlier;
      const repositories = await listRepositories(access, owner);
      const config = await readPolicy(context, access, owner);
      const inventory = await takeInventory(repositories, config, context, patient);
      return { repositories, config, inventory: { ...inventory, takenAt: began } };
    })();
    kept.set(installation, { began, reading });
    reading.catch(() => kept.get(installation)?.reading === reading && kept.delete(installation));
    return reading;
  };

  return {
    read,
    async recent(account, context, since = 0) {
      const last = kept.get(account.installation);
      const known = last && last.began >= since ? await last.reading : undefined;
      // A library may have been added together with it.
      return known?.repositories.some(({ id }) => id === account.id) ? known : read(account, context, true);
    },
  };
}
