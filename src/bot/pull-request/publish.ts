import { createPull, findPull, type Pull } from '../../github/pulls.js';
import { UserError } from '../../user-error.js';
import { editPull } from '../body/edit.js';
import { joinBody, roomBeside } from '../body/join.js';
import { splitBody } from '../body/split.js';
import { ciEvidenceOf } from '../ci/evidence.js';
import { hasAssignments } from './assign.js';
import { bodyOf, markerOf } from './body.js';
import { updateBranch } from './branch.js';
import { updatePullDetails } from './details.js';
import { readMarker } from './marker.js';
import type { MigrationRun } from './run-migration.js';
import type { MigrationState } from './state.js';
import type { Task } from './task.js';
import { titleOf, withoutObsoleteMark } from './title.js';
import { followDraftState, judgeBody } from './verdict.js';

export const noDraftNotice = 'This would be a draft, but drafts are not available in this repository.';

interface Content {
  readonly title: string;
  readonly draft: boolean;
  /** Our part of the body, with the ticks of the one before it. */
  describe(options: Omit<Parameters<typeof bodyOf>[3], 'branch'>, unassigned?: boolean): string;
}

/** Brings the branch and then the pull request in line with `run`. It is safe to stop after any write. */
export async function publishPull(task: Task, seen: MigrationState, run: MigrationRun): Promise<Pull> {
  const title = await titleOf(task);
  const { commit, head } = await updateBranch(task, seen, run.files, title);
  // The commit may be one that their CI has already seen.
  const ci = await ciEvidenceOf(task, head);
  const describe: Content['describe'] = (options, unassigned) => {
    const automerge = seen.pull?.state === 'open' ? readMarker(options.previous ?? '')?.automerge : undefined;
    const marker = { ...markerOf(task, 'pull', run), head: commit, unassigned, automerge };
    const body = bodyOf(task, run.report, marker, { ...options, branch: seen.branchName });
    return judgeBody(task, body, head, ci)?.body ?? body;
  };
  const content = { title, draft: readMarker(describe({}))?.draft ?? false, describe };
  const pull = await (seen.pull?.state === 'open'
    ? refreshPull(task, seen.pull, content)
    : openPull(task, seen, content));
  // Just after a push, GitHub may still give the pull request its earlier head.
  return { ...(await updatePullDetails(task, pull, false)), headSha: head };
}

async function openPull(task: Task, { pull: earlier, branchName }: MigrationState, content: Content): Promise<Pull> {
  const { repository, config } = task;
  const unassigned = hasAssignments(task) || config.reviewers.length > 0 || undefined;
  const previous = splitBody(earlier?.state === 'closed' ? earlier.body : '');
  // Notes come along unless they would crowd out the description. They also stay where they were typed.
  const sources = roomBeside([previous]) > roomBeside([]) / 2 ? [previous] : [];
  const create = (draft: boolean, notices: string[]): Promise<Pull | undefined> => {
    const own = content.describe({ previous: previous.own, notices, room: roomBeside(sources) }, unassigned);
    return createPull(repository, {
      head: branchName,
      title: content.title,
      body: joinBody(own, sources) ?? own,
      draft,
    });
  };
  try {
    const pull = (await create(content.draft, [])) ?? (await create(false, [noDraftNotice]));
    if (!pull) throw new UserError('GitHub would not open the pull request.');
    return pull;
  } catch (error) {
    // A create may succeed and still be answered with an error, and another run may have been quicker.
    const found = await findPull(repository, branchName);
    if (found?.state === 'open') return found;
    throw error;
  }
}

async function refreshPull(
  task: Task,
  seen: NonNullable<MigrationState['pull']>,
  { describe, draft }: Content,
): Promise<Pull> {
  await followDraftState(task, seen, draft);
  return editPull(task, seen, ({ item, own, room }) => {
    const notices = draft && own.includes(noDraftNotice) ? [noDraftNotice] : [];
    return {
      title: withoutObsoleteMark(item.title),
      body: describe({ previous: own, notices, room }, seen.marker?.unassigned),
      base: seen.retargeted ? task.repository.defaultBranch : undefined,
    };
  });
}
