import { byUrgency } from '../../report/follow-ups.js';
import type { Review, ReviewFinding } from '../../report/review.js';
import { packagesFor } from '../detect.js';
import { toFollowUps } from '../follow-ups.js';
import { refuseDeepCode } from '../limits.js';
import type { MigrateOptions, OnProgress } from '../options.js';
import { rulesOf } from '../rules.js';
import { selectMigrations } from '../select.js';
import { readTree } from '../tree.js';
import { needlessDependencies } from './left-over.js';
import { hasNewSdk } from './moved-packages.js';

/** What is wrong in the packages of a folder that are on a new SDK. It writes, installs and runs nothing. */
export async function reviewFolder(
  dir: string,
  options: MigrateOptions,
  onProgress: OnProgress = () => {},
): Promise<Review> {
  const selected = selectMigrations(options.only);
  const tree = readTree(dir, options.ignorePaths);
  const reviewed: string[] = [];
  const findings: ReviewFinding[] = [];
  for (const migration of selected) {
    const input = { tree, packages: packagesFor(migration, tree, tree.ignored), settings: options.settings };
    if (!input.packages.some((member) => !tree.ignored(member.manifest) && hasNewSdk(migration, member))) continue;

    onProgress(`Checking against ${migration.id}`);
    const transform = await migration.load();
    const rules = rulesOf(migration, transform);
    const context = { tree, rules, ignoreRules: options.ignoreRules, ignored: tree.ignored };
    const hazards = toFollowUps((await transform.review?.(input).catch(refuseDeepCode)) ?? [], context);
    // Only a change of package name sets old code apart. Any other SDK's old shapes are among its hazards.
    const output = migration.replacedBy && (await transform.migrate(input).catch(refuseDeepCode));
    const oldCode = output ? (await import('./old-code.js')).findOldCode(migration, output, input, context) : [];
    // Half way is a fair place to stop for a while, so this fails no build.
    const needless = output ? needlessDependencies(migration, input, output, tree, 'check') : [];
    const halfMoved = needless.filter(({ file }) =>
      input.packages.some((member) => member.manifest === file && hasNewSdk(migration, member)),
    );
    const isNew = ({ rule, file, line }: ReviewFinding): boolean =>
      !hazards.some((hazard) => hazard.rule === rule && hazard.file === file && hazard.line === line);

    reviewed.push(migration.id);
    findings.push(...hazards, ...oldCode.filter(isNew), ...toFollowUps(halfMoved, context));
  }
  return { reviewed, findings: byUrgency(findings) };
}
