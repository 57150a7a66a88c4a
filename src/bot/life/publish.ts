import { createCommit, createTree, moveBranch } from '../../github/commits.js';
import { createPull, findPull, type Pull, setDraft, updatePull } from '../../github/pulls.js';
import { counted } from '../../report/plain-text.js';
import { UserError } from '../../user-error.js';
import { isSameBody, type Marker } from '../marker.js';
import { bodyOf, markerOf } from './body.js';
import type { Observation } from './observe.js';
import { proofTrailer } from './proof.js';
import { branchOf, type Task } from './task.js';
import { titleOf, unmarked } from './title.js';
import { optionally } from './upkeep.js';
import type { WorkedOut } from './work-out.js';

const noDraftNotice = 'This would be a draft, but drafts are not available in this repository.';

/** Brings the branch and then the pull request in line with `worked`. It is safe to stop after any write. */
export async function publish(task: Task, seen: Observation, worked: WorkedOut): Promise<Pull> {
  const title = await titleOf(task);
  const head = await pushBranch(task, seen, worked, title);
  const described = { ...markerOf(task, 'pull', worked), head };
  const draft = task.config.draft === 'auto' ? described.verdict === 'needs-work' : task.config.draft;
  const marker = { ...described, draft };
  return seen.pull?.state === 'open'
    ? refreshPull(task, seen.pull, worked, marker)
    : openPull(task, seen.pull, worked, marker, title);
}

async function pushBranch(task: Task, { branch }: Observation, worked: WorkedOut, title: string): Promise<string> {
  const { repository, base, migration } = task;
  const tree = await createTree(repository, base, worked.files);
  if (branch?.ours && branch.commit.tree === tree && branch.commit.parents[0] === base) return branch.head;

  const summary = `Written by the ${migration.id} migration of sdkshift, in ${counted(worked.files.length, 'file')}.`;
  const commit = await createCommit(repository, base, tree, [title, summary, proofTrailer(tree, base)].join('\n\n'));
  await moveBranch(repository, branchOf(migration), { from: branch?.head, to: commit });
  return commit;
}

async function openPull(
  task: Task,
  earlier: Pull | undefined,
  { report }: WorkedOut,
  described: Marker,
  title: string,
): Promise<Pull> {
  const { repository, migration, config } = task;
  const marker = { ...described, unassigned: config.labels.length + config.reviewers.length > 0 || undefined };
  const create = (draft: boolean, notices: string[]): Promise<Pull | undefined> => {
    const body = bodyOf(task, report, marker, { previous: earlier?.state === 'closed' ? earlier.body : '', notices });
    return createPull(repository, { head: branchOf(migration), title, body, draft });
  };
  try {
    const pull = (await create(marker.draft ?? false, [])) ?? (await create(false, [noDraftNotice]));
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
  seen: NonNullable<Observation['pull']>,
  { report }: WorkedOut,
  described: Marker,
): Promise<Pull> {
  const { repository, migration } = task;
  const marker = { ...described, unassigned: seen.marker?.unassigned };
  const draft = marker.draft ?? false;
  if (draft !== seen.marker?.draft && draft !== seen.draft) {
    await optionally(task, 'change the draft state', setDraft(repository, seen, draft));
  }
  // Writes are spaced out, and a person may have ticked a box since we looked.
  const pull = (await findPull(repository, branchOf(migration))) ?? seen;
  const notices = draft && pull.body.includes(noDraftNotice) ? [noDraftNotice] : [];
  const body = bodyOf(task, report, marker, { previous: pull.body, notices });
  if (isSameBody(body, pull.body) && !seen.retargeted) return pull;
  const base = seen.retargeted ? repository.defaultBranch : undefined;
  return updatePull(repository, pull.number, { title: unmarked(pull.title), body, base });
}
