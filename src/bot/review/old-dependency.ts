import type { Migration } from '../../../transforms/kit/migration.js';
import { toFollowUps } from '../../migrate/follow-ups.js';
import { sideOf } from '../../migrate/review/moved-packages.js';
import { oldDependencyRule } from '../../migrate/rules.js';
import { treeOf } from '../../migrate/tree.js';
import { isOldSdk } from '../../packages/manifests.js';
import { lineOf } from '../../report/plain-text.js';
import type { FollowUp } from '../../report/report.js';
import { packagesIn } from './bump.js';

/** The manifests that gain the old SDK, in a package that had left it or a repository that had, given them before and after. */
export function oldDependenciesAdded(
  migration: Migration,
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
  ignoreRules: readonly string[],
): FollowUp[] {
  if (migration.optIn) return [];
  const { name } = migration.detects;
  const sides = new Map(packagesIn(before, migration).map((member) => [member.manifest, sideOf(migration, member)]));
  const hadLeft = [...sides.values()].includes('new') && ![...sides.values()].includes('old');
  const findings = packagesIn(after, migration).flatMap(({ manifest, dependencies }) => {
    const side = sides.get(manifest);
    const old = dependencies.find((each) => each.name === name && isOldSdk(each, migration) !== false);
    // Where the SDK keeps its name, a range that names no version may well be a new one.
    if (!old || !(migration.replacedBy || isOldSdk(old, migration)) || !(side === 'new' || hadLeft)) return [];
    const message = `This brings the old \`${name}\` back, though the ${side === 'new' ? 'package' : 'repository'} has moved to ${migration.target}. Run \`sdkshift migrate --only ${migration.id}\` on this branch, which migrates the code that needs it and updates this manifest.`;
    const line = lineOf(after.get(manifest), `"${name}":`, `"${name}"`);
    return { rule: oldDependencyRule(migration).id, severity: 'blocker' as const, file: manifest, line, message };
  });
  return toFollowUps(findings, { tree: treeOf(after), rules: [], ignoreRules, ignored: () => false });
}
