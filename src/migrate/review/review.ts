import type { Migration, MigrationInput, RuleInfo, Tree } from '../../../transforms/kit/migration.js';
import { byUrgency } from '../../report/follow-ups.js';
import type { Review, ReviewFinding } from '../../report/review.js';
import { packagesFor } from '../detect.js';
import { toFollowUps } from '../follow-ups.js';
import { refuseDeepCode } from '../limits.js';
import type { MigrateOptions, OnProgress } from '../options.js';
import { rulesOf } from '../rules.js';
import { selectMigrations } from '../select.js';
import { readTree } from '../tree.js';
import { hasNewSdk } from './moved.js';

export interface FolderReview extends Review {
  /** Those that the findings name. */
  readonly rules: readonly RuleInfo[];
}

/** What is wrong in the packages of a folder that are on a new SDK. It writes, installs and runs nothing. */
export async function reviewFolder(
  dir: string,
  options: MigrateOptions,
  onProgress: OnProgress = () => {},
): Promise<FolderReview> {
  const selected = selectMigrations(options.only);
  const tree = readTree(dir, options.ignorePaths);
  const reviewed: string[] = [];
  const findings: ReviewFinding[] = [];
  const known: RuleInfo[] = [];
  for (const migration of selected) {
    const input = inputFor(migration, tree, options, tree.ignored);
    if (!input.packages.some((member) => !tree.ignored(member.manifest) && hasNewSdk(migration, member))) continue;

    onProgress(`Checking against ${migration.id}`);
    const transform = await migration.load();
    const rules = rulesOf(migration, transform);
    const context = { tree, rules, ignoreRules: options.ignoreRules, ignored: tree.ignored };
    const hazards = toFollowUps((await transform.review?.(input).catch(refuseDeepCode)) ?? [], context);
    // Only a change of package name sets old code apart. Any other SDK's old shapes are among its hazards.
    const oldCode = migration.replacedBy
      ? await (await import('./old-code.js')).findOldCode(
          migration,
          await transform.migrate(input).catch(refuseDeepCode),
          input,
          context,
        )
      : [];
    const isNew = ({ rule, file, line }: ReviewFinding): boolean =>
      !hazards.some((hazard) => hazard.rule === rule && hazard.file === file && hazard.line === line);

    reviewed.push(migration.id);
    findings.push(...hazards, ...oldCode.filter(isNew));
    known.push(...rules);
  }
  return {
    reviewed,
    findings: byUrgency(findings),
    rules: known.filter(({ id }) => findings.some(({ rule }) => rule === id)).map(plain),
  };
}

export function inputFor(
  migration: Migration,
  tree: Tree,
  { settings }: MigrateOptions,
  ignored: (path: string) => boolean,
): MigrationInput {
  return { tree, packages: packagesFor(migration, tree, ignored), settings };
}

/** A rule may carry its functions, which cannot leave a worker. */
function plain({ id, title, why, before, after, security }: RuleInfo): RuleInfo {
  return { id, title, why, before, after, security };
}
