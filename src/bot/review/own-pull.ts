import type { Severity } from '../../../transforms/kit/migration.js';
import { type Annotation, type CheckOutput, completeCheckRun, pendingCheckRun } from '../../github/checks.js';
import { cloneAt } from '../../github/clone.js';
import { divergence } from '../../github/commits.js';
import type { Pull } from '../../github/pulls.js';
import { confirmHead, listOwnReviews, listPullFiles } from '../../github/reviews.js';
import { listedFingerprints } from '../../report/checklist.js';
import { evidenceOf } from '../../report/evidence.js';
import { urgencyOf } from '../../report/follow-ups.js';
import { message, withoutMarkers } from '../../report/markdown.js';
import { counted, shortened } from '../../report/plain-text.js';
import type { FollowUp } from '../../report/report.js';
import type { Verdict } from '../../report/verdict.js';
import { withScratch } from '../../sandbox/scratch.js';
import { editPull } from '../body/edit.js';
import { ownText } from '../body/split.js';
import { ciEvidenceOf } from '../ci/evidence.js';
import { withdrawAutoMerge } from '../pull-request/auto-merge.js';
import { blockersByRule, bodyOf } from '../pull-request/body.js';
import { withCheckout } from '../pull-request/checkout.js';
import type { EnsuredPull } from '../pull-request/ensure.js';
import { type Marker, readMarker, withMarker } from '../pull-request/marker.js';
import { noDraftNotice } from '../pull-request/publish.js';
import { baseOf } from '../pull-request/pull-base.js';
import { runMigration } from '../pull-request/run-migration.js';
import { optionsOf, type Task } from '../pull-request/task.js';
import { checkTextOf, type Judged, judgeBody } from '../pull-request/verdict.js';
import { withWorkflowBlockers } from '../pull-request/workflow-files.js';
import { compareWithBase } from './against-base.js';
import { diffsOf } from './diff.js';
import { isReviewed, reportedFingerprints } from './marker.js';
import { postReview } from './post.js';

const LEVELS: Record<Severity, Annotation['level']> = { blocker: 'failure', check: 'warning', info: 'notice' };
const MAX_ANNOTATIONS = 1000;

/** Puts the follow-ups of our own pull request on their lines, and keeps them true once someone else has pushed to it. */
export async function reviewOwnPull({ task, pull, run }: EnsuredPull): Promise<void> {
  const marker = pull && readMarker(pull.body);
  if (!pull || !marker) return;
  if (marker.frozen || marker.head !== pull.headSha) return followPushes(task, pull, marker);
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

async function followPushes(task: Task, seen: Pull, marker: Marker): Promise<void> {
  const { head, rechecked = head, evidence, frozen, against } = marker;
  const base = await baseOf(task, seen);
  const isRecheckDue = marker.base !== undefined && !(evidence && rechecked === seen.headSha);
  const isComparisonDue = ({ against }: Partial<Marker> = {}): boolean =>
    frozen === true && (against?.head !== seen.headSha || against.base !== base);
  if (!isRecheckDue && !isComparisonDue({ against })) return;

  let pull = { ...(await withdrawAutoMerge(task, seen)), headSha: seen.headSha };
  if (isRecheckDue) pull = await recheckAfterPush(task, pull, marker, base);
  if (!isComparisonDue(readMarker(pull.body))) return;
  const compared = await compareWithBase({ ...task, base }, pull);
  const ci = await ciEvidenceOf(task, pull.headSha, readMarker(pull.body)?.base);
  await editPull(task, await confirmHead(task.repository, pull), ({ own }) => {
    const body = withMarker(own, { ...(readMarker(own) ?? marker), against: compared });
    return { body: judgeBody(task, body, pull.headSha, ci, !compared)?.body };
  });
}

/** The body is written last: its marker says that this head is done. */
async function recheckAfterPush(task: Task, pull: Pull, stored: Marker, tip: string): Promise<Pull> {
  const { bot, repository, signal, config } = task;
  const head = pull.headSha;
  // What they have merged in from the default branch is not their work, and may need migrating too.
  const base = (await divergence(repository, task.base, head))?.forkPoint ?? stored.base ?? task.base;
  const { report, fixed, open, notices } = await withCheckout(task, base, (baseDir) =>
    withScratch('head', async (headDir) => {
      await cloneAt(repository, head, headDir, signal);
      const recheck = await bot.reviewer.recheck({ baseDir, headDir }, optionsOf(task), { signal });
      return withWorkflowBlockers(task, recheck, stored.withheld ?? [], { baseDir, headDir });
    }),
  );

  const ci = await ciEvidenceOf(task, head, base);
  const isLevel = base === tip;
  const judge = (previous: string, room?: number): Judged | undefined => {
    const marker = {
      ...(readMarker(previous) ?? stored),
      base,
      rechecked: head,
      blockers: blockersByRule(open),
      evidence: evidenceOf(report, { fixed }),
      against: isLevel ? { base, head, conflicts: [], unmigrated: [] } : stored.against,
    };
    const said = [...(previous.includes(noDraftNotice) ? [noDraftNotice] : []), ...notices.map(noticeOf)];
    const body = bodyOf(task, report, marker, { previous, room, fixed, notices: said, branch: pull.headBranch });
    return judgeBody(task, body, head, ci, stored.frozen && !isLevel);
  };

  if (config.reviewComments && report.followUps.length > 0) {
    await reviewFollowUps(task, pull, open, reportedFingerprints(await listOwnReviews(repository, pull)));
    const checkRun = await pendingCheckRun(repository, head);
    const verdict = judge(ownText(pull.body))?.verdict;
    if (checkRun && verdict) await completeCheckRun(repository, head, checkOf(verdict, open), checkRun);
  }
  const current = await confirmHead(repository, pull);
  const edited = await editPull(task, current, ({ own, room }) => ({ body: judge(own, room)?.body }));
  return { ...edited, headSha: head };
}

const noticeOf = (text: string): string => `> ${message(withoutMarkers(shortened(text, 1000)))}`;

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
