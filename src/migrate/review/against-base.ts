import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { groupBy } from '../../group-by.js';
import type { Verification } from '../../report/report.js';
import { checkOutInto, forkPoint, workTreeRoot } from '../../sandbox/git.js';
import { withScratch } from '../../sandbox/scratch.js';
import { UsageError, UserError } from '../../user-error.js';
import { combine } from '../../verify/outcome.js';
import { outdatedIn, packagesFor } from '../detect.js';
import { librariesNamed } from '../libraries.js';
import type { MigrateOptions, OnProgress } from '../options.js';
import { localOptions, selectMigrations } from '../select.js';
import { readTree } from '../tree.js';
import { type Recheck, recheckFollowUps } from './recheck.js';

/** Judges a folder as its pull request would be: as the migration of the commit at which it left `ref`, and a person's work. */
export function recheckAgainst(
  dir: string,
  ref: string,
  { only, library = [] }: { readonly only?: readonly string[]; readonly library?: readonly string[] },
  adjust: (options: MigrateOptions) => MigrateOptions,
  onProgress: OnProgress,
): Promise<Recheck & { readonly base: string }> {
  const root = workTreeRoot(dir);
  if (!root) throw new UsageError('--base needs a git repository, and this folder is in none.');
  const base = forkPoint(dir, ref);
  if (!base) {
    throw new UsageError(
      `git knows no commit "${ref}" that shares a history with this one. Fetch it; in a shallow clone, with --unshallow.`,
    );
  }
  return withScratch('base', async (scratch) => {
    const written = checkOutInto(root, base, scratch);
    if (!written.ok) throw new UserError(`Cannot check out ${base} (git: ${written.failure}).`);
    const baseDir = join(scratch, relative(root, dir));
    const nothing = new UsageError(
      `There is nothing to migrate at ${ref}. Give --base a commit from before the migration.`,
    );
    if (!existsSync(baseDir)) throw nothing;

    const options = adjust(await localOptions(baseDir, only));
    const tree = readTree(baseDir, options.ignorePaths);
    const rechecks: Recheck[] = [];
    for (const migration of selectMigrations(options.only)) {
      const packages = packagesFor(migration, tree, tree.ignored);
      const libraries = librariesNamed(library, packages, migration);
      if (outdatedIn(packages, migration).length + libraries.length === 0) continue;
      rechecks.push(
        await recheckFollowUps({ baseDir, headDir: dir }, { ...options, only: [migration.id], libraries }, onProgress),
      );
    }
    const recheck = together(rechecks);
    if (recheck.report.migrations.length === 0) throw nothing;
    return { ...recheck, base };
  });
}

function together(rechecks: readonly Recheck[]): Recheck {
  const reports = rechecks.map(({ report }) => report);
  const rows = groupBy(
    reports.flatMap(({ verification }) => verification),
    ({ check }) => check,
  );
  const verification = rows.map((ofCheck): Verification => {
    const { findings: _, ...row } = ofCheck.length > 1 ? combine(ofCheck, '') : { ...ofCheck[0], findings: [] };
    return { check: ofCheck[0].check, ...row };
  });
  return {
    report: {
      migrations: reports.flatMap(({ migrations }) => migrations),
      followUps: reports.flatMap(({ followUps }) => followUps),
      verification,
      rules: reports.flatMap(({ rules = [] }) => rules),
    },
    fixed: new Set(rechecks.flatMap(({ fixed }) => [...fixed])),
    open: rechecks.flatMap(({ open }) => open),
    notices: [...new Set(rechecks.flatMap(({ notices }) => notices))],
  };
}
