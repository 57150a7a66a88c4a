import type { CheckRunner, ProjectContext } from '../../check.js';
import type { Outcome } from '../../outcome.js';
import { installBlocker } from '../lockfile/run.js';
import { compareTypes } from './compare.js';
import { lintPhp } from './php-lint.js';

export const runner: CheckRunner = {
  namesProject: true,
  async inRepository(context) {
    const outcomes: Outcome[] = [];
    for (const { migration, report } of context.migrations) {
      if (migration.ecosystem === 'composer') outcomes.push(await lintPhp(context, report));
    }
    return { outcomes };
  },
  async inProject(context) {
    const outcome = await compareTypes(context);
    if (context.inPart) return [outcome];
    // An install that had to be forced is the migration's doing unless the old one had to be forced too.
    if (context.installs.after?.rejected) await context.withInstalled('before', async () => {});
    return [brokenInstall(context) ?? [], outcome].flat();
  },
  withoutInstall: brokenInstall,
};

function brokenInstall(context: ProjectContext): Outcome | undefined {
  const { before, after } = context.installs;
  if (!after?.rejected || !before || before.rejected) return undefined;
  const detail = `\`${after.command}\` now fails with ${after.rejected}`;
  // The lockfile check has the blocker where there is a lockfile.
  if (context.project.lockfiles.length > 0) return { status: 'failed', detail };
  const message = `${detail}. Change the dependencies that it names until it passes.`;
  return {
    status: 'failed',
    detail,
    findings: [installBlocker(context, context.members[0]?.manifest ?? 'package.json', message)],
  };
}
