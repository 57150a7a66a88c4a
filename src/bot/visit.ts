import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import type { ServerProtocols } from '../../transforms/kit/migration.js';
import type { Repository } from '../github/repositories.js';
import { prepareIsolated, recheckIsolated, reviewIsolated } from '../migrate/isolated.js';
import type { PreparedMigration } from '../migrate/options.js';
import { releasesOf } from '../packages/npm/releases.js';
import type { Inventory } from './organisation/inventory/inventory.js';
import type { Surveyed } from './organisation/inventory/survey.js';
import type { Outcome } from './outcome.js';
import type { RunSummary } from './pull-request/decide.js';
import type { DetectedSdks } from './pull-request/detect.js';
import type { SettledVisit } from './unchanged.js';

export type Log = Record<'debug' | 'info' | 'warn' | 'error', (fields: object, message: string) => void>;

const ignore = (): void => {};
export const silentLog: Log = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** What one process shares between its jobs. All that it remembers only saves work: GitHub holds the truth. */
export interface Bot {
  /** A folder in; a report and the changed files out. */
  readonly prepare: typeof prepareIsolated;
  readonly reviewer: { readonly review: typeof reviewIsolated; readonly recheck: typeof recheckIsolated };
  /** Asks the operator's registry. */
  readonly releasesOf: typeof releasesOf;
  /** Work on clones waits here, so that a core is left for answering webhooks. */
  readonly heavyWork: PQueue;
  /** By repository id. `key` names the files that were read. */
  readonly detections: LRUCache<number, { readonly key: string; readonly detected: DetectedSdks }>;
  /** By repository id. */
  readonly surveyed: LRUCache<number, Surveyed>;
  /** By repository id. */
  readonly protocols: LRUCache<number, { readonly tree: string; readonly servers: readonly ServerProtocols[] }>;
  /** By repository id and inputs: what came of running a migration. */
  readonly results: LRUCache<string, RunSummary>;
  /** By repository id and inputs: why a migration could not be run. One that ran out of time would do so at every event. */
  readonly failures: LRUCache<string, string>;
  /** Owners that have no shared config. Asking again would count against the rate limit, as a 404 has no ETag. */
  readonly missingConfigs: LRUCache<string, true>;
  /** By repository id: the last push, where it left nothing of interest to us. */
  readonly idleRepositories: LRUCache<number, { readonly push: string; readonly outcome: Partial<Outcome> }>;
  /** By repository id and kind of visit: the last one, where it left nothing to do. */
  readonly settledVisits: LRUCache<string, SettledVisit>;
  /** The writes of a body that are known to have replaced no edit unseen. */
  readonly checkedBodies: LRUCache<string, true>;
  /** By repository id and pull request: a digest of the head and config that were last reviewed. */
  readonly reviewed: LRUCache<string, string>;
}

/** One reconcile of one repository. */
export interface Visit {
  readonly bot: Bot;
  readonly repository: Repository;
  /** `scan` only looks, `dry-run` also works out what it would write, and `write` writes it. */
  readonly mode: 'scan' | 'dry-run' | 'write';
  readonly log: Log;
  /** The user asked for this very repository, so being a fork is no reason to skip it. */
  readonly named?: boolean;
  /** The outcome is for an overview, which also shows each server's protocol. That may take a clone. */
  readonly forOverview?: boolean;
  /** How many more pull requests and issues may be opened. The visits of one run share it. */
  readonly allowance?: { remaining: number };
  /** How many pull requests it may open where the organisation has an `openLimit`. Without it, none. */
  readonly mayOpen?: number;
  /** The organisation's packages. Without it, only a lockfile tells what arrives through one. */
  readonly inventory?: Inventory;
  /** The size of the default branch's files, once GitHub has listed them. */
  readonly checkoutBytes?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (text: string) => void;
  readonly onPrepared?: (prepared: PreparedMigration) => void;
}

const max = 50_000;

export function createBot(
  prepare: Bot['prepare'] = prepareIsolated,
  reviewer: Bot['reviewer'] = { review: reviewIsolated, recheck: recheckIsolated },
): Bot {
  return {
    prepare,
    reviewer,
    releasesOf,
    heavyWork: new PQueue({ concurrency: Math.min(4, Math.max(1, availableParallelism() - 1)) }),
    detections: new LRUCache({ max }),
    surveyed: new LRUCache({ max }),
    protocols: new LRUCache({ max }),
    results: new LRUCache({ max }),
    failures: new LRUCache({ max: 1000, ttl: 60 * 60_000 }),
    missingConfigs: new LRUCache({ max: 1000, ttl: 10 * 60_000 }),
    idleRepositories: new LRUCache({ max }),
    settledVisits: new LRUCache({ max }),
    checkedBodies: new LRUCache({ max }),
    reviewed: new LRUCache({ max }),
  };
}
