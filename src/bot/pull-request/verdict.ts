import { type CheckText, rewordCheckRun } from '../../github/checks.js';
import { findPull, type Pull, setDraft } from '../../github/pulls.js';
import { countTicked } from '../../report/checklist.js';
import type { CiEvidence, Evidence } from '../../report/evidence.js';
import { withVerdict } from '../../report/pull-request.js';
import { type Verdict, verdictFrom } from '../../report/verdict.js';
import { checks } from '../../verify/checks/index.js';
import { editPull } from '../body/edit.js';
import { ownText } from '../body/split.js';
import { ciEvidenceOf } from '../ci/evidence.js';
import { requestConfiguredReviewers } from './assign.js';
import { type Marker, readMarker, withMarker } from './marker.js';
import type { Task } from './task.js';
import { warnIfRefused } from './warn-if-refused.js';

/** A pull request's verdict, and its body and marker once they say so. */
export interface Judged {
  readonly verdict: Verdict;
  readonly body: string;
  readonly marker: Marker;
}

/** Judges our part of a body by its stored evidence, its ticks and their CI at `head`. Undefined for one that stores no evidence. */
export function judgeBody({ config }: Task, body: string, head: string, ci: CiEvidence): Judged | undefined {
  const stored = readMarker(body);
  if (!stored?.evidence) return undefined;
  const isCurrent = (stored.rechecked ?? stored.head) === head;
  const evidence = withoutTicked(isCurrent ? stored.evidence : withoutProofs(stored.evidence), body);
  const verdict = verdictFrom(evidence, checks, ci);
  const wantsDraft = config.draft === 'auto' ? verdict.state === 'needs-work' : config.draft;
  // On a branch that a person has taken over, the draft state is theirs too.
  const marker = { ...stored, verdict: verdict.state, draft: stored.frozen ? stored.draft : wantsDraft };
  return { verdict, marker, body: withMarker(withVerdict(body, verdict), marker) };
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

/** A person's own choice of draft state stands until what we want changes. */
export async function followDraftState(task: Task, pull: Pull, draft: boolean | undefined): Promise<void> {
  if (draft === undefined || draft === readMarker(pull.body)?.draft || draft === pull.draft) return;
  // They were asked when it opened, and may have passed over a draft. GitHub itself now asks the code owners.
  if (!draft) await requestConfiguredReviewers(task, pull);
  await warnIfRefused(task, 'change the draft state', setDraft(task.repository, pull, draft));
}

export function checkTextOf({ headline, summary }: Verdict): CheckText {
  const about = 'The annotations are what the migration leaves to a person at this commit, the first 1,000 at most.';
  return { title: headline, summary: `${summary}\n\n${about} This check is advice and never fails.` };
}

/**
 * Brings the verdict of our open pull request in line with its ticks and their CI: in the draft state, the check run and
 * the body. It runs no migration, and writes only what differs. Returns the pull request as it then is.
 */
export async function updateVerdict(task: Task, seen: Pull): Promise<Pull | undefined> {
  const { repository } = task;
  const pull = await findPull(repository, seen.headBranch);
  const stored = pull && readMarker(pull.body);
  if (pull?.state !== 'open' || !stored) return undefined;
  // Just after a refresh, GitHub may still give the pull request its earlier head.
  const head = stored.frozen ? pull.headSha : seen.headSha;
  const ci = await ciEvidenceOf(task, head, stored.base);
  const judged = judgeBody(task, ownText(pull.body), head, ci);
  if (!judged) return pull;

  // The body is written last: its marker says that the draft state is done.
  await followDraftState(task, pull, judged.marker.draft);
  if (task.config.reviewComments) await rewordCheckRun(repository, head, checkTextOf(judged.verdict));
  return editPull(task, pull, ({ own }) => ({ body: judgeBody(task, own, head, ci)?.body }));
}
