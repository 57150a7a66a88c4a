import type { Finding } from '../../transforms/kit/migration.js';
import type { Verification } from '../report/report.js';
import { lineOf, type Outcome, summarise } from '../verify/outcome.js';
import { ruleId } from '../verify/rules.js';
import { type Draft, withFiles, withFindings } from './draft.js';
import { enclosingLockfile } from './enclosing-workspace.js';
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

async function refreshLockfiles(draft: Draft, { steps, dir, options, onProgress }: Checking): Promise<Checked> {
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
  const outside = lockfileOutside(draft, steps, dir);
  return {
    draft: withFindings(withFiles(draft, files), [...findings, ...(outside?.findings ?? [])]),
    verification: [
      outside
        ? summarise('lockfile', [...(files.size + findings.length > 0 ? [verification] : []), outside], '')
        : verification,
    ],
  };
}

/** When the folder is only a member of a workspace, the lockfile that its changes affect is out of reach. */
function lockfileOutside({ tree }: Draft, steps: readonly Step[], dir: string): Outcome | undefined {
  const step = steps.find(({ migration, report }) => migration.ecosystem === 'npm' && report.dependencies.length > 0);
  const change = step?.report.dependencies.find(({ to }) => to !== undefined) ?? step?.report.dependencies[0];
  const lockfile = change && enclosingLockfile(dir);
  if (!step || !change || !lockfile) return undefined;
  const detail = `\`${lockfile}\` was not refreshed: it belongs to the workspace above this folder`;
  const message = `${detail}. Run your package manager's install there and commit the lockfile.`;
  const line = lineOf(tree.read(change.manifest), `"${change.name}"`);
  const finding: Finding = {
    rule: ruleId(step.migration.id, 'lockfile'),
    severity: 'blocker',
    file: change.manifest,
    line,
    message,
  };
  return { status: 'skipped', detail, findings: [finding] };
}

async function prove(draft: Draft, { steps, dir, options, onProgress }: Checking): Promise<Checked> {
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
  const linted = withFindings(
    draft,
    types.flatMap((outcome) => outcome.findings ?? []),
  );

  const migrations = steps
    .filter((step) => step.migration.ecosystem === 'npm')
    .map(({ migration, transform }) => ({ migration, wire: transform.wire }));
  if (migrations.length === 0) {
    const verification = [summarise('types', types, ''), summarise('wire', [], 'only Node.js servers are started')];
    return { draft: linted, verification };
  }
  const { verify } = await import('../verify/verify.js');
  const trees = { before: draft.original, after: draft.tree, changed: [...draft.changes.keys()] };
  const { verification, findings } = await verify({ ...options.verify, ...trees, dir, migrations, onProgress });
  return {
    draft: withFindings(linted, findings),
    verification: verification.map((row) => (row.check === 'types' ? summarise('types', [row, ...types], '') : row)),
  };
}
