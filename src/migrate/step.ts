import type {
  DependencyChange,
  Migration,
  MigrationOutput,
  Package,
  RuleInfo,
  Settings,
  Transform,
} from '../../transforms/kit/migration.js';
import { applyDependencyChanges } from '../packages/manifests.js';
import { dirOf, isInside } from '../packages/paths.js';
import type { MigrationReport, VersionChange } from '../report/report.js';
import { aliases, replacedForks, unknownVersion, vendoredCopies } from './declarations.js';
import { type Outdated, outdatedIn, packagesFor } from './detect.js';
import { changedBetween, type Draft, withFiles, withFindings } from './draft.js';
import { refuseDeepCode } from './limits.js';
import type { OnProgress } from './options.js';
import { rulesOf } from './rules.js';

/** One migration that has run. */
export interface Step {
  readonly migration: Migration;
  readonly transform: Transform;
  readonly rules: readonly RuleInfo[];
  readonly report: MigrationReport;
  /** With this migration applied. */
  readonly draft: Draft;
}

/** Runs a migration on the draft, unless nothing there is outdated. */
export async function runStep(
  start: Draft,
  migration: Migration,
  settings: Settings,
  onProgress: OnProgress,
): Promise<Step | undefined> {
  const { ignored, vendoredManifests } = start.original;
  const packages = packagesFor(migration, start.tree, ignored);
  const outdated = outdatedIn(packages, migration).filter(({ manifest }) => !ignored(manifest));
  if (outdated.length === 0) return undefined;

  onProgress(`Migrating ${migration.title}`);
  const transform = await migration.load();
  const output = await transform.migrate({ tree: start.tree, packages, settings }).catch(refuseDeepCode);
  const dependencies = output.dependencies.filter(({ manifest }) => !ignored(manifest));

  // The findings' lines are those of the rewritten sources and of the manifests as they still are.
  const rewritten = withFindings(withFiles(start, output.files), [
    ...output.findings,
    ...outdated
      .filter((found) => !found.certain && found.name === migration.detects.name && !isDealtWith(found, output))
      .map((found) => unknownVersion(start.tree, found)),
    ...aliases(start.tree, packages, migration),
    ...replacedForks(start.tree, packages, migration, dependencies),
    ...vendoredCopies(vendoredManifests, migration),
  ]);
  const draft = withFiles(rewritten, await applyDependencyChanges(rewritten.tree, migration.ecosystem, dependencies));

  const rules = rulesOf(migration, transform);
  const report = {
    id: migration.id,
    title: migration.title,
    changedFiles: changedBetween(start, draft),
    dependencies: versionChanges(packages, dependencies),
    rewrites: rules
      .map(({ id, title }) => ({ rule: id, title, count: output.rewrites.get(id) ?? 0 }))
      .filter(({ count }) => count > 0),
    notes: output.notes ?? [],
  };
  return { migration, transform, rules, report, draft };
}

function isDealtWith({ manifest }: Outdated, { dependencies, findings, files }: MigrationOutput): boolean {
  return (
    dependencies.some((change) => change.manifest === manifest) ||
    findings.some(({ file }) => file === manifest) ||
    [...files.keys()].some((path) => isInside(path, dirOf(manifest)))
  );
}

function versionChanges(packages: readonly Package[], changes: readonly DependencyChange[]): VersionChange[] {
  return changes.flatMap(({ manifest, section, name, range: to }) => {
    const declared = packages.find((pkg) => pkg.manifest === manifest)?.dependencies;
    const from = declared?.find((dependency) => dependency.section === section && dependency.name === name)?.range;
    // `engines.node` is no package, and would read as one under its bare name.
    const label = /dependencies|require/i.test(section) ? name : `${section}.${name}`;
    return from === to ? [] : [{ manifest, name: label, from, to }];
  });
}
