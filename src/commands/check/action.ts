import { delayOptimiser } from '../../migrate/delay-optimiser.js';
import { reviewFolder } from '../../migrate/review/review.js';
import { loadRules } from '../../migrate/rules.js';
import { localOptions, selectMigrations } from '../../migrate/select.js';
import { treePath } from '../../packages/paths.js';
import { terminalReview } from '../../report/review.js';
import { sarif } from '../../report/sarif.js';
import { workTreeRoot } from '../../sandbox/git.js';
import { resolveFolder } from '../folder.js';
import { print, printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import type { CheckFlags } from './command.js';

export async function check(folder: string, flags: CheckFlags): Promise<void> {
  const dir = resolveFolder(folder);
  const options = await localOptions(dir, flags.only);
  const progress = startProgress();
  delayOptimiser();
  const review = await reviewFolder(dir, options, progress.update).finally(progress.stop);

  if (flags.sarif)
    printJson(sarif(review.findings, await loadRules(selectMigrations(review.reviewed)), pathInRepository(dir)));
  else if (flags.json) printJson(review);
  else print(terminalReview(review, stdoutColors()));
  if (review.findings.some(({ severity }) => severity === 'blocker')) process.exitCode = 1;
}

/** From the root of the enclosing work tree to `dir`, with a closing slash; '' at the root and outside one. */
function pathInRepository(dir: string): string {
  const path = treePath(workTreeRoot(dir) ?? dir, dir);
  return path && `${path}/`;
}
