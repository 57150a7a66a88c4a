import type { Migration, RuleInfo, Transform } from '../../transforms/kit/migration.js';
import type { Check } from '../verify/check.js';
import { checks } from '../verify/checks/index.js';
import { LIBRARY_RULE } from './libraries.js';
import { CAST_RULE, REPAIR_RULE } from './repair/rules.js';
import { UNREAD_RULE } from './unread-code.js';

export const STALE_BUILD_RULE = {
  id: 'stale-build',
  title: 'Committed build output was behind its sources',
  why: 'Output that held the old SDK was built again. A build of the code as it was does not give what was committed, so the new output also holds changes that are not part of the migration.',
  before: '',
  after: '',
};

export const WORKFLOW_FILE_RULE = {
  id: 'workflow-file',
  title: 'A file beside the workflows is left to a person',
  why: 'GitHub refuses a commit that changes anything under `.github/workflows/` without a permission that sdkshift does not ask for. The pull request shows the edit. `sdkshift migrate` in your own checkout makes it.',
  before: '',
  after: '',
};

/** Every rule that can appear in a migration's report: its own, then those that all migrations share. */
export function rulesOf(migration: Migration, transform: Transform): RuleInfo[] {
  const { id, detects } = migration;
  return [
    ...transform.rules,
    oldCodeRule(migration),
    oldDependencyRule(migration),
    ...checks.flatMap((check) => rulesOfCheck(check, migration, transform)),
    {
      id: `${id}/constraint`,
      title: 'The version of the SDK cannot be told',
      why: 'A tag, a branch or a URL may stand for any version. When no lockfile settles it either, the package is left alone. Depend on the version that the code is written for, and run the migration again.',
      before: `"${detects.name}": "<a tag, a branch or a URL>"`,
      after: `"${detects.name}": "<a range of versions>"`,
    },
    ...(migration.ecosystem === 'npm'
      ? [
          ...aliasAndForkRules(migration),
          ...[REPAIR_RULE, CAST_RULE, STALE_BUILD_RULE, LIBRARY_RULE].map((rule) => ({
            ...rule,
            id: `${id}/${rule.id}`,
          })),
        ]
      : []),
    { ...UNREAD_RULE, id: `${id}/${UNREAD_RULE.id}` },
    { ...WORKFLOW_FILE_RULE, id: `${id}/${WORKFLOW_FILE_RULE.id}` },
    {
      id: `${id}/vendored-copy`,
      title: 'Vendored code uses the SDK',
      why: 'A package under `vendor` or `third_party` is a copy, and an edit to it would be lost with the next update. Update it from its source.',
      before: '',
      after: '',
    },
  ];
}

export async function loadRules(migrations: readonly Migration[]): Promise<RuleInfo[]> {
  return (await Promise.all(migrations.map(async (migration) => rulesOf(migration, await migration.load())))).flat();
}

export function rulesOfCheck(check: Check, { id }: Migration, transform: Transform): RuleInfo[] {
  return check.rules(transform).map((rule) => ({ ...rule, id: `${id}/${rule.id}`, before: '', after: '' }));
}

function aliasAndForkRules({ id, detects }: Migration): RuleInfo[] {
  return [
    {
      id: `${id}/alias`,
      title: 'The SDK is installed under another name',
      why: 'Rules know the SDK by its own name. The alias stays installed, and code that imports it stays as it is.',
      before: `"sdk": "npm:${detects.name}@<a range of versions>"`,
      after: `"${detects.name}": "<a range of versions>"`,
    },
    {
      id: `${id}/fork`,
      title: 'A copy of the SDK gives way to the published one',
      why: 'The SDK came from git, a URL, a folder or another publisher. Whatever that copy changed is not in the release that takes its place.',
      before: '',
      after: '',
    },
  ];
}

export function oldCodeRule({ id }: Migration): RuleInfo {
  return {
    id: `${id}/old-sdk`,
    title: 'Code for the old SDK in a package that has moved',
    why: `The migration would change this file, which came back, came later or was kept back by a blocker. An import of the old SDK fails, or finds a copy that another package happens to install, and old calls fail on the new SDK's objects. \`sdkshift check --fix\` makes the change.`,
    before: '',
    after: '',
  };
}

export function oldDependencyRule({ id, detects }: Migration): RuleInfo {
  return {
    id: `${id}/old-dependency`,
    title: 'The old SDK is a dependency again, or still',
    why: `The repository has moved, and this manifest brings \`${detects.name}\` \`${detects.versions}\` in though no blocker needs it. Old code then runs unnoticed beside the new, and objects of the two do not mix. \`sdkshift check --fix\` migrates that code and updates the manifest.`,
    before: '',
    after: '',
  };
}
