import { fileIn } from '../../../packages/paths.js';
import { lineOf } from '../../../report/plain-text.js';
import type { InstalledProject, Side } from '../../check.js';
import { migrationNamedIn, type Outcome } from '../../outcome.js';
import type { FailedScript } from '../../working-copy/install-scripts.js';
import { nameOf } from './blockers.js';
import { excerpt } from './excerpt.js';
import { SCRIPTS_RULE } from './index.js';

/**
 * An install script of the project's own that now fails, such as a patch for the old SDK, fails every install. One that
 * wants a network fails on both sides.
 */
export async function brokenInstallScripts(context: InstalledProject): Promise<Outcome[]> {
  const failedOn = (side: Side): Promise<readonly FailedScript[]> =>
    context.withWorkingCopy(side, async (copy) => copy.failedInstallScripts);
  for (const { dir, name, output, runAgain } of await failedOn('after')) {
    const again = await runAgain();
    if (again.ok || again.stopped) continue;
    if ((await failedOn('before')).some((old) => old.dir === dir && old.name === name)) continue;

    const file = fileIn(dir, 'package.json');
    const rule = `${migrationNamedIn(context.migrations, context.before.read(file))}/${SCRIPTS_RULE.id}`;
    const detail = `${nameOf({ name, dir })} now fails`;
    const said = excerpt(output.split('\n'), again.output.split('\n'));
    const message = `${detail}, and with it every install${said ? `: ${said}` : '.'}`;
    const line = lineOf(context.after.read(file), `"${name}"`);
    return [{ status: 'failed', detail, findings: [{ rule, severity: 'blocker', file, line, message }] }];
  }
  return [];
}
