import type { Verification } from '../report/report.js';
import { type Outcome, skipped, summarise } from '../verify/outcome.js';
import { type Draft, withFiles, withFindings } from './draft.js';
import type { MigrateOptions, OnProgress } from './options.js';
import type { Step } from './step.js';

export interface Checked {
  readonly draft: Draft;
  readonly verification: readonly Verification[];
}

interface Checking {
  /** The migrations that changed a file. */
  readonly steps: readonly Step[];
  readonly dir: string;
  readonly options: MigrateOptions;
  readonly onProgress: OnProgress;
}

/** Refreshes the lockfiles, then compares before and after. A check that is turned off is not even loaded. */
export async function runChecks(draft: Draft, checking: Checking): Promise<Checked> {
  const locked = await refreshLockfiles(draft, checking);
  const proven = await prove(locked.draft, checking);
  return { draft: proven.draft, verification: [...locked.verification, ...proven.verification] };
}

async function refreshLockfiles(draft: Draft, { steps, options, onProgress }: Checking): Promise<Checked> {
  if (!options.lockfile) {
    return {
      draft,
      verification: [
        { check: 'lockfile', status: 'skipped', detail: 'turned off; refresh any lockfile before you merge' },
      ],
    };
  }
  const { checkLockfiles } = await import('../verify/lockfile.js');
  const migrations = steps.map(({ migration }) => migration);
  const { files, findings, verification } = await checkLockfiles({
    migrations,
    before: draft.original,
    after: draft.tree,
    onProgress,
  });
  return { draft: withFindings(withFiles(draft, files), findings), verification: [verification] };
}

async function prove(draft: Draft, { steps, options }: Checking): Promise<Checked> {
  if (!options.verify)
    return { draft, verification: [summarise('types', [], 'turned off'), summarise('wire', [], 'turned off')] };
  const types: Outcome[] = [];
  for (const { migration, report } of steps.filter((step) => step.migration.ecosystem === 'composer')) {
    const { lintPhp } = await import('../verify/php-lint.js');
    types.push(
      await lintPhp({
        migrationId: migration.id,
        before: draft.original,
        after: draft.tree,
        changed: report.changedFiles,
      }),
    );
  }
  return {
    draft: withFindings(
      draft,
      types.flatMap((outcome) => outcome.findings ?? []),
    ),
    verification: [summarise('types', types, 'not run'), summarise('wire', [skipped('not run')], '')],
  };
}
