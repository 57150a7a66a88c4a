import type { Severity } from '../../../transforms/kit/migration.js';
import { type Annotation, type CheckOutput, completeCheckRun, pendingCheckRun } from '../../github/checks.js';
import { cloneAt } from '../../github/clone.js';
import { isAncestor, recentCommits } from '../../github/commits.js';
import type { Pull } from '../../github/pulls.js';
import { confirmHead, listOwnReviews, listPullFiles } from '../../github/reviews.js';
import { listedFingerprints } from '../../report/checklist.js';
import { evidenceOf } from '../../report/evidence.js';
import { urgencyOf } from '../../report/follow-ups.js';
import { counted, shortened } from '../../report/plain-text.js';
import { withProgress } from '../../report/pull-request.js';
import type { FollowUp } from '../../report/report.js';
import type { Verdict } from '../../report/verdict.js';
import { withScratch } from '../../sandbox/scratch.js';
import { checks } from '../../verify/checks/index.js';
import { editPull } from '../body/edit.js';
import { ownText } from '../body/split.js';
import { ciEvidenceOf } from '../ci/evidence.js';
import { blockersByRule, withNewFollowUps } from '../pull-request/body.js';
import { withCheckout } from '../pull-request/checkout.js';
import type { EnsuredPull } from '../pull-request/ensure.js';
import { type Marker, readMarker, withMarker } from '../pull-request/marker.js';
import { isOurCommit } from '../pull-request/proof.js';
import { runMigration } from '../pull-request/run-migration.js';
import { optionsOf, type Task } from '../pull-request/task.js';
import { checkTextOf, type Judged, judgeBody } from '../pull-request/verdict.js';
import { withWorkflowBlockers } from '../pull-request/workflow-files.js';
import { diffsOf } from './diff.js';
import { isReviewed, reportedFingerprints } from './marker.js';
import { postReview } from './post.js';

const LEVELS: Record<Severity, Annotation['level']> = { blocker: 'failure', check: 'warning', info: 'notice' };
const MAX_ANNOTATIONS = 1000;
const MAX_COMMITS = 100;

/** Puts the follow-ups of our own pull request on their lines, and keeps them true once someone else has pushed. */
export async function reviewOwnPull({ task, pull, run }: EnsuredPull): Promise<void> {
  const marker = pull && readMarker(pull.body);
  if (!pull || !marker) return;
  if (marker.frozen || marker.head !== pull.headSha) return recheckAfterPush(task, pull, marker);
  const listed = listedFingerprints(pull.body);
  if (listed.all.length === 0 || !task.config.reviewComments) return;

  const { repository } = task;
  const reviews = await listOwnReviews(repository, pull);
  const reported = reportedFingerprints(reviews);
  const checkRun = await pendingCheckRun(repository, pull.headSha);
  const reviewDue = !isReviewed(reviews, pull.headSha) && listed.pressing.some((each) => !reported.has(each));
  // A workflow's token may be unable to make one, and must not migrate again on every run to find that out.
  const checkDue = checkRun && (repository.access.installation !== undefined || run !== undefined);
  if (!reviewDue && !checkDue) return;

  const { followUps } = (run ?? (await runMigration(task))).report;
  if (reviewDue) await reviewFollowUps(task, pull, followUps, reported);
  if (!checkDue) return;
  const judged = judgeBody(task, ownText(pull.body), pull.headSha, await ciEvidenceOf(task, pull.headSha, marker.base));
  if (judged) await completeCheckRun(repository, pull.headSha, checkOf(judged.verdict, followUps), checkRun);
}

/** The body is written last: its marker says that this head is done. */
async function recheckAfterPush(task: Task, pull: Pull, stored: Marker): Promise<void> {
  const { head, rechecked, evidence, withheld = [] } = stored;
  const { bot, repository, signal, config } = task;
  if (!stored.base || (evidence && (rechecked ?? head) === pull.headSha)) return;
  // They may have built on a commit of ours that the body did not describe yet.
  const commits = await recentCommits(repository, pull.headSha, MAX_COMMITS);
  const ours = commits.find(
    (commit) => isOurCommit(commit) && commit.message.includes(` ${task.migration.id} migration`),
  );
  const isUndescribed = ours && ours.sha !== head && !(await isAncestor(repository, ours.sha, task.base));
  const base = (isUndescribed && ours.parents[0]) || stored.base;
  const { report, fixed, open } = await withCheckout(task, base, (baseDir) =>
    withScratch('head', async (headDir) => {
      await cloneAt(repository, pull.headSha, headDir, signal);
      const recheck = await bot.reviewer.recheck({ baseDir, headDir }, optionsOf(task), { signal });
      return withWorkflowBlockers(task, recheck, withheld, { baseDir, headDir });
    }),
  );

  const ci = await ciEvidenceOf(task, pull.headSha, base);
  const stillOpen = new Set(open.map(({ fingerprint }) => fingerprint));
  const judge = (body: string): Judged | undefined => {
    const marker = {
      ...(readMarker(body) ?? stored),
      base,
      rechecked: pull.headSha,
      blockers: blockersByRule(open),
      evidence: evidenceOf(report, { fixed }),
    };
    // Also those that an earlier push brought, which the migration's report does not hold.
    const gone = listedFingerprints(body).all.filter((fingerprint) => !stillOpen.has(fingerprint));
    const listing = withNewFollowUps(task, body, open, pull.headSha);
    const updated = withProgress(listing, report, checks, new Set([...fixed, ...gone]));
    return judgeBody(task, withMarker(updated, marker), pull.headSha, ci);
  };

  if (config.reviewComments && report.followUps.length > 0) {
    await reviewFollowUps(task, pull, open, reportedFingerprints(await listOwnReviews(repository, pull)));
    const checkRun = await pendingCheckRun(repository, pull.headSha);
    const verdict = judge(ownText(pull.body))?.verdict;
    if (checkRun && verdict) await completeCheckRun(repository, pull.headSha, checkOf(verdict, open), checkRun);
  }
  await editPull(task, await confirmHead(repository, pull), ({ own }) => ({ body: judge(own)?.body }));
}

async function reviewFollowUps(
  { repository }: Task,
  pull: Pull,
  followUps: readonly FollowUp[],
  reported: ReadonlySet<string>,
): Promise<void> {
  const fresh = followUps.filter((each) => urgencyOf(each) !== 'info' && !reported.has(each.fingerprint));
  if (fresh.length === 0) return;
  await postReview(repository, pull, {
    findings: fresh,
    diffOf: diffsOf(await listPullFiles(repository, pull)),
    opening: [`${counted(fresh.length, 'follow-up needs', 'follow-ups need')} a person.`],
    closing: ['<sub>Push fixes to this branch, and sdkshift marks them as done in the description.</sub>'],
  });
}

function checkOf(verdict: Verdict, followUps: readonly FollowUp[]): CheckOutput {
  return {
    ...checkTextOf(verdict),
    annotations: followUps.slice(0, MAX_ANNOTATIONS).map(({ file, line, severity, rule, message }) => ({
      path: file,
      line,
      level: LEVELS[severity],
      title: rule,
      message: shortened(message, 4000),
    })),
  };
}
