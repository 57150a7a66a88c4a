import type { Migration } from '../../../../transforms/kit/migration.js';
import { isLockOrWorkspaceFile } from '../../../packages/manifests.js';
import { dirOf, isInside } from '../../../packages/paths.js';
import type { Check } from '../../check.js';
import { notApplicable } from '../../outcome.js';
import { enclosingLockfile } from './enclosing-workspace.js';
import { staleLockfiles } from './stale.js';

export const LOCKFILE_RULE = {
  id: 'lockfile',
  title: 'The lockfile or the install needs a person',
  why: 'The lockfile could not be refreshed, or the package manager rejects the new dependencies. A frozen install fails until the command in the follow-up has been run and its result committed.',
};

export const lockfile: Check = {
  name: 'lockfile',
  heading: 'Lockfile',
  noun: 'lockfile',
  whenNothingToCheck: 'no lockfile is affected',
  rules: () => [LOCKFILE_RULE],
  whyNotApplicable({ options, migrations, before, dir }) {
    if (options.lockfile) return undefined;
    const hasOne = migrations.some(({ migration }) => before.paths.some((path) => isLockfile(path, migration)));
    return hasOne || enclosingLockfile(dir) ? undefined : 'turned off, and there is no lockfile';
  },
  whySkipped: ({ options }) => (options.lockfile ? undefined : 'turned off; refresh any lockfile before you merge'),
  // We could not refresh these lockfiles, so we cannot judge them either: it is enough that a person has committed one.
  recheck(earlier, migration, trees) {
    const { ours, head } = trees;
    const rule = `${migration.id}/${LOCKFILE_RULE.id}`;
    const lockfiles = head.paths.filter((path) => isLockfile(path, migration));
    const stale = staleLockfiles(rule, migration.ecosystem, lockfiles, trees);
    if (stale.length > 0 && (earlier.row?.status ?? 'passed') === 'passed') {
      const detail = 'dependencies have changed since the lockfile was refreshed';
      return { findings: stale, row: { check: 'lockfile', status: 'failed', detail } };
    }
    const committed = lockfiles.filter((path) => head.read(path) !== ours.read(path));
    const findings = earlier.findings.filter(({ file }) => !committed.some((path) => isInside(file, dirOf(path))));
    if (committed.length === 0 || findings.length > 0) return { ...earlier, findings };
    return { findings, row: { check: 'lockfile', ...notApplicable('a person has committed the lockfile') } };
  },
  load: () => import('./run.js'),
};

function isLockfile(path: string, { ecosystem }: Migration): boolean {
  return isLockOrWorkspaceFile(path, ecosystem) && /lock|shrinkwrap/.test(path.slice(dirOf(path).length));
}
