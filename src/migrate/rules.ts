import type { Finding, Migration, RuleInfo, Transform, Tree } from '../../transforms/kit/migration.js';
import { lineOf } from '../verify/outcome.js';
import { checkRules, ruleId } from '../verify/rules.js';
import type { Outdated } from './detect.js';

/** Every rule that can appear in a migration's report: its own, then those that all migrations share. */
export function rulesOf(migration: Migration, transform: Transform): RuleInfo[] {
  const { id, detects, replacedBy } = migration;
  return [
    ...transform.rules,
    ...(replacedBy ? [oldCodeRule(migration)] : []),
    ...checkRules(id).filter((rule) => transform.wire || rule.id !== ruleId(id, 'wire')),
    {
      id: `${id}/constraint`,
      title: 'The version of the SDK cannot be told',
      why: 'A tag, a branch or a URL may stand for any version. When no lockfile settles it either, the package is left alone. Depend on the version that the code is written for, and run the migration again.',
      before: `"${detects.name}": "<a tag, a branch or a URL>"`,
      after: `"${detects.name}": "<a range of versions>"`,
    },
    {
      id: `${id}/vendored-copy`,
      title: 'Vendored code uses the SDK',
      why: 'A package under `vendor` or `third_party` is a copy, and an edit to it would be lost with the next update. Update it from its source.',
      before: '',
      after: '',
    },
  ];
}

export function oldCodeRule({ id, detects }: Migration): RuleInfo {
  return {
    id: `${id}/old-sdk`,
    title: 'Code for the old SDK in a package that has moved',
    why: `The package no longer depends on \`${detects.name}\`, so an import of it fails, or finds a copy that another package happens to install. Old calls fail on the new SDK's objects. Reviews and \`sdkshift check\` report such code, with the change that the migration would make.`,
    before: '',
    after: '',
  };
}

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

function placeOf(name: string, tree: Tree, file: string): Pick<Finding, 'file' | 'line'> {
  return { file, line: lineOf(tree.read(file), `"${name}"`) };
}
