import { disableAutoMerge, enableAutoMerge } from '../../github/auto-merge.js';
import { hasStatus } from '../../github/errors.js';
import type { Pull } from '../../github/pulls.js';
import { editPull } from '../body/edit.js';
import { type Marker, readMarker, withMarker } from './marker.js';
import type { Task } from './task.js';

type Marked = Pick<Marker, 'automerge' | 'automergeRefusal'>;

/** Switches auto-merge on or off, and gives what the marker is to say of it. A person's own choice stands. */
export async function followAutoMerge(
  task: Task,
  pull: Pull,
  head: string,
  mayMerge: boolean,
): Promise<{ readonly pull: Pull; readonly marked: Marked }> {
  if (!mayMerge || !task.config.automerge) {
    return { pull: await withdrawAutoMerge(task, pull), marked: { automergeRefusal: undefined } };
  }
  const { automerge, automergeRefusal } = readMarker(pull.body) ?? {};
  if (pull.autoMergeBy !== undefined) return { pull, marked: { automerge: (await isOurs(task, pull)) || undefined } };
  if (automerge || automergeRefusal?.head === head) return { pull, marked: {} };
  try {
    await enableAutoMerge(task.repository, pull, head);
    return { pull, marked: { automerge: true, automergeRefusal: undefined } };
  } catch (error) {
    if (!hasStatus(error, 403, 422)) throw error;
    return { pull, marked: { automergeRefusal: { head, said: error.message } } };
  }
}

/** Call it before any work that may end "Ready": GitHub would not wait for the result. */
export async function withdrawAutoMerge(task: Task, pull: Pull): Promise<Pull> {
  if (task.mode !== 'write' || !(await isOurs(task, pull))) return pull;
  // The marker goes first. With it left, auto-merge that is off would pass for a person's choice.
  const unmarked = await editPull(task, pull, ({ own }) => {
    const marker = readMarker(own);
    return { body: marker && withMarker(own, { ...marker, automerge: undefined }) };
  });
  if (unmarked.state === 'open') await disableAutoMerge(task.repository, pull);
  return { ...unmarked, autoMergeBy: undefined };
}

/** A token acts under its owner's name, who may have switched it on by hand. */
async function isOurs({ repository, config }: Task, { autoMergeBy, body }: Pull): Promise<boolean> {
  if (autoMergeBy === undefined || autoMergeBy !== (await repository.access.login())) return false;
  return config.automerge || readMarker(body)?.automerge === true || repository.access.installation !== undefined;
}
