import type { DependencyChange, Finding, Migration, Package, Tree } from '../../transforms/kit/migration.js';
import { isDetected } from '../packages/manifests.js';
import { lineOf } from '../verify/outcome.js';
import type { Outdated } from './detect.js';

// Follow-ups about how a manifest declares the SDK, which are the same for every migration.

/** Whether a follow-up says that a package was passed over, and so may still be on the old SDK. */
export const isPassedOver = ({ rule }: Finding): boolean => /\/(?:alias|constraint)$/.test(rule);

export function unknownVersion(tree: Tree, { migration, manifest, name, range }: Outdated): Finding {
  return {
    rule: `${migration}/constraint`,
    severity: 'check',
    ...placeOf(name, tree, manifest),
    message: `\`${range}\` does not say which version of \`${name}\` is in use, so this package was left alone. Depend on the version that its code is written for, and run the migration again.`,
  };
}

export function vendoredCopies(manifests: Tree, { id, detects }: Migration): Finding[] {
  return manifests.paths
    .filter((manifest) => manifests.read(manifest)?.includes(`"${detects.name}"`))
    .map((manifest) => ({
      rule: `${id}/vendored-copy`,
      severity: 'check',
      ...placeOf(detects.name, manifests, manifest),
      message: `This vendored package holds or uses \`${detects.name}\` and was left alone. Update it from its source.`,
    }));
}

/** Rules know the SDK by its own name, so none of them sees code that imports it under another. */
export function aliases(tree: Tree, packages: readonly Package[], migration: Migration): Finding[] {
  const sdk = migration.detects.name;
  return packages.flatMap(({ manifest, dependencies }) =>
    dependencies
      .filter((dependency) => dependency.name !== sdk && isDetected(dependency, migration) !== false)
      .map(({ name }) => ({
        rule: `${migration.id}/alias`,
        severity: 'check',
        ...placeOf(name, tree, manifest),
        message: `\`${name}\` is an alias of \`${sdk}\`, so code that imports \`${name}\` was not migrated. Depend on the SDK and import it under its own name, and run the migration again.`,
      })),
  );
}

const NOT_A_RELEASE = /^(?:file|link|portal|patch|workspace):|\//;

/** Copies of the SDK, from git, a folder or another publisher, that `changes` give up for the published one. */
export function replacedForks(
  tree: Tree,
  packages: readonly Package[],
  { id, ecosystem, detects }: Migration,
  changes: readonly DependencyChange[],
): Finding[] {
  return packages.flatMap(({ manifest, dependencies }) => {
    const isFork = dependencies.some(
      ({ name, range, aliasOf }) => name === detects.name && (aliasOf ? aliasOf !== name : NOT_A_RELEASE.test(range)),
    );
    const isReplaced = changes.some((change) => change.manifest === manifest && change.name === detects.name);
    if (ecosystem !== 'npm' || !isFork || !isReplaced) return [];
    return {
      rule: `${id}/fork`,
      severity: 'check',
      ...placeOf(detects.name, tree, manifest),
      // The range is not quoted: a git URL may hold a token.
      message: `\`${detects.name}\` did not come from its published releases, and the migration moves to those. Check that you no longer need what your copy changed.`,
    };
  });
}

function placeOf(name: string, tree: Tree, file: string): Pick<Finding, 'file' | 'line'> {
  const text = tree.read(file);
  return { file, line: lineOf(text, `"${name}":`, `"${name}"`) };
}
