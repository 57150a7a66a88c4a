import type { Probot } from 'probot';
import type { Bot } from './bot.js';
import { isCommand } from './commands.js';
import { forgetSharedConfig, sharedRepository } from './config/remote.js';
import { readMarker } from './marker.js';
import type { Queue } from './queue/queue.js';

export const webhookPath = '/api/github/webhooks';

interface Payload {
  readonly installation?: { readonly id: number } | null;
  readonly sender?: { readonly login: string } | null;
}
interface Named {
  readonly id: number;
  readonly full_name: string;
}

/**
 * Turns events into jobs. A handler makes no request and decides nothing beyond whether to look.
 * `ownLogin` is undefined until GitHub has told us; a look at our own write is wasted, but harmless.
 */
export function listen(probot: Probot, queue: Queue, bot: Bot, ownLogin: () => string | undefined): void {
  async function lookAt(payload: Payload, { id, full_name }: Named): Promise<void> {
    const installation = payload.installation?.id;
    const [owner = '', name = ''] = full_name.split('/');
    if (!installation || (payload.sender && payload.sender.login === ownLogin())) return;
    await queue.add({ kind: 'repository', installation, id, owner, name });
  }

  async function lookAtAll({ installation }: Payload, owner: string | undefined): Promise<void> {
    if (!installation || !owner) return;
    forgetSharedConfig(bot, owner);
    await queue.add({ kind: 'installation', installation: installation.id, owner });
  }

  async function redraw({ installation }: Payload, owner: string | undefined): Promise<void> {
    if (installation && owner) await queue.add({ kind: 'dashboard', installation: installation.id, owner });
  }

  probot.on(
    ['installation.created', 'installation.unsuspend', 'installation.new_permissions_accepted'],
    // The payload's list of repositories is cut short for a large installation.
    ({ payload }) => lookAtAll(payload, accountOf(payload.installation) ?? ownerOf(payload.repositories?.[0])),
  );
  probot.on(['installation.suspend', 'installation.deleted'], ({ payload }) => queue.drop(payload.installation.id));

  probot.on('installation_repositories.added', async ({ payload }) => {
    for (const repository of payload.repositories_added) {
      if (repository.name === sharedRepository) await lookAtAll(payload, ownerOf(repository));
      else await lookAt(payload, repository);
    }
  });
  probot.on('installation_repositories.removed', async ({ payload }) => {
    for (const { id } of payload.repositories_removed) if (id) await queue.drop(payload.installation.id, id);
    await redraw(payload, accountOf(payload.installation));
  });

  probot.on('push', async ({ payload }) => {
    const { repository, ref } = payload;
    // A push to one of our branches arrives as a pull request event.
    if (ref !== `refs/heads/${repository.default_branch}`) return;
    if (repository.name === sharedRepository) await lookAtAll(payload, ownerOf(repository));
    else await lookAt(payload, repository);
  });

  probot.on(
    [
      'pull_request.opened',
      'pull_request.reopened',
      'pull_request.synchronize',
      'pull_request.ready_for_review',
      'pull_request.closed',
    ],
    ({ payload }) => lookAt(payload, payload.repository),
  );
  probot.on('pull_request.edited', async ({ payload }) => {
    if (payload.pull_request.head.ref.startsWith('sdkshift/')) await lookAt(payload, payload.repository);
  });
  probot.on(['issue_comment.created', 'issue_comment.edited'], async ({ payload }) => {
    if (isCommand(payload.comment.body)) await lookAt(payload, payload.repository);
  });
  probot.on(['issues.closed', 'issues.reopened'], async ({ payload }) => {
    if (readMarker(payload.issue.body ?? '')) await lookAt(payload, payload.repository);
  });

  probot.on('repository', async ({ payload }) => {
    if (payload.action !== 'deleted') await lookAt(payload, payload.repository);
    // A change of visibility changes what the dashboard may name.
    await redraw(payload, ownerOf(payload.repository));
  });
}

function ownerOf(repository: Named | undefined): string | undefined {
  return repository?.full_name.split('/')[0];
}

function accountOf({ account }: { readonly account?: object | null }): string | undefined {
  return account && 'login' in account ? String(account.login) : undefined;
}
