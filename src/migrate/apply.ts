import type {
  DependencyChange,
  Migration,
  Package,
  Plan,
  RuleInfo,
  Transform,
} from '../../transforms/kit/migration.js';
import { packageSystems } from '../packages/manifests.js';
import type { MigrationReport, VersionChange } from '../report/report.js';
import { changesetsFor } from './changesets.js';
import { outdatedIn, packagesFor } from './detect.js';
import { changedBetween, type Draft, withFiles, withFindings } from './draft.js';
import { libraryUsesIn, withLibraries, withRaises } from './libraries.js';
import { refuseDeepCode } from './limits.js';
import { findingsAhead } from './look-ahead.js';
import { manifestFollowUps } from './manifest-follow-ups.js';
import type { MigrateOptions, OnProgress } from './options.js';
import { inOwnersStyle } from './range-styles.js';
import { hasNewSdk } from './review/moved-packages.js';
import { rulesOf } from './rules.js';
import { allowForUnreadCode } from './unread-code.js';

/** One migration that has run. */
export interface AppliedMigration {
  readonly migration: Migration;
  readonly transform: Transform;
  readonly rules: readonly RuleInfo[];
  readonly report: MigrationReport;
  /** With this migration applied. */
  readonly draft: Draft;
}

/** Runs a migration on the draft, unless nothing there is outdated. Without `chosen`, it follows its first plan. */
export async function applyMigration(
  start: Draft,
  migration: Migration,
  { settings, libraries = [], finishing }: Pick<MigrateOptions, 'settings' | 'libraries' | 'finishing'>,
  onProgress: OnProgress,
  chosen?: Plan,
): Promise<AppliedMigration | undefined> {
  const { ignored } = start.original;
  const packages = packagesFor(migration, start.tree, ignored);
  const outdated = outdatedIn(packages, migration).filter(({ manifest }) => !ignored(manifest));
  const uses = libraryUsesIn(packages, libraries).filter((use) => use.migration === migration.id);
  const isBegun = finishing && packages.some((member) => !ignored(member.manifest) && hasNewSdk(migration, member));
  if (outdated.length === 0 && !isBegun && !uses.some(({ release }) => release)) return undefined;

  const plans = migration.plans?.(settings) ?? [];
  const plan = chosen ?? plans[0];
  onProgress(`Migrating ${migration.title}${chosen ? `, by the plan ${chosen.id}` : ''}`);
  const transform = await migration.load();
  const input = { tree: start.tree, packages: withLibraries(packages, uses, migration), settings, plan: plan?.id };
  const ofRules = await transform.migrate(input).catch(refuseDeepCode);
  const output = withRaises(ofRules, uses, { migration, packages, tree: start.tree });
  const wanted = output.dependencies.filter(({ manifest }) => !ignored(manifest));
  const unread = allowForUnreadCode(migration, start.original, packages, wanted);
  const dependencies = inOwnersStyle(migration, packages, unread.dependencies);

  const isBlocked =
    output.files.size + output.dependencies.length === 0 && output.findings.some(({ severity }) => severity !== 'info');
  // The findings' lines are those of the rewritten sources and of the manifests as they still are.
  const findings = [
    ...output.findings,
    ...(isBlocked ? await findingsAhead(transform, input, output.findings) : []),
    ...unread.findings,
    ...manifestFollowUps(migration, start, packages, outdated, output),
  ];
  const rewritten = withFindings(withFiles(start, output.files), findings);
  const moved = withFiles(rewritten, await packageSystems[migration.ecosystem].apply(rewritten.tree, dependencies));
  const changedFiles = changedBetween(start, moved);
  const raised = uses.flatMap(({ name, release }) =>
    release && dependencies.some((change) => change.name === name) ? `${name}@${release.version}` : [],
  );
  const rules = rulesOf(migration, transform);
  const aboutApis = new Set(rules.filter(({ changesApi }) => changesApi).map(({ id }) => id));
  const newApis = findings.filter(({ rule }) => aboutApis.has(rule)).map(({ file }) => file);
  const release = { migration, packages, changedFiles, dependencies, newApis };
  const draft = withFiles(moved, changesetsFor(moved.tree, release));

  const report = {
    id: migration.id,
    title: migration.title,
    ...(plan && !output.sameInEveryPlan && { plan: { ...plan, only: plans.length === 1, passedOver: [] } }),
    changedFiles: changedBetween(start, draft),
    dependencies: versionChanges(packages, dependencies),
    rewrites: rules
      .map(({ id, title }) => ({ rule: id, title, count: output.rewrites.get(id) ?? 0 }))
      .filter(({ count }) => count > 0),
    notes: (output.notes ?? []).filter((note) => note !== migration.afterwards),
    ...(raised.length > 0 && { libraries: [...new Set(raised)] }),
    ...(output.provides && { provides: output.provides }),
    afterwards: output.notes?.find((note) => note === migration.afterwards),
  };
  return { migration, transform, rules, report, draft };
}

function versionChanges(packages: readonly Package[], changes: readonly DependencyChange[]): VersionChange[] {
  return changes.flatMap(({ manifest, section, under, name, range: to }) => {
    if (under) return [];
    const declared = packages.find((pkg) => pkg.manifest === manifest)?.dependencies;
    const from = declared?.find((dependency) => dependency.section === section && dependency.name === name)?.range;
    // `engines.node` is no package, and would read as one under its bare name.
    const label = /dependencies|require/i.test(section) ? name : `${section}.${name}`;
    return from === to ? [] : [{ manifest, name: label, from, to }];
  });
}
