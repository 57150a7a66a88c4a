import type { Finding, Migration, Tree } from '../../../transforms/kit/migration.js';
import { isCompanion } from '../../packages/manifests.js';
import { dirOf, isInside } from '../../packages/paths.js';
import type { Report, Verification } from '../../report/report.js';
import { ruleId } from '../../verify/rules.js';
import { runChecks } from '../checks.js';
import { emptyDraft } from '../draft.js';
import type { MigrateOptions, OnProgress } from '../options.js';
import { runStep } from '../step.js';
import type { FolderTree } from '../tree.js';

export interface Versions {
  readonly base: FolderTree;
  /** The migration as we committed it. */
  readonly ours: Tree;
  readonly head: Tree;
}

export interface ChecksAgain {
  readonly verification: readonly Verification[];
  readonly findings: readonly Finding[];
  /** Whether a follow-up of the checks can be told from `findings`. A check that was skipped proves nothing. */
  readonly decided: ReadonlySet<string>;
}

interface Context {
  readonly migration: Migration;
  readonly report: Report;
  readonly dir: string;
  readonly options: MigrateOptions;
  readonly onProgress: OnProgress;
}

/** The type and wire checks, with a person's work as the "after" side. */
export async function checkAgain(versions: Versions, context: Context): Promise<ChecksAgain> {
  const { base, head } = versions;
  const { migration, dir, options, onProgress } = context;
  const start = emptyDraft(base);
  const step = await runStep(start, migration, options.settings, onProgress);
  const changedFiles = head.paths.filter((path) => !base.ignored(path) && head.read(path) !== base.read(path));
  const changes = new Map(
    changedFiles.map((path) => [path, { path, before: base.read(path), after: head.read(path) ?? '' }]),
  );
  const steps = step ? [{ ...step, report: { ...step.report, changedFiles } }] : [];
  const { draft, verification } = await runChecks(
    { ...start, tree: head, changes },
    { steps, dir, options: { ...options, lockfile: false }, onProgress },
  );

  const proofs = verification.filter(({ check }) => check !== 'lockfile');
  const ran = proofs.filter(({ status, partial }) => status !== 'skipped' && !partial);
  const lockfile = lockfileAgain(versions, context);
  return {
    verification: [...lockfile.verification, ...proofs],
    findings: [...lockfile.findings, ...draft.findings],
    decided: new Set([
      ruleId(migration.id, 'lockfile'),
      ...ran.map(({ check }) => ruleId(migration.id, check === 'types' ? 'type-error' : 'wire')),
    ]),
  };
}

/** We could not refresh these lockfiles, so we cannot judge them either: it is enough that a person has committed one. */
function lockfileAgain({ ours, head }: Versions, { migration, report }: Context): Omit<ChecksAgain, 'decided'> {
  const committed = head.paths.filter(
    (path) =>
      isCompanion(path, migration.ecosystem) &&
      /lock|shrinkwrap/.test(path.slice(dirOf(path).length)) &&
      head.read(path) !== ours.read(path),
  );
  const asked = report.followUps.filter(({ rule }) => rule === ruleId(migration.id, 'lockfile'));
  const findings = asked.filter(({ file }) => !committed.some((path) => isInside(file, dirOf(path))));
  const verification: readonly Verification[] =
    committed.length > 0 && findings.length === 0
      ? [{ check: 'lockfile', status: 'skipped', detail: 'a person has committed the lockfile' }]
      : report.verification.filter(({ check }) => check === 'lockfile');
  return { findings, verification };
}
