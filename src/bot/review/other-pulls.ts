import type { Migration } from '../../../transforms/kit/migration.js';
import { migrateOptions } from '../../config/config.js';
import { pathMatcher } from '../../config/path-matcher.js';
import { readBlob } from '../../github/files.js';
import type { Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { confirmHead, listOwnReviews, listPullFiles, maxPullFiles, type PullFile } from '../../github/reviews.js';
import { isManifest } from '../../migrate/detect.js';
import { hasNewSdk } from '../../migrate/review/moved-packages.js';
import { selectMigrations } from '../../migrate/select.js';
import { isSource } from '../../migrate/tree/unread.js';
import { code } from '../../report/markdown.js';
import { counted } from '../../report/plain-text.js';
import type { ReviewFinding } from '../../report/review.js';
import { withCheckout } from '../pull-request/checkout.js';
import type { DetectedSdks } from '../pull-request/detect.js';
import type { EnsuredPull } from '../pull-request/ensure.js';
import type { RepositoryContext } from '../pull-request/task.js';
import { bumpIn, explainBump, packagesIn } from './bump.js';
import { diffsOf, type FileDiff, textBefore } from './diff.js';
import { isReviewed, reportedFingerprints } from './marker.js';
import { oldDependenciesAdded } from './old-dependency.js';
import { postReview } from './post.js';

/** Each costs a call. */
const MAX_MANIFESTS = 100;
const NO_DIFF_NOTICE =
  'This review is partial: GitHub shows no diff for some of these files, so a finding there may be older than this pull request.';
const TOO_MANY_FILES_NOTICE = `This review is partial: GitHub lists only the first ${counted(maxPullFiles, 'file')}. \`sdkshift check\` reads them all.`;

/** Reviews the lines that someone else's pull request adds. The config is the default branch's, and nothing is run. */
export async function reviewOtherPull(
  context: RepositoryContext,
  ensured: readonly EnsuredPull[],
  pull: Pull,
): Promise<void> {
  const { bot, repository, signal, config, detected } = context;
  const options = migrateOptions(config);
  const migrations = selectMigrations(options.only);
  const ignored = pathMatcher(config.ignorePaths);
  const listed = await listPullFiles(repository, pull);
  const files = listed.filter(({ path, status }) => status !== 'removed' && !ignored(path));
  const { before, after } = await manifestsBeforeAndAfter(repository, files, detected);

  const cameBack = migrations.flatMap((each) => oldDependenciesAdded(each, before, after, options.ignoreRules));
  const hasCode = files.some(({ path }) => isSource(path));
  if (!hasCode) {
    for (const migration of migrations) {
      const bump = bumpIn(migration, before, after);
      const own = ensured.find(({ task }) => task.migration === migration)?.outcome;
      if (bump) await explainBump(context, { pull, migration, bump, own });
    }
  }
  const hasMovedCode =
    hasCode &&
    (pull.baseBranch !== repository.defaultBranch || migrations.some((each) => mayHaveMoved(each, after, detected)));
  if (!hasMovedCode && cameBack.length === 0) return;
  const reviews = await listOwnReviews(repository, pull);
  if (isReviewed(reviews, pull.headSha)) return;

  const inCode = hasMovedCode
    ? (await withCheckout(context, pull.headSha, (dir) => bot.reviewer.review(dir, options, { signal }))).findings
    : [];
  const isNews = ({ rule, file }: ReviewFinding): boolean =>
    !cameBack.some((each) => each.rule === rule && each.file === file);
  const findings = [...cameBack, ...inCode.filter(isNews)];
  // The listing of files is of whatever head GitHub had then, so even silence holds only if it has not moved.
  await confirmHead(repository, pull);
  const reported = reportedFingerprints(reviews);
  const diffOf = diffsOf(listed);
  const fresh = findings.flatMap((finding) =>
    reported.has(finding.fingerprint) || finding.severity === 'info' ? [] : onAddedLine(finding, diffOf(finding.file)),
  );
  const [first] = fresh;
  if (!first) return;

  const unsure = fresh.some(({ file, line }) => diffOf(file).adds(line) === undefined);
  await postReview(repository, pull, {
    findings: fresh,
    diffOf,
    opening: [`sdkshift has ${counted(fresh.length, 'finding')} on the code that this pull request adds.`],
    closing: [
      ...(unsure ? [NO_DIFF_NOTICE] : []),
      ...(listed.length >= maxPullFiles ? [TOO_MANY_FILES_NOTICE] : []),
      isSource(first.file)
        ? `<sub>To silence a finding, put ${code(`// sdkshift-ignore ${first.rule}`)} on its line or above it.</sub>`
        : `<sub>To silence this, list ${code(first.rule)} under ${code('ignoreRules')} in the config.</sub>`,
    ],
  });
}

function onAddedLine(finding: ReviewFinding, diff: FileDiff): ReviewFinding[] {
  const line = (finding.lines ?? [finding.line]).find((each) => diff.adds(each) !== false);
  return line === undefined ? [] : [{ ...finding, line }];
}

/** The manifests that matter, without and with the pull request. It takes no clone. */
async function manifestsBeforeAndAfter(
  repository: Repository,
  files: readonly PullFile[],
  { sdkManifests }: DetectedSdks,
): Promise<Record<'before' | 'after', Map<string, string>>> {
  const [before, after] = [new Map(sdkManifests), new Map(sdkManifests)];
  for (const file of files.filter(({ path }) => isManifest(path)).slice(0, MAX_MANIFESTS)) {
    if (!file.sha) continue;
    const text = await readBlob(repository, file.sha);
    const earlier = textBefore(file, text);
    after.set(file.path, text);
    if (earlier !== undefined) before.set(file.path, earlier);
  }
  return { before, after };
}

/** A manifest may leave the version to its lockfile. Detection has read that, for the default branch. */
function mayHaveMoved(
  migration: Migration,
  manifests: ReadonlyMap<string, string>,
  { outdated }: DetectedSdks,
): boolean {
  return packagesIn(manifests, migration).some(
    (member) =>
      hasNewSdk(migration, member) ||
      (member.dependencies.some(({ name, version }) => name === migration.detects.name && version === undefined) &&
        !outdated.some((found) => found.migration === migration.id && found.manifest === member.manifest)),
  );
}
