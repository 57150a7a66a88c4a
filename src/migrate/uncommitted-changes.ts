import { counted } from '../report/plain-text.js';
import { gitChanges } from '../sandbox/git.js';
import { UserError } from '../user-error.js';
import { isInstalled } from './tree/vendored.js';

export function hasUncommittedChanges(dir: string): boolean {
  const answer = gitChanges(dir);
  return !answer.ok || answer.records.some((path) => !isInstalled(`${path}/`));
}

/** Keeps a migration's diff apart from the user's own work, so that git can show it and undo it. */
export function refuseUncommittedChanges(dir: string): void {
  const answer = gitChanges(dir);
  if (!answer.ok) {
    if (answer.failure === undefined) return;
    throw new UserError(
      `Cannot tell whether the folder has uncommitted changes (git: ${answer.failure}). Mend that, or pass --allow-dirty.`,
    );
  }
  const [first, ...others] = answer.records.filter((path) => !isInstalled(`${path}/`));
  if (first === undefined) return;
  const which = others.length > 0 ? `${first} and ${counted(others.length, 'other')}` : first;
  throw new UserError(
    `The folder has uncommitted changes (${which}). Commit or stash them first, or pass --allow-dirty or --dry-run.`,
  );
}
