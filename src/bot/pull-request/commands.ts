import { migrations } from '../../../transforms/index.js';
import type { Migration } from '../../../transforms/kit/migration.js';
import { acknowledge, type Comment, createComment, isAcknowledged, recentComments } from '../../github/comments.js';
import { canWrite, type Repository } from '../../github/repositories.js';
import { message } from '../../report/markdown.js';
import { snoozeRequest } from '../organisation/snooze-date.js';
import type { Request } from './decide.js';

/** A `/sdkshift` comment from someone with write access. */
export interface Command {
  readonly comment: Comment;
  /** Absent when the word after `/sdkshift` is none that we know. */
  readonly request?: Request;
  /** The migration whose own command this is. */
  readonly optIn?: Migration;
  /** The day on which a snooze ends. */
  readonly until?: string;
  /** Why it cannot be carried out as it is written. */
  readonly fault?: string;
}

const requests: readonly Request[] = ['refresh', 'rebase', 'recreate', 'ignore'];
const maxAgeMs = 30 * 24 * 60 * 60_000;

const optInCommands = migrations.flatMap(({ command }) => (command ? `\`/sdkshift ${command.word}\`` : []));

export const commandUsage =
  'The commands are `/sdkshift refresh`, `/sdkshift rebase`, `/sdkshift recreate`, `/sdkshift snooze DATE` and `/sdkshift ignore` on a pull request or issue ' +
  `from sdkshift, and ${optInCommands.join(' or ')} on any.`;

/** Only at the very start, so that quoting a command or writing about one does not give it. */
export function isCommand(body: string): boolean {
  return /^\s*\/sdkshift(\s|$)/i.test(body);
}

/** Oldest first. Our thumbs-up or reply is the only record that a command is done, so a lost webhook loses none. */
export async function unansweredCommands(repository: Repository): Promise<Command[]> {
  const comments = await recentComments(repository, new Date(Date.now() - maxAgeMs));
  const commands: Command[] = [];
  for (const comment of comments.filter(({ body }) => isCommand(body))) {
    if (comments.some(({ ours, body }) => ours && body.includes(replyTag(comment)))) continue;
    // Strangers get no answer at all: each one would use up a write.
    if ((await isAcknowledged(repository, comment)) || !(await canWrite(repository, comment.author))) continue;
    const word = comment.body.trim().toLowerCase().split(/\s+/)[1];
    const optIn = migrations.find(({ command }) => command && command.word === word);
    if (word === 'snooze') commands.push({ comment, ...snoozeRequest(comment.body) });
    else commands.push({ comment, optIn, request: optIn ? 'opt-in' : requests.find((request) => request === word) });
  }
  return commands;
}

/** A thumbs-up, or a reply that says why not. */
export function answerCommand(repository: Repository, { comment }: Command, refusal?: string): Promise<void> {
  if (!refusal) return acknowledge(repository, comment);
  return createComment(repository, comment.on, `${message(refusal)}\n\n${replyTag(comment)}`);
}

function replyTag({ id }: Comment): string {
  return `<!-- sdkshift:reply:v1 ${id} -->`;
}
