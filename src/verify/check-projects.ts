import { CannotInstall } from '../packages/npm/install/cannot-install.js';
import { noSandbox, openSandbox, type Sandbox } from '../sandbox/bubblewrap.js';
import { affectedProjects } from './affected-projects.js';
import type { CheckContext, CheckOptions, CheckRunner, InstalledProject, ProjectContext } from './check.js';
import { inPart, outcomesInPart } from './in-part.js';
import { type MigratedSide, withInstalledProject } from './installed-project.js';
import { release } from './kept.js';
import { type Outcome, skipped } from './outcome.js';

/** No project is begun after this long, so that a large repository gets a partial answer rather than none. */
const BUDGET_MS = 10 * 60_000;

/** What is done in a project around its checks. It calls `check` once, with the migrated side as it then stands. */
export type Steps = (
  project: InstalledProject,
  check: (migrated: MigratedSide) => Promise<Outcome[][]>,
) => Promise<Outcome[][]>;

type Run = (runner: CheckRunner, project: InstalledProject) => Promise<Outcome[]>;

/** The outcomes of each runner, over every npm project that the changes touch. */
export async function checkProjects(
  runners: readonly CheckRunner[],
  context: CheckContext,
  steps: Steps,
): Promise<Outcome[][]> {
  const shared = { ...context, sandbox: () => sandboxFor(context.options), deadline: performance.now() + BUDGET_MS };
  const projects = affectedProjects(context);
  const all = runners.map((): Outcome[] => []);
  for (const affected of projects) {
    const { dir } = affected.project;
    if (context.kept && context.kept.project !== dir) {
      await release(context.kept);
      context.kept.project = dir;
    }
    const onProgress = (text: string): void => context.onProgress(dir ? `${text} in ${dir}` : text);
    const results = await checkProject(runners, { ...shared, ...affected, onProgress, installs: {} }, steps);
    for (const [index, outcomes] of results.entries()) {
      const name = runners[index]?.namesProject && projects.length > 1 ? `\`${dir || '.'}\`: ` : '';
      all[index]?.push(...outcomes.map((outcome) => ({ ...outcome, detail: name + outcome.detail })));
    }
  }
  return all;
}

async function sandboxFor({ noSandbox: choice }: CheckOptions): Promise<Sandbox | string> {
  const isPossible = process.platform !== 'win32';
  if (choice === 'chosen') return isPossible ? noSandbox : '`--no-sandbox` needs a POSIX shell; run sdkshift in WSL';
  const sandbox = await openSandbox();
  if (typeof sandbox !== 'string' || choice !== 'offered' || !isPossible) return sandbox;
  return `${sandbox}; if you trust this folder's code, pass \`--no-sandbox\``;
}

async function checkProject(
  runners: readonly CheckRunner[],
  context: ProjectContext,
  steps: Steps,
): Promise<Outcome[][]> {
  if (performance.now() > context.deadline) return runners.map(() => [skipped('the time for checks ran out')]);
  // The steps may have revised the sources by the time that the old side turns out not to install.
  let latest: MigratedSide = context;
  const checkIn = (where: ProjectContext, run: Run): Promise<Outcome[][]> =>
    withInstalledProject({ ...where, after: latest.after, changed: latest.changed }, (installed, revise) =>
      steps(installed, async (migrated) => {
        latest = migrated;
        const project = await revise(migrated);
        const running = runners.map((runner) => run(runner, project));
        // The copy has to outlive every check, also when one has failed.
        await Promise.allSettled(running);
        return Promise.all(running);
      }),
    );
  let reason: string;
  try {
    return await checkIn(context, async (runner, project) => (await runner.inProject?.(project)) ?? []);
  } catch (error) {
    if (!(error instanceof CannotInstall)) throw error;
    reason = error.message;
  }
  const known = runners.map((runner) => runner.withoutInstall?.(context));
  const otherwise = known.map((outcome) => [outcome ?? skipped(`not installed: ${reason}`)]);
  if (known.some((outcome) => outcome?.status === 'failed') || performance.now() > context.deadline) return otherwise;
  return checkIn(inPart(context), (runner, project) => outcomesInPart(runner, project, reason)).catch(
    (error: unknown) => {
      if (error instanceof CannotInstall) return otherwise;
      throw error;
    },
  );
}
