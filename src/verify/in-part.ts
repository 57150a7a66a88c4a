import { CannotInstall } from '../packages/npm/install/cannot-install.js';
import { asCode, firstFew } from '../report/plain-text.js';
import type { Sandbox } from '../sandbox/bubblewrap.js';
import type { CheckRunner, InstalledProject, ProjectContext } from './check.js';
import { combine, type Outcome, skipped } from './outcome.js';

// A project that does not install is checked with the packages that can be had. Both sides lack the same ones, so a new
// failure is still the migration's doing, but a pass proves little.

const NAMED = 3;

/** The project, to be installed in part. */
export function inPart(context: ProjectContext): ProjectContext {
  // These are not the versions that the lockfile vouches for, so they do not run on the owner's own machine.
  const sandbox = async (): Promise<Sandbox | string> => {
    const found = await context.sandbox();
    return typeof found === 'string' || found.isolates ? found : 'a partial install runs only in the sandbox';
  };
  return { ...context, inPart: true, installs: {}, kept: undefined, sandbox };
}

/** What a check finds there, saying what it lacked. `reason` is why the project does not install. */
export async function outcomesInPart(
  runner: CheckRunner,
  project: InstalledProject,
  reason: string,
): Promise<Outcome[]> {
  let outcomes: Outcome[];
  try {
    outcomes = (await runner.inProject?.(project)) ?? [];
  } catch (error) {
    if (!(error instanceof CannotInstall)) throw error;
    return [skipped(`not installed: ${reason}`)];
  }
  if (outcomes.length === 0) return [];
  const outcome = combine(outcomes, '');
  if (outcome.status === 'skipped' && outcome.notApplicable) return [outcome];
  const missing = project.installs.after?.missing ?? [];
  const without = firstFew(missing.map(asCode), NAMED, ', ', ' and ') || "the project's lockfile and settings";
  const cause = runner.namesProject ? ` because the project does not install (${reason})` : '';
  const detail = `${outcome.detail}, checked without ${without}${cause}`;
  return [{ ...outcome, partial: outcome.status === 'passed', notApplicable: false, detail }];
}
