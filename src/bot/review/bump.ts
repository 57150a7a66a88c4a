import type { Migration, Package } from '../../../transforms/kit/migration.js';
import { createComment, listOwnComments } from '../../github/comments.js';
import type { Pull } from '../../github/pulls.js';
import { confirmHead } from '../../github/reviews.js';
import { packagesOf } from '../../migrate/detect.js';
import { treeOf } from '../../migrate/tree.js';
import { isOldSdk } from '../../packages/manifests.js';
import { groupFollowUps } from '../../report/follow-ups.js';
import { code, message } from '../../report/markdown.js';
import { counted, firstFew, shortened } from '../../report/plain-text.js';
import type { Report } from '../../report/report.js';
import { hasOpenPull, type MigrationOutcome } from '../outcome.js';
import { withCheckout } from '../pull-request/checkout.js';
import { optionsOf, type RepositoryContext } from '../pull-request/task.js';
import { bumpMarker } from './marker.js';

export interface Bump {
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

interface BumpedPull {
  readonly pull: Pull;
  readonly migration: Migration;
  readonly bump: Bump;
  /** Where our own pull request or issue for the migration stands. */
  readonly own?: MigrationOutcome;
}

const MAX_ITEMS = 10;

/** The packages that these manifests declare, without those that do not parse. */
export function packagesIn(manifests: ReadonlyMap<string, string>, migration: Migration): Package[] {
  return packagesOf(treeOf(manifests), migration.ecosystem, [migration], () => {});
}

/** The first dependency that leaves the old versions of a migration's SDK, given the manifests before and after. */
export function bumpIn(
  migration: Migration,
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
): Bump | undefined {
  const later = packagesIn(after, migration);
  const bumps = packagesIn(before, migration).flatMap(({ manifest, dependencies }) => {
    const now = later.find((member) => member.manifest === manifest)?.dependencies ?? [];
    // Once the SDK itself has moved, its companions are free to follow.
    const companions = dependencies.some((each) => isOldSdk(each, migration)) ? (migration.companions ?? []) : [];
    return [migration.detects, ...companions].flatMap((detects) => {
      const old = dependencies.find((each) => isOldSdk(each, { detects }));
      const raised = now.find(({ name, section }) => name === old?.name && section === old.section);
      return old && raised && isOldSdk(raised, { detects }) === false
        ? [{ name: old.name, from: old.range, to: raised.range }]
        : [];
    });
  });
  return bumps[0];
}

/** Says once what the bump alone would break. In the conversation, where an updater's force pushes leave it be. */
export async function explainBump(context: RepositoryContext, bumped: BumpedPull): Promise<void> {
  const { bot, repository, signal } = context;
  const { pull, migration } = bumped;
  const marker = bumpMarker(migration.id);
  if ((await listOwnComments(repository, pull.number)).some((body) => body.trimEnd().endsWith(marker))) return;

  const options = { ...optionsOf({ ...context, migration }), lockfile: false, verify: false as const };
  const { report } = await withCheckout(context, pull.baseSha, (dir) => bot.prepare(dir, options, { signal }));
  const needs = neededChanges(report);
  if (needs.length === 0) return;
  await confirmHead(repository, pull);
  await createComment(repository, pull.number, [opening(bumped), ...needs, nextStep(bumped), marker].join('\n\n'));
}

function opening({ bump: { name, from, to }, migration }: BumpedPull): string {
  const range = (value: string): string => code(shortened(value, 80));
  const raises = `This raises ${code(name)} from ${range(from)} to ${range(to)} and changes no code.`;
  return `${raises} **That version needs the code to move too**: it takes migrating ${migration.title}.`;
}

function neededChanges({ migrations, followUps }: Report): string[] {
  const rewrites = migrations
    .flatMap((each) => each.rewrites)
    .map(({ title, count }) => `${title}: ${counted(count, 'place')}`);
  const manual = groupFollowUps(followUps)
    .filter(({ urgency }) => urgency !== 'info')
    .map(({ places, message: text }) => {
      const where = places.slice(0, 1).map(({ file, line }) => code(`${shortened(file, 300)}:${line}`));
      return `${where}${places.length > 1 ? ` and ${places.length - 1} more` : ''}: ${message(shortened(text, 600))}`;
    });
  return [
    ...section('What breaks unless it is rewritten:', rewrites),
    ...section('What a person has to look at:', manual),
  ];
}

function section(heading: string, items: readonly string[]): string[] {
  const bullets = items.map((item) => `- ${item}`);
  return items.length > 0 ? [heading, firstFew(bullets, MAX_ITEMS, '\n', '\n- and ')] : [];
}

function nextStep({ own, migration }: BumpedPull): string {
  const open = own?.number && hasOpenPull(own);
  if (open) return `#${own.number} raises the version and makes these rewrites. Use it in place of this one.`;
  if (own?.number && own.state === 'blocked') return `#${own.number} says why sdkshift cannot make the change.`;
  return `To make the rewrites, run ${code(`sdkshift migrate --only ${migration.id}`)} on the base branch.`;
}
