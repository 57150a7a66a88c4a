import type { Probot } from 'probot';
import { ownCheckName } from '../../github/checks.js';
import { forgetSharedConfig, sharedRepository } from '../organisation/config.js';
import { mayBeOurBranch } from '../pull-request/branch-name.js';
import { isCommand } from '../pull-request/commands.js';
import { readMarker } from '../pull-request/marker.js';
import type { Queue } from '../queue/queue.js';
import type { Bot } from '../visit.js';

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
export function queueJobsOnWebhooks(probot: Probot, queue: Queue, bot: Bot, ownLogin: () => string | undefined): void {
  async function queueRepository(payload: Payload, { id, full_name }: Named): Promise<void> {
    const installation = payload.installation?.id;
    const [owner = '', name = ''] = full_name.split('/');
    if (!installation || (payload.sender && payload.sender.login === ownLogin())) return;
    await queue.add({ kind: 'repository', installation, id, owner, name });
  }

  async function queueInstallation({ installation }: Payload, owner: string | undefined): Promise<void> {
    if (!installation || !owner) return;
    forgetSharedConfig(bot, owner);
    await queue.add({ kind: 'installation', installation: installation.id, owner });
  }

  async function queueDashboard({ installation }: Payload, owner: string | undefined): Promise<void> {
    if (installation && owner) await queue.add({ kind: 'dashboard', installation: installation.id, owner });
  }

  /** The files of the `.github` repository bear on all the others. */
  function queueAffected(payload: Payload, repository: Named & { readonly name: string }): Promise<void> {
    if (repository.name === sharedRepository) return queueInstallation(payload, ownerOf(repository));
    return queueRepository(payload, repository);
  }

  probot.on(
    ['installation.created', 'installation.unsuspend', 'installation.new_permissions_accepted'],
    // The payload's list of repositories is cut short for a large installation.
    ({ payload }) => queueInstallation(payload, accountOf(payload.installation) ?? ownerOf(payload.repositories?.[0])),
  );
  probot.on(['installation.suspend', 'installation.deleted'], ({ payload }) => queue.drop(payload.installation.id));

  probot.on('installation_repositories.added', async ({ payload }) => {
    for (const repository of payload.repositories_added) await queueAffected(payload, repository);
  });
  probot.on('installation_repositories.removed', async ({ payload }) => {
    for (const { id } of payload.repositories_removed) if (id) await queue.drop(payload.installation.id, id);
    await queueDashboard(payload, accountOf(payload.installation));
  });

  probot.on('push', async ({ payload }) => {
    const { repository, ref } = payload;
    // A push to one of our branches arrives as a pull request event.
    if (ref === `refs/heads/${repository.default_branch}`) await queueAffected(payload, repository);
    // A tag may be the release of a library that others wait for.
    else if (ref.startsWith('refs/tags/') && !bot.idleRepositories.has(repository.id))
      await queueRepository(payload, repository);
  });

  probot.on(
    [
      'pull_request.opened',
      'pull_request.reopened',
      'pull_request.synchronize',
      'pull_request.ready_for_review',
      'pull_request.closed',
    ],
    ({ payload }) => queueRepository(payload, payload.repository),
  );
  probot.on('pull_request.edited', async ({ payload }) => {
    if (mayBeOurBranch(payload.pull_request.head.ref)) await queueRepository(payload, payload.repository);
  });
  probot.on(['issue_comment.created', 'issue_comment.edited'], async ({ payload }) => {
    if (isCommand(payload.comment.body)) await queueRepository(payload, payload.repository);
  });
  probot.on(['issues.closed', 'issues.reopened'], async ({ payload }) => {
    if (readMarker(payload.issue.body ?? '')) await queueRepository(payload, payload.repository);
  });

  /** Their CI matters on our branches, and on the default branch that ours are compared with. */
  async function queueForCi(
    payload: Payload & { readonly repository: Named & { readonly default_branch: string } },
    branches: readonly (string | null | undefined)[],
  ): Promise<void> {
    const { repository, installation } = payload;
    const isBase = branches.includes(repository.default_branch) && !bot.idleRepositories.has(repository.id);
    // Without the sender, which for CI may be whoever pushed: us.
    if (isBase || branches.some((name) => name && mayBeOurBranch(name)))
      await queueRepository({ installation }, repository);
  }

  probot.on('check_run.completed', async ({ payload }) => {
    const { name, check_suite } = payload.check_run;
    // On the default branch, the end of the whole suite is soon enough.
    const isOnOurs = mayBeOurBranch(check_suite.head_branch ?? '');
    if (isOnOurs && name !== ownCheckName) await queueForCi(payload, [check_suite.head_branch]);
  });
  probot.on('check_suite.completed', async ({ payload }) => {
    const { app, head_branch } = payload.check_suite;
    if (`${app.slug}[bot]` !== ownLogin()) await queueForCi(payload, [head_branch]);
  });
  probot.on('status', async ({ payload }) => {
    if (payload.state !== 'pending')
      await queueForCi(
        payload,
        payload.branches.map(({ name }) => name),
      );
  });

  probot.on('repository', async ({ payload }) => {
    if (payload.action !== 'deleted') await queueRepository(payload, payload.repository);
    // A change of visibility changes what the dashboard may name.
    await queueDashboard(payload, ownerOf(payload.repository));
  });
}

function ownerOf(repository: Named | undefined): string | undefined {
  return repository?.full_name.split('/')[0];
}

function accountOf({ account }: { readonly account?: object | null }): string | undefined {
  return account && 'login' in account ? String(account.login) : undefined;
}
