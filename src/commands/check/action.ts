import { delayOptimiser } from '../../migrate/delay-optimiser.js';
import type { OnProgress } from '../../migrate/options.js';
import { reviewFolder } from '../../migrate/review/review.js';
import { loadRules } from '../../migrate/rules.js';
import { localOptions, selectMigrations } from '../../migrate/select.js';
import { treePath } from '../../packages/paths.js';
import { type Review, terminalReview } from '../../report/review.js';
import { sarif } from '../../report/sarif.js';
import { workTreeRoot } from '../../sandbox/git.js';
import { UsageError } from '../../user-error.js';
import { resolveFolder } from '../folder.js';
import { print, printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import type { CheckFlags } from './command.js';

export async function check(folder: string, flags: CheckFlags): Promise<void> {
  const dir = resolveFolder(folder);
  if (flags.brief && !flags.base) throw new UsageError('--brief needs --base, with the commit that was migrated.');
  selectMigrations(flags.only);
  const progress = startProgress();
  delayOptimiser();
  const work = async (): Promise<Result> => {
    const fix = flags.fix ? await (await import('./fix.js')).fixFolder(dir, flags, progress.update) : undefined;
    const result = flags.base
      ? await (await import('./since-base.js')).progressSince(flags.base, dir, flags, progress.update)
      : await reviewed(dir, flags, progress.update);
    if (!fix) return result;
    return {
      ...result,
      json: { ...result.json, fix: fix.json },
      text: flags.brief ? result.text : `${fix.text}${result.text}`,
      failed: result.failed || fix.failed,
    };
  };
  const { json, text, failed } = await work().finally(progress.stop);

  if (flags.sarif)
    printJson(sarif(json.findings, await loadRules(selectMigrations(json.reviewed)), pathInRepository(dir)));
  else if (flags.json) printJson(json);
  else print(text);
  if (failed) process.exitCode = 1;
}

export interface Result<Json = Review & Record<string, unknown>> {
  readonly json: Json;
  readonly text: string;
  readonly failed: boolean;
}

async function reviewed(dir: string, flags: CheckFlags, onProgress: OnProgress): Promise<Result> {
  const review = await reviewFolder(dir, await localOptions(dir, flags.only), onProgress);
  const failed = review.findings.some(({ severity }) => severity === 'blocker');
  return { json: { ...review }, text: terminalReview(review, stdoutColors()), failed };
}

/** From the root of the enclosing work tree to `dir`, with a closing slash; '' at the root and outside one. */
function pathInRepository(dir: string): string {
  const path = treePath(workTreeRoot(dir) ?? dir, dir);
  return path && `${path}/`;
}
