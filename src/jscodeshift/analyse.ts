import { parentPort, workerData } from 'node:worker_threads';
import { outdatedIn, packagesFor } from '../migrate/detect.js';
import { prepareMigration } from '../migrate/prepare.js';
import { localOptions, selectMigrations } from '../migrate/select.js';
import { isSource } from '../migrate/tree/unread.js';
import { readTree } from '../migrate/tree.js';
import { dirOf, isInside } from '../packages/paths.js';
import { unifiedDiff } from '../report/diff.js';
import type { FileChange, FollowUp, VersionChange } from '../report/report.js';
import { UserError } from '../user-error.js';
import { digest } from './run.js';
import { recordStart, refuseUnfinished } from './unfinished.js';

// The entry point of the thread that `transform.ts` starts.

export interface Job {
  readonly id: string;
  readonly root: string;
  readonly dry: boolean;
}

/** A whole project's migration, worked out before any of its files is written. */
export interface Analysis extends Job {
  /** By path: the text that was analysed, or why the migration passes the file over. */
  readonly sources: ReadonlyMap<string, { readonly digest?: string; readonly skipped?: string }>;
  readonly changes: readonly (FileChange & { readonly patch: string })[];
  readonly dependencies: readonly VersionChange[];
  readonly followUps: readonly FollowUp[];
  readonly notes: readonly string[];
}

async function analyse(job: Job): Promise<Analysis> {
  const { id, root } = job;
  const [migration] = selectMigrations([id]);
  if (!migration) throw new Error(`There is no migration "${id}".`);
  const options = await localOptions(root, [id]);
  const tree = readTree(root, options.ignorePaths);

  const sdk = `${migration.detects.name} at a version ${migration.detects.versions}`;
  const outdated = outdatedIn(packagesFor(migration, tree, tree.ignored), migration)
    .map(({ manifest }) => manifest)
    .filter((manifest) => !tree.ignored(manifest));
  if (outdated.length === 0) {
    throw new UserError(
      `Nothing was migrated: no package.json in ${root} depends on ${sdk}. If you changed the dependency before the code, put it back and run again.`,
    );
  }
  const whySkipped = (path: string): string | undefined =>
    outdated.some((manifest) => isInside(path, dirOf(manifest)))
      ? tree.locked(path)
      : `in a package that does not depend on ${sdk}`;
  const sources = new Map(
    tree.paths
      .filter(isSource)
      .map((path) => [path, { digest: digest(tree.read(path) ?? ''), skipped: whySkipped(path) }]),
  );

  const { report, changes } = await prepareMigration(root, { ...options, lockfile: false, verify: false });
  for (const { path, before = '' } of changes) sources.set(path, { digest: digest(before), skipped: undefined });
  const analysis = {
    ...job,
    sources,
    changes: changes.map((change) => ({ ...change, patch: unifiedDiff([change]) })),
    dependencies: report.migrations.flatMap(({ dependencies }) => dependencies),
    followUps: report.followUps,
    notes: report.migrations.flatMap(({ notes }) => notes),
  };
  refuseUnfinished(analysis);
  if (!job.dry) recordStart(analysis);
  return analysis;
}

parentPort?.postMessage(await analyse(workerData));
