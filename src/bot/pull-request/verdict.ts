import { type CheckText, rewordCheckRun } from '../../github/checks.js';
import { findPull, type Pull, setDraft } from '../../github/pulls.js';
import { countTicked } from '../../report/checklist.js';
import type { CiEvidence, Evidence } from '../../report/evidence.js';
import { withOpening } from '../../report/opening.js';
import { type Verdict, verdictFrom } from '../../report/verdict.js';
import { checks } from '../../verify/checks/index.js';
import { editPull } from '../body/edit.js';
import { ownText } from '../body/split.js';
import { ciEvidenceOf } from '../ci/evidence.js';
import { requestConfiguredReviewers } from './assign.js';
import { followAutoMerge, withdrawAutoMerge } from './auto-merge.js';
import { withFooter } from './body.js';
import { type Marker, readMarker, withMarker } from './marker.js';
import { occasionOf } from './occasion.js';
import { baseOf } from './pull-base.js';
import type { Task } from './task.js';
import { warnIfRefused } from './warn-if-refused.js';

/** A pull request's verdict, and its body and marker once they say so. */
export interface Judged {
  readonly verdict: Verdict;
  readonly body: string;
  readonly marker: Marker;
}

/**
 * Judges our part of a body by its stored evidence, its ticks and their CI at `head`. Undefined for one that stores no
 * evidence. `isUnknown` says that the base has moved on from what that evidence is about.
 */
export function judgeBody(
  task: Task,
  body: string,
  head: string,
  ci: CiEvidence,
  isUnknown = false,
): Judged | undefined {
  const { config } = task;
  const stored = readMarker(body);
  if (!stored?.evidence) return undefined;
  const isCurrent = (stored.rechecked ?? stored.head) === head;
  const evidence = withoutTicked(isCurrent ? stored.evidence : withoutProofs(stored.evidence), body);
  const verdict = verdictFrom(evidence, checks, ci, { ...(stored.frozen && stored.against), isUnknown });
  const wantsDraft = config.draft === 'auto' ? verdict.state === 'needs-work' : config.draft;
  // On a branch that a person has taken over, the draft state is theirs too.
  const marker = { ...stored, verdict: verdict.state, draft: stored.frozen ? stored.draft : wantsDraft };
  return { verdict, marker, body: withFooter(task, withOpening(body, verdict, occasionOf(task, marker)), marker) };
}

function withoutTicked({ open, checks }: Evidence, body: string): Evidence {
  const left = (urgency: 'security' | 'check'): number => Math.max(0, open[urgency] - countTicked(body, urgency));
  return { checks, open: { ...open, security: left('security'), check: left('check') } };
}

/** What passed on an earlier commit proves nothing of a person's later one. */
function withoutProofs({ open, checks }: Evidence): Evidence {
  const results = Object.entries(checks).map(
    ([name, result]) => [name, result === 'passed' ? 'not-run' : result] as const,
  );
  return { open, checks: Object.fromEntries(results) };
}

/** A person's own choice of draft state stands until what we want changes. Returns whether it is a draft. */
export async function followDraftState(task: Task, pull: Pull, draft: boolean | undefined): Promise<boolean> {
  if (draft === undefined || draft === readMarker(pull.body)?.draft || draft === pull.draft) return pull.draft;
  // They were asked when it opened, and may have passed over a draft. GitHub itself now asks the code owners.
  if (!draft) await requestConfiguredReviewers(task, pull);
  await warnIfRefused(task, 'change the draft state', setDraft(task.repository, pull, draft));
  return draft;
}

export function checkTextOf({ headline, summary }: Verdict): CheckText {
  const about = 'The annotations are what the migration leaves to a person at this commit, the first 1,000 at most.';
  return { title: headline, summary: `${summary}\n\n${about} This check is advice and never fails.` };
}

/**
 * Brings the verdict of our open pull request in line with its ticks, their CI and its base: in the draft state,
 * auto-merge, the check run and the body. It runs no migration, and writes only what differs. `isBehind` says that it
 * should have been regenerated and could not be. Returns the pull request as it then is.
 */
export async function updateVerdict(task: Task, seen: Pull, isBehind: boolean): Promise<Pull | undefined> {
  const { repository } = task;
  const pull = await findPull(repository, seen.headBranch);
  const stored = pull && readMarker(pull.body);
  if (pull?.state !== 'open' || !stored) return undefined;
  // Just after a refresh, GitHub may still give the pull request its earlier head.
  const head = stored.frozen ? pull.headSha : seen.headSha;
  const ci = await ciEvidenceOf(task, head, stored.base);
  const isUnknown = stored.frozen
    ? stored.against?.head !== head || stored.against.base !== (await baseOf(task, pull))
    : isBehind;
  const judged = judgeBody(task, ownText(pull.body), head, ci, isUnknown);
  if (!judged) return pull;

  // The body is written last: its marker says that the draft state is done.
  const isProven = judged.verdict.state === 'ready' && ci.isGreen === true;
  const held = isProven ? pull : await withdrawAutoMerge(task, pull);
  const draft = await followDraftState(task, held, judged.marker.draft);
  const { pull: current, marked } = await followAutoMerge(task, held, head, isProven && !draft);
  if (task.config.reviewComments) await rewordCheckRun(repository, head, checkTextOf(judged.verdict));
  return editPull(task, current, ({ own }) => {
    const marker = readMarker(own);
    return { body: marker && judgeBody(task, withMarker(own, { ...marker, ...marked }), head, ci, isUnknown)?.body };
  });
}
