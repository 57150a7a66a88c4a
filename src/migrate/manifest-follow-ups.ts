import type { Dependency, Finding, Migration, MigrationOutput, Package } from '../../transforms/kit/migration.js';
import { isManifestOf, isOldSdk } from '../packages/manifests.js';
import { dirOf, isInside } from '../packages/paths.js';
import { lineOf } from '../report/plain-text.js';
import type { Outdated } from './detect.js';
import type { Draft } from './draft.js';

// Follow-ups about how a manifest declares the SDK, which are the same for every migration.

/** Every such follow-up of a migration, on the manifests as they still are. `outdated` is without ignored packages. */
export function manifestFollowUps(
  migration: Migration,
  { tree, original }: Draft,
  packages: readonly Package[],
  outdated: readonly Outdated[],
  output: MigrationOutput,
): Finding[] {
  const sdk = migration.detects.name;
  const { vendored } = original;
  const findings: Finding[] = [];
  const report = (rule: string, file: string, name: string, message: string): void => {
    const line = lineOf(tree.read(file) ?? vendored.read(file), `"${name}":`, `"${name}"`);
    findings.push({ rule: `${migration.id}/${rule}`, severity: 'check', file, line, message });
  };

  for (const { manifest, name, range, certain } of outdated) {
    if (certain || name !== sdk || isDealtWith(manifest, output)) continue;
    const message = `\`${range}\` does not say which version of \`${name}\` is in use, so this package was left alone. Depend on the version that its code is written for, and run the migration again.`;
    report('constraint', manifest, name, message);
  }
  // Rules know the SDK by its own name, so none of them sees code that imports it under another.
  for (const { manifest, dependencies } of packages) {
    for (const { name } of dependencies.filter((each) => each.name !== sdk && isOldSdk(each, migration) !== false)) {
      const message = `\`${name}\` is an alias of \`${sdk}\`, so code that imports \`${name}\` was not migrated. Depend on the SDK and import it under its own name, and run the migration again.`;
      report('alias', manifest, name, message);
    }
  }
  for (const { manifest, ecosystem, dependencies } of packages) {
    const isReplaced = output.dependencies.some((change) => change.manifest === manifest && change.name === sdk);
    if (ecosystem !== 'npm' || !isReplaced || !dependencies.some((each) => each.name === sdk && isFork(each))) continue;
    // The range is not quoted: a git URL may hold a token.
    const message = `\`${sdk}\` did not come from its published releases, and the migration moves to those. Check that you no longer need what your copy changed.`;
    report('fork', manifest, sdk, message);
  }
  for (const manifest of vendored.paths.filter(
    (path) => isManifestOf(path, migration.ecosystem) && vendored.read(path)?.includes(`"${sdk}"`),
  )) {
    const message = `This vendored package holds or uses \`${sdk}\` and was left alone. Update it from its source.`;
    report('vendored-copy', manifest, sdk, message);
  }
  return findings;
}

/** A copy from git, a folder or another publisher. */
function isFork({ name, range, aliasOf }: Dependency): boolean {
  return aliasOf ? aliasOf !== name : /^(?:file|link|portal|patch|workspace):|\//.test(range);
}

function isDealtWith(manifest: string, { dependencies, findings, files }: MigrationOutput): boolean {
  return (
    dependencies.some((change) => change.manifest === manifest) ||
    findings.some(({ file }) => file === manifest) ||
    [...files.keys()].some((path) => isInside(path, dirOf(manifest)))
  );
}
