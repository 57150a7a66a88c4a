import type { Listing } from '../../github/files.js';
import { readBlob } from '../../github/files.js';
import type { Outdated } from '../../migrate/detect.js';
import type { MigrationOutcome } from '../outcome.js';
import { listOwnItems, type OwnItem } from '../own-items.js';
import { codeOwnersPaths, maxCodeOwnersBytes, ownersIn } from '../pull-request/code-owners.js';
import type { RepositoryContext } from '../pull-request/task.js';
import { today } from './days.js';
import type { Upstream } from './inventory/upstream.js';
import { snoozeOf } from './snooze.js';

// What a campaign wants to know of a repository, beyond the state of its pull requests.

/** Adds dates and what each migration waits for. One counts as done only if the default branch is off the old SDK. */
export async function withProgress(
  context: RepositoryContext,
  ensured: readonly MigrationOutcome[],
  { waits }: Upstream,
): Promise<MigrationOutcome[]> {
  const { repository, config, detected, mode } = context;
  const wrote = mode === 'write' && ensured.some(({ action }) => action);
  const own = wrote ? await listOwnItems(repository) : context.own;
  const unseen = [...waits.keys()].filter(
    (id) => config.migrations[id] !== false && !ensured.some((each) => each.id === id),
  );
  return [...ensured, ...unseen.map((id): MigrationOutcome => ({ id, state: 'current' }))].map((outcome) => {
    const left = detected.outdated.filter(({ migration, optIn }) => migration === outcome.id && !optIn);
    const items = own.filter(({ marker }) => marker.migration === outcome.id);
    const waitsFor = waits.get(outcome.id);
    return withDates(withTrueState({ ...outcome, ...(waitsFor && { waitsFor }) }, left), items);
  });
}

function withTrueState(outcome: MigrationOutcome, left: readonly Outdated[]): MigrationOutcome {
  const { state, waitsFor, blockers = {} } = outcome;
  const isDone = state === 'merged' || state === 'current';
  const hasWork = Object.keys(blockers).length > 0 || left.some(({ certain, carrier }) => !certain || carrier?.release);
  const hasNoWork = isDone || (state === 'blocked' && !hasWork && !outcome.detail);
  if (waitsFor && hasNoWork) return { ...outcome, state: 'upstream', detail: undefined };
  if (!isDone || left.length === 0) return outcome;
  const names = [...new Set(left.map(({ name }) => `\`${name}\``))].join(', ');
  return { ...outcome, state: 'blocked', detail: `The default branch still has ${names}, and no rule changes that.` };
}

function withDates(outcome: MigrationOutcome, items: readonly OwnItem[]): MigrationOutcome {
  const open = items.find(({ state }) => state === 'open');
  const item = items.find(({ number }) => number === outcome.number) ?? (outcome.number ? undefined : open);
  if (!item) return outcome;
  const { number, url, createdAt: openedAt, mergedAt } = item;
  const dated = { ...outcome, number, url, openedAt, ...(mergedAt && { mergedAt }) };
  const snoozed = outcome.state === 'refused' && snoozeOf(item);
  if (snoozed) return { ...dated, state: 'waiting', ...(snoozed > today() && { snoozedUntil: snoozed }) };
  const isUntold = ['failed', 'skipped'].includes(outcome.state) && item === open && item.marker.kind === 'pull';
  return isUntold ? { ...dated, stillOpen: true } : dated;
}

/** Those whom CODEOWNERS names for the manifests, and for the files of a pull request. */
export async function ownersOf(
  { repository, detected, own }: RepositoryContext,
  listing: Listing,
  { outdated }: Upstream,
  migrations: readonly MigrationOutcome[],
): Promise<string[] | undefined> {
  const [file] = codeOwnersPaths.flatMap((path) => listing.files.find((each) => each.path === path) ?? []);
  if (!file || file.size > maxCodeOwnersBytes) return undefined;
  const manifests = [...detected.outdated, ...outdated, ...detected.carried].map(({ manifest }) => manifest);
  const all = detected.packages.map(({ manifest }) => manifest);
  const paths = [...new Set([manifests, [...detected.sdkManifests.keys()], all].find((some) => some.length > 0))];
  const ofPulls = own.flatMap(({ state, marker }) => (state === 'open' && marker.owners) || []);
  const ofDrafts = migrations.flatMap(({ owners = [] }) => owners);
  const owners = new Set([...ownersIn(await readBlob(repository, file.sha), paths), ...ofPulls, ...ofDrafts]);
  return owners.size > 0 ? [...owners].sort() : undefined;
}
