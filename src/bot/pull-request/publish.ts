import { isSameBody } from '../../github/issues.js';
import { createPull, findPull, type Pull, updatePull } from '../../github/pulls.js';
import { UserError } from '../../user-error.js';
import { ciEvidenceOf } from '../ci/evidence.js';
import { bodyOf, markerOf } from './body.js';
import { updateBranch } from './branch.js';
import { readMarker } from './marker.js';
import type { MigrationRun } from './run-migration.js';
import type { MigrationState } from './state.js';
import { branchOf, type Task } from './task.js';
import { titleOf, withoutObsoleteMark } from './title.js';
import { followDraftState, judgeBody } from './verdict.js';

const noDraftNotice = 'This would be a draft, but drafts are not available in this repository.';

interface Content {
  readonly title: string;
  readonly draft: boolean;
  /** The body, with the ticks and additions of the one before it. */
  describe(previous: string, notices: readonly string[], unassigned?: boolean): string;
}

/** Brings the branch and then the pull request in line with `run`. It is safe to stop after any write. */
export async function publishPull(task: Task, seen: MigrationState, run: MigrationRun): Promise<Pull> {
  const title = await titleOf(task);
  const head = await updateBranch(task, seen, run.files, title);
  // The commit may be one that their CI has already seen.
  const ci = await ciEvidenceOf(task, head);
  const describe: Content['describe'] = (previous, notices, unassigned) => {
    const body = bodyOf(task, run.report, { ...markerOf(task, 'pull', run), head, unassigned }, { previous, notices });
    return judgeBody(task, body, head, ci)?.body ?? body;
  };
  const content = { title, draft: readMarker(describe('', []))?.draft ?? false, describe };
  return seen.pull?.state === 'open' ? refreshPull(task, seen.pull, content) : openPull(task, seen.pull, content);
}

async function openPull(task: Task, earlier: Pull | undefined, content: Content): Promise<Pull> {
  const { repository, migration, config } = task;
  const unassigned = config.labels.length + config.reviewers.length > 0 || undefined;
  const create = (draft: boolean, notices: string[]): Promise<Pull | undefined> => {
    const body = content.describe(earlier?.state === 'closed' ? earlier.body : '', notices, unassigned);
    return createPull(repository, { head: branchOf(migration), title: content.title, body, draft });
  };
  try {
    const pull = (await create(content.draft, [])) ?? (await create(false, [noDraftNotice]));
    if (!pull) throw new UserError('GitHub would not open the pull request.');
    return pull;
  } catch (error) {
    // A create may succeed and still be answered with an error, and another run may have been quicker.
    const found = await findPull(repository, branchOf(migration));
    if (found?.state === 'open') return found;
    throw error;
  }
}

async function refreshPull(
  task: Task,
  seen: NonNullable<MigrationState['pull']>,
  { describe, draft }: Content,
): Promise<Pull> {
  const { repository, migration } = task;
  await followDraftState(task, seen, draft);
  // Writes are spaced out, and a person may have ticked a box since we looked.
  const pull = (await findPull(repository, branchOf(migration))) ?? seen;
  const notices = draft && pull.body.includes(noDraftNotice) ? [noDraftNotice] : [];
  const body = describe(pull.body, notices, seen.marker?.unassigned);
  if (isSameBody(body, pull.body) && !seen.retargeted) return pull;
  const base = seen.retargeted ? repository.defaultBranch : undefined;
  return updatePull(repository, pull.number, { title: withoutObsoleteMark(pull.title), body, base });
}
