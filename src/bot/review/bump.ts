import type { Migration, Package } from '../../../transforms/kit/migration.js';
import { createComment, listComments } from '../../github/comments.js';
import type { Pull } from '../../github/pulls.js';
import { confirmHead } from '../../github/reviews.js';
import { packagesOf } from '../../migrate/detect.js';
import type { MigrateOptions } from '../../migrate/options.js';
import { treeOf } from '../../migrate/tree.js';
import { isDetected } from '../../packages/manifests.js';
import { groupFollowUps } from '../../report/follow-ups.js';
import { code, message } from '../../report/markdown.js';
import { counted, shortened } from '../../report/plain-text.js';
import type { Report } from '../../report/report.js';
import type { Visit } from '../bot.js';
import { withCheckout } from '../checkout.js';
import { hasOpenPull, type MigrationOutcome } from '../outcome.js';
import { bumpMarker } from './marker.js';

export interface Bump {
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

interface Subject {
  readonly pull: Pull;
  readonly migration: Migration;
  readonly bump: Bump;
  readonly options: MigrateOptions;
  /** Where our own pull request or issue for the migration stands. */
  readonly own?: MigrationOutcome;
}

const MAX_ITEMS = 10;

/** The first dependency that leaves the old versions of a migration's SDK, given the manifests before and after. */
export function bumpIn(
  migration: Migration,
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
): Bump | undefined {
  const { ecosystem } = migration;
  const read = (texts: ReadonlyMap<string, string>): Package[] =>
    packagesOf(treeOf(texts), ecosystem, [migration], () => {});
  const later = read(after);
  const bumps = read(before).flatMap(({ manifest, dependencies }) => {
    const now = later.find((member) => member.manifest === manifest)?.dependencies ?? [];
    // Once the SDK itself has moved, its companions are free to follow.
    const companions = dependencies.some((each) => isDetected(each, migration)) ? (migration.companions ?? []) : [];
    return [migration.detects, ...companions].flatMap((detects) => {
      const old = dependencies.find((each) => isDetected(each, { ecosystem, detects }));
      const raised = now.find(({ name, section }) => name === old?.name && section === old.section);
      return old && raised && isDetected(raised, { ecosystem, detects }) === false
        ? [{ name: old.name, from: old.range, to: raised.range }]
        : [];
    });
  });
  return bumps[0];
}

/** Says once what the bump alone would break. In the conversation, where an updater's force pushes leave it be. */
export async function explainBump(visit: Visit, subject: Subject): Promise<void> {
  const { bot, repository, signal } = visit;
  const { pull, migration } = subject;
  const marker = bumpMarker(migration.id);
  const comments = await listComments(repository, pull.number);
  if (comments.some(({ ours, body }) => ours && body.trimEnd().endsWith(marker))) return;

  const options: MigrateOptions = { ...subject.options, only: [migration.id], lockfile: false, verify: false };
  const { report } = await withCheckout(visit, pull.baseSha, (dir) => bot.plan(dir, options, { signal }));
  const needs = needsOf(report);
  if (needs.length === 0) return;
  await confirmHead(repository, pull);
  await createComment(repository, pull.number, [opening(subject), ...needs, pointer(subject), marker].join('\n\n'));
}

function opening({ bump: { name, from, to }, migration }: Subject): string {
  const range = (value: string): string => code(shortened(value, 80));
  const raises = `This raises ${code(name)} from ${range(from)} to ${range(to)} and changes no code.`;
  return `${raises} **That version needs the code to move too**: it takes migrating ${migration.title}.`;
}

function needsOf({ migrations, followUps }: Report): string[] {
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
  const more = items.length > MAX_ITEMS ? [`and ${items.length - MAX_ITEMS} more`] : [];
  return items.length === 0
    ? []
    : [heading, [...items.slice(0, MAX_ITEMS), ...more].map((item) => `- ${item}`).join('\n')];
}

function pointer({ own, migration }: Subject): string {
  const open = own?.number && hasOpenPull(own);
  if (open) return `#${own.number} raises the version and makes these rewrites. Use it in place of this one.`;
  if (own?.number && own.state === 'blocked') return `#${own.number} says why sdkshift cannot make the change.`;
  return `To make the rewrites, run ${code(`sdkshift migrate --only ${migration.id}`)} on the base branch.`;
}
