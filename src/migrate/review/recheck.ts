import type { Finding, MigrationInput, Tree } from '../../../transforms/kit/migration.js';
import { rulesBehind } from '../../report/follow-ups.js';
import type { FollowUp, Report } from '../../report/report.js';
import { outdatedIn, packagesFor } from '../detect.js';
import { toFollowUps } from '../follow-ups.js';
import { withLibraries } from '../libraries.js';
import { findingsOnInputLines } from '../line-map.js';
import { findingsAhead } from '../look-ahead.js';
import type { MigrateOptions, OnProgress } from '../options.js';
import { prepareMigration } from '../prepare.js';
import { blockLoadedOutput } from '../rebuild/old-output.js';
import { rulesOf } from '../rules.js';
import { selectMigrations } from '../select.js';
import { isSource } from '../tree/unread.js';
import { type FolderTree, overlay, readTree } from '../tree.js';
import { withBranchSettings } from './branch-settings.js';
import { placeFinder, withEditsOn } from './edited-lines.js';
import { needlessDependencies, unmigratedFiles } from './left-over.js';
import { rerunChecks } from './rerun-checks.js';

export interface Checkouts {
  /** What was migrated. */
  readonly baseDir: string;
  /** The migration with a person's work on top. */
  readonly headDir: string;
}

export interface Recheck {
  /** The migration's, with the follow-ups that have appeared since. Those that are open are on the lines of the head. */
  readonly report: Report;
  /** Fingerprints. */
  readonly fixed: ReadonlySet<string>;
  /** What is left, on the lines of the head. */
  readonly open: readonly FollowUp[];
  /** What became of the settings that the head has changed. Plain text, in which backticks mark code. */
  readonly notices: readonly string[];
}

/**
 * Tells from the code which follow-ups a person has dealt with. Some show in migrated code or in a check, and are fixed when they
 * no longer do. The rest only show while migrating: one is fixed when its line has been edited and the migration,
 * run again with that edit, no longer reports it. In doubt a follow-up stays open.
 */
