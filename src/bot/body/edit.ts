import { GitHubError } from '../../github/errors.js';
import { createIssue, getIssue, type Issue, type IssueChange, updateIssue } from '../../github/issues.js';
import { getPull, type Pull, type PullChange, updatePull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import type { Visit } from '../visit.js';
import { joinBody, roomBeside } from './join.js';
import { bodyDigest, restoreMissedEdit } from './missed-edit.js';
import { ownText, splitBody } from './split.js';

type Editor = Pick<Visit, 'bot' | 'repository'>;

/** An issue or pull request as it is just before a write. */
export interface Editing<T> {
  readonly item: T;
  /** Our part of its body. */
  readonly own: string;
  /** How long our part may be. */
  readonly room: number;
}

/** Gives what is to change, where `body` is our part alone. It is asked again when someone else was quicker. */
type Edit<T, Change> = (current: Editing<T>) => Change;

interface Calls<T, Change> {
  read(repository: Repository, number: number): Promise<T>;
  write(repository: Repository, number: number, change: Change, precondition: () => Promise<void>): Promise<T>;
}

const maxAttempts = 8;

class Overtaken extends Error {}

/** Every change to a body goes through this or `editIssue`. They keep what others typed, and write only what differs. */
export function editPull(editor: Editor, pull: Pull, edit: Edit<Pull, PullChange>): Promise<Pull> {
  return editItem(editor, pull, edit, { read: getPull, write: updatePull });
}

export function editIssue(editor: Editor, issue: Issue, edit: Edit<Issue, IssueChange> = () => ({})): Promise<Issue> {
  return editItem(editor, issue, edit, { read: getIssue, write: updateIssue });
}

/** Opens the issue, or edits the `existing` one. Without a `state`, it stays open or closed. */
export function ensureIssue(
  editor: Editor,
  existing: Issue | undefined,
  { title, state }: { readonly title: string; readonly state?: 'open' },
  describe: (own: string, room: number) => string,
): Promise<Issue> {
  if (existing) return editIssue(editor, existing, ({ own, room }) => ({ body: describe(own, room), state }));
  const own = describe('', roomBeside([]));
  return createIssue(editor.repository, title, joinBody(own, []) ?? own);
}

async function editItem<T extends Issue>(
  editor: Editor,
  seen: T,
  edit: Edit<T, PullChange>,
  { read, write }: Calls<T, PullChange>,
): Promise<T> {
  const { repository } = editor;
  let [item, isDone] = [seen, false];
  for (let attempt = 0; attempt < maxAttempts; attempt++) {
    // After our write, all that is left to do is to see whether it replaced an edit that we never saw.
    const change = await changeOf(editor, item, isDone ? () => ({}) : edit);
    if (Object.values(change).every((value) => value === undefined)) return item;
    const { number, title, body, state } = item;
    const isUnchanged = async (): Promise<void> => {
      item = await read(repository, number);
      if (item.body !== body || item.title !== title || item.state !== state) throw new Overtaken();
    };
    try {
      item = await write(repository, number, change, isUnchanged);
      isDone = true;
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
  throw new GitHubError(`Someone keeps editing #${item.number}. Run again.`, 503, true);
}

async function changeOf<T extends Issue>(editor: Editor, item: T, edit: Edit<T, PullChange>): Promise<PullChange> {
  const current = splitBody(item.body);
  const restored = await restoreMissedEdit(editor, item);
  const { own, sources } = restored ?? { own: current.own, sources: [current] };
  const { body: wanted = own, title, state, base } = edit({ item, own, room: roomBeside(sources) });

  const body = restored || wanted !== own ? joinBody(wanted, sources, bodyDigest(item.body)) : undefined;
  return {
    body: body !== undefined && (restored || ownText(body) !== own) ? body : undefined,
    title: title === item.title ? undefined : title,
    state: state === item.state ? undefined : state,
    base,
  };
}
