import { listFiles } from '../../../github/files.js';
import type { Repository } from '../../../github/repositories.js';
import { listOwnItems } from '../../own-items.js';
import { type DetectedSdks, detectSdks, isListed } from '../../pull-request/detect.js';
import { isBefore, lastPush } from '../../unchanged.js';
import type { Visit } from '../../visit.js';
import { sharedRepository } from '../config.js';

/** What one repository's default branch declares. */
export interface Surveyed {
  readonly repository: Repository;
  readonly began: number;
  /** Absent for an empty one. */
  readonly detected?: DetectedSdks;
  /** It has no SDK and nothing open of ours, so only a library of the organisation can make it matter. */
  readonly isPlain: boolean;
}

export function hasSdk({ sdkManifests, outdated, unreadable, carried }: DetectedSdks): boolean {
  return sdkManifests.size + outdated.length + unreadable.length > 0 || carried.some(({ dev }) => !dev);
}

/**
 * Reads no more than detection does, and nothing where there has been no push. A fresh date may hide a second push:
 * `patient` leaves finding that to a later survey, where the repository is plain.
 */
export async function survey(visit: Visit, patient: boolean): Promise<Surveyed> {
  const { bot, repository } = visit;
  const began = Date.now();
  const kept = bot.surveyed.get(repository.id);
  if (kept && lastPush(kept.repository) === lastPush(repository)) {
    const mayWait = patient && kept.isPlain && !isBefore(repository.pushedAt, began);
    if (mayWait || isBefore(repository.pushedAt, kept.began)) return { ...kept, repository };
  }
  const listing = await listFiles(repository, isListed);
  const detected = listing && (await detectSdks({ ...visit, checkoutBytes: listing.bytes }, listing));
  const mayBePlain = detected !== undefined && !hasSdk(detected) && repository.name !== sharedRepository;
  const own = mayBePlain && repository.openCount > 0 ? await listOwnItems(repository) : [];
  const surveyed = { repository, began, detected, isPlain: mayBePlain && own.every(({ state }) => state !== 'open') };
  bot.surveyed.set(repository.id, surveyed);
  return surveyed;
}
