import type { Severity } from '../../../transforms/kit/migration.js';
import { type Annotation, type Check, completeCheckRun, findCheckRun } from '../../github/checks.js';
import { cloneAt } from '../../github/clone.js';
import { type Pull, updatePull } from '../../github/pulls.js';
import { confirmHead, listOwnReviews, listPullFiles } from '../../github/reviews.js';
import { listedFingerprints } from '../../report/checklist.js';
import { urgencyOf } from '../../report/follow-ups.js';
import { counted, shortened } from '../../report/plain-text.js';
import { withProgress } from '../../report/pull-request.js';
import type { FollowUp } from '../../report/report.js';
import { verdictOf } from '../../report/verdict.js';
import { withScratch } from '../../sandbox/scratch.js';
import { withCheckout } from '../checkout.js';
import { blockersByRule, lineUrl } from '../life/body.js';
import { optionsOf, type Task } from '../life/task.js';
import { workOut } from '../life/work-out.js';
import { type Marker, readMarker, withMarker } from '../marker.js';
import type { Tended } from '../tend.js';
import { diffsOf } from './diff.js';
import { isReviewed, saidIn } from './marker.js';
import { postReview } from './post.js';

const LEVELS: Record<Severity, Annotation['level']> = { blocker: 'failure', check: 'warning', info: 'notice' };
const MAX_ANNOTATIONS = 1000;

/** Puts the follow-ups of our own pull request on their lines, and keeps them true once a person has pushed. */
export async function reviewOwn({ task, pull, worked }: Tended): Promise<void> {
  const marker = pull && readMarker(pull.body);
  if (!pull || !marker) return;
  const listed = listedFingerprints(pull.body);
  if (listed.all.length === 0) return;
  if (marker.frozen) return marker.head === pull.headSha ? undefined : recheck(task, pull, marker);
  if (!task.config.reviewComments) return;

  // Just after a refresh, GitHub may still give the pull request its earlier head.
  const current = { ...pull, headSha: marker.head ?? pull.headSha };
  const { repository } = task;
  const reviews = await listOwnReviews(repository, current);
  const said = saidIn(reviews);
  const run = await findCheckRun(repository, current.headSha);
  const reviewDue = !isReviewed(reviews, current.headSha) && listed.pressing.some((each) => !said.has(each));
  // A workflow's token may be unable to make one, and must not migrate again on every run to find that out.
  const checkDue =
    run !== 'forbidden' && !run?.completed && (repository.access.installation !== undefined || worked !== undefined);
  if (!reviewDue && !checkDue) return;

  const { followUps } = (worked ?? (await workOut(task))).report;
  if (reviewDue) await reviewFollowUps(task, current, followUps, said);
  if (checkDue) await completeCheckRun(repository, current.headSha, checkOf(followUps), run);
}

/** The body is written last: its marker says that this head is done. */
async function recheck(task: Task, pull: Pull, { base, rechecked }: Marker): Promise<void> {
  const { bot, repository, signal, config } = task;
  if (!base || rechecked === pull.headSha) return;
  const { report, fixed, open } = await withCheckout(task, base, (baseDir) =>
    withScratch('head', async (headDir) => {
      await cloneAt(repository, pull.headSha, headDir, signal);
      return bot.reviewer.recheck({ baseDir, headDir }, optionsOf(task), { signal });
    }),
  );

  if (config.reviewComments) {
    await reviewFollowUps(task, pull, open, saidIn(await listOwnReviews(repository, pull)));
    const run = await findCheckRun(repository, pull.headSha);
    if (run !== 'forbidden' && !run?.completed) await completeCheckRun(repository, pull.headSha, checkOf(open), run);
  }

  const { body } = await confirmHead(repository, pull);
  const verdict = verdictOf(report, fixed).state;
  const marker = {
    ...(readMarker(body) ?? { kind: 'pull' as const }),
    rechecked: pull.headSha,
    verdict,
    blockers: blockersByRule(open),
  };
  await updatePull(repository, pull.number, { body: withMarker(withProgress(body, report, fixed), marker) });
}

async function reviewFollowUps(
  { repository }: Task,
  pull: Pull,
  followUps: readonly FollowUp[],
  said: ReadonlySet<string>,
): Promise<void> {
  const fresh = followUps.filter((each) => urgencyOf(each) !== 'info' && !said.has(each.fingerprint));
  if (fresh.length === 0) return;
  await postReview(repository, pull, {
    findings: fresh,
    diffOf: diffsOf(await listPullFiles(repository, pull)),
    link: (file, line) => lineUrl(repository, pull.headSha, file, line),
    opening: [`${counted(fresh.length, 'follow-up needs', 'follow-ups need')} a person.`],
    closing: ['<sub>Push fixes to this branch, and sdkshift marks them as done in the description.</sub>'],
  });
}

function checkOf(followUps: readonly FollowUp[]): Check {
  const blockers = followUps.filter(({ severity }) => severity === 'blocker').length;
  const cut =
    followUps.length > MAX_ANNOTATIONS ? ` The first ${counted(MAX_ANNOTATIONS, 'is', 'are')} annotated.` : '';
  return {
    title:
      followUps.length === 0
        ? 'No follow-up is left'
        : `${counted(followUps.length, 'follow-up')}, ${counted(blockers, 'blocker')}`,
    summary: `What the migration leaves to a person, at this commit. This check is advice and never fails.${cut}`,
    annotations: followUps.slice(0, MAX_ANNOTATIONS).map(({ file, line, severity, rule, message }) => ({
      path: file,
      line,
      level: LEVELS[severity],
      title: rule,
      message: shortened(message, 4000),
    })),
  };
}
