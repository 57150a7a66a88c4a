import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { migrateOptions } from '../../bot/config/config.js';
import { readLocalConfig } from '../../bot/config/local.js';
import { reviewFolder } from '../../migrate/review/review.js';
import { terminalReview } from '../../report/review.js';
import { sarif } from '../../report/sarif.js';
import { resolveFolder } from '../folder.js';
import { printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import type { CheckFlags } from './command.js';

export async function check(folder: string, flags: CheckFlags): Promise<void> {
  const dir = resolveFolder(folder);
  const configured = migrateOptions(await readLocalConfig(dir));
  const options = { ...configured, only: flags.only ?? configured.only };
  const progress = startProgress();
  const { rules, ...review } = await reviewFolder(dir, options, progress.update).finally(progress.stop);

  if (flags.sarif) printJson(sarif(review.findings, rules, pathInRepository(dir) ?? ''));
  else if (flags.json) printJson(review);
  else process.stdout.write(terminalReview(review, stdoutColors()));
  if (review.findings.some(({ severity }) => severity === 'blocker')) process.exitCode = 1;
}

/** From the root of the enclosing work tree to `dir`, with a closing slash; undefined outside one. */
function pathInRepository(dir: string): string | undefined {
  if (existsSync(join(dir, '.git'))) return '';
  const above = dirname(dir) === dir ? undefined : pathInRepository(dirname(dir));
  return above === undefined ? undefined : `${above}${basename(dir)}/`;
}