export async function recheckFollowUps(
  { baseDir, headDir }: Checkouts,
  options: MigrateOptions,
  onProgress: OnProgress = () => {},
): Promise<Recheck> {
  const [migration] = selectMigrations(options.only);
  if (!migration) throw new Error('A recheck needs one migration.');
  const { report, changes } = await prepareMigration(baseDir, options, onProgress);
  const transform = await migration.load();
  const base = readTree(baseDir, options.ignorePaths);
  const head = readTree(headDir, options.ignorePaths);
  const ours = overlay(base, new Map(changes.map(({ path, after }) => [path, after])));

  const context = { rules: rulesOf(migration, transform), ignoreRules: options.ignoreRules, ignored: base.ignored };
  const followUpsOf = (findings: readonly Finding[], tree: Tree): FollowUp[] =>
    toFollowUps(findings, { ...context, tree });
  const inputOf = (tree: Tree): MigrationInput => ({
    tree,
    packages: packagesFor(migration, tree, base.ignored),
    settings: options.settings,
    plan: report.migrations[0]?.plan?.id,
  });
  const shownIn = async (tree: Tree, folder: FolderTree): Promise<FollowUp[]> => {
    const input = inputOf(tree);
    const output = await transform.migrate(input);
    // Where the SDK keeps its name, rules take a raised package for done. But its file is as the base has it.
    const passedBy = changes.filter(({ path, before }) => isSource(path) && before && tree.read(path) === before);
    const files = new Map([...passedBy.map(({ path, after }) => [path, after] as const), ...output.files]);
    const found = [
      ...findingsOnInputLines(output, tree),
      ...unmigratedFiles(migration, files, tree),
      ...needlessDependencies(migration, input, output, folder, 'blocker'),
    ];
    const hazards = (await transform.review?.(input)) ?? [];
    return followUpsOf([...blockLoadedOutput(found, migration, base, tree), ...hazards], tree);
  };
  const [shownBefore, shownNow] = [await shownIn(ours, base), await shownIn(head, head)];
  const outlivesMigration = (followUp: FollowUp): boolean => has(shownBefore, followUp);

  const branch = await withBranchSettings(options, baseDir, headDir);
  const setup = { dir: baseDir, options: branch.options, onProgress };
  const again = await rerunChecks({ base, ours, head, migration, report, ...setup });
  const failing = followUpsOf(again.findings, head);

  // A file that the migration kept on the old SDK, and that a person has moved, has follow-ups that nobody has seen.
  const wasReleased = ({ file }: Finding): boolean =>
    ours.read(file) === base.read(file) && head.read(file) !== base.read(file);
  const keptOld = outdatedIn(inputOf(ours).packages, migration).length > 0;
  const ahead = keptOld ? (await findingsAhead(transform, inputOf(base), report.followUps)).filter(wasReleased) : [];
  const stillHeld = ahead.length > 0 ? await findingsAhead(transform, inputOf(head), []) : [];
  const released = ahead.filter(
    ({ rule, file }) => !stillHeld.some((each) => each.rule === rule && each.file === file),
  );
  const expected = [...report.followUps, ...followUpsOf(released, ours).filter((each) => !has(report.followUps, each))];

  const placeNow = placeFinder(ours, head);
  const edited = expected.filter(
    (each) => !outlivesMigration(each) && !placeNow(each)?.intact && head.read(each.file) !== undefined,
  );
  const replayed = overlay(base, withEditsOn(edited, base, ours, head));
  const replay = inputOf(replayed);
  const packages = withLibraries(replay.packages, options.libraries ?? [], migration);
  const output = await transform.migrate({ ...replay, packages, lookAhead: keptOld });
  const reportedAgain = followUpsOf(output.findings, overlay(replayed, output.files));

  const lineNow = (followUp: FollowUp): number => placeNow(followUp)?.line ?? followUp.line;
  const shownAtHead = [...shownNow.filter((each) => has(expected, each) || !outlivesMigration(each)), ...failing];
  const atHead = matchFollowUps(expected, shownAtHead, lineNow);
  const inReplay = matchFollowUps(expected, reportedAgain, ({ line }) => line);

  const open = expected.flatMap((followUp): FollowUp[] => {
    const { fingerprint, rule } = followUp;
    const shown = atHead.get(fingerprint);
    if (shown) return [{ ...shown, fingerprint }];
    const place = placeNow(followUp);
    if (!place || outlivesMigration(followUp) || again.decided.get(rule)) return [];
    const moved = { ...followUp, file: place.file, line: place.line };
    const remains = place.intact || again.decided.has(rule) || inReplay.has(fingerprint);
    return remains ? followUpsOf([moved], head).map((each) => ({ ...each, fingerprint })) : [];
  });
  const matched = new Set(atHead.values());
  const added = shownAtHead.filter((each) => !matched.has(each));
  const fixed = report.followUps.filter((each) => !has(open, each));
  const left = [...open, ...added];
  const rules = rulesBehind(left, context.rules);
  // Where blockers let the migration change nothing, all that there is to judge is the person's.
  const migrations = report.migrations.map((each) =>
    each.changedFiles.length > 0 ? each : { ...each, changedFiles: again.changedFiles },
  );
  return {
    report: { migrations, followUps: [...left, ...fixed], verification: again.verification, rules },
    fixed: new Set(fixed.map(({ fingerprint }) => fingerprint)),
    open: left,
    notices: branch.notices,
  };
}

const has = (followUps: readonly FollowUp[], { fingerprint }: FollowUp): boolean =>
  followUps.some((each) => each.fingerprint === fingerprint);

/**
 * Finds each follow-up of `earlier` in `later`, by fingerprint. A new one of the same rule is taken for the nearest
 * that has gone: its line was edited or moved, and the fault stayed.
 */
function matchFollowUps(
  earlier: readonly FollowUp[],
  later: readonly FollowUp[],
  lineNow: (followUp: FollowUp) => number,
): Map<string, FollowUp> {
  const found = new Map(later.filter((each) => has(earlier, each)).map((each) => [each.fingerprint, each]));
  for (const unknown of later.filter((each) => !has(earlier, each))) {
    const distance = (gone: FollowUp): number =>
      gone.file === unknown.file ? Math.abs(lineNow(gone) - unknown.line) : Number.MAX_VALUE;
    const [nearest] = earlier
      .filter(
        ({ fingerprint, rule, file, message }) =>
          !found.has(fingerprint) && rule === unknown.rule && (file === unknown.file || message === unknown.message),
      )
      .sort((a, b) => distance(a) - distance(b));
    if (nearest) found.set(nearest.fingerprint, unknown);
  }
  return found;
}
