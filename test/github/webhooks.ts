import { createHmac, randomUUID } from 'node:crypto';
import { findRepo } from './auth.js';
import { readCommit } from './git/objects.js';
import { found } from './http.js';
import { localRepository } from './repository.js';
import { fullPullView } from './routes/pulls.js';
import { PERSON } from './seed.js';
import { accountOf, type State } from './state.js';
import { commentView, installationView, issueView, repoStub, repoView } from './views.js';

export interface Webhook {
  name: string;
  payload: object;
}

/** Sends a webhook to the app that listens at `origin`, and returns the status of its answer. */
export async function deliver(origin: string, { name, payload }: Webhook, secret: string): Promise<number> {
  const body = JSON.stringify(payload);
  const response = await fetch(new URL('/api/github/webhooks', origin), {
    method: 'POST',
    body,
    headers: {
      'content-type': 'application/json',
      'x-github-event': name,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
    },
  });
  await response.arrayBuffer();
  return response.status;
}

/** Webhooks that tell how things stand now. `extra` adds to the payload: `changes`, or another `sender`. */
export function webhooks(state: State) {
  const installationOf = (owner: string) => found(state.installations.find(({ account }) => account.login === owner));
  const local = (name: string) => localRepository(state, findRepo(state, name));
  const event = (name: string, payload: object): Webhook => ({
    name,
    payload: { sender: accountOf(state, PERSON), ...payload },
  });
  const inRepo = (name: string, repoName: string, payload: object): Webhook => {
    const repo = findRepo(state, repoName);
    return event(name, {
      repository: repoView(state, repo),
      installation: { id: installationOf(repo.owner.login).id },
      ...payload,
    });
  };

  return {
    installation(owner: string, action = 'created'): Webhook {
      const installation = installationOf(owner);
      const repositories = state.repos
        .filter((repo) => repo.owner === installation.account && repo.installed)
        .map(repoStub);
      return event('installation', { action, installation: installationView(state, installation), repositories });
    },
    installationRepositories(action: 'added' | 'removed', ...names: string[]): Webhook {
      const repos = names.map((name) => findRepo(state, name));
      return event('installation_repositories', {
        action,
        installation: installationView(state, installationOf(found(repos[0]).owner.login)),
        repositories_added: action === 'added' ? repos.map(repoStub) : [],
        repositories_removed: action === 'removed' ? repos.map(repoStub) : [],
      });
    },
    repository: (name: string, action: string, extra?: object) => inRepo('repository', name, { action, ...extra }),
    push(name: string, branch?: string, extra?: object): Webhook {
      const { data, head } = local(name);
      const ref = `refs/heads/${branch ?? data.defaultBranch}`;
      const after = found(head(ref));
      const { parents, message } = readCommit(data.dir, after);
      const commit = { id: after, message };
      return inRepo('push', name, {
        ref,
        before: parents[0] ?? '0'.repeat(40),
        after,
        deleted: false,
        commits: [commit],
        head_commit: commit,
        ...extra,
      });
    },
    pullRequest(name: string, number: number, action = 'opened', extra?: object): Webhook {
      const { data, pull } = local(name);
      return inRepo('pull_request', name, {
        action,
        number,
        pull_request: fullPullView(state, data, pull(number)),
        ...extra,
      });
    },
    issues(name: string, number: number, action: string, extra?: object): Webhook {
      const { data, issue } = local(name);
      return inRepo('issues', name, { action, issue: issueView(state, data, issue(number)), ...extra });
    },
    /** For the latest check run on a branch, or with `check_suite` for its suite. */
    checkCompleted(name: string, branch: string, event: 'check_run' | 'check_suite', extra?: object): Webhook {
      const { data, head } = local(name);
      const run = found(data.checkRuns.findLast(({ head_sha }) => head_sha === head(branch)));
      const check_suite = { ...run.check_suite, app: run.app, head_sha: run.head_sha, head_branch: branch };
      const subject = event === 'check_run' ? { ...run, check_suite } : check_suite;
      return inRepo(event, name, { action: 'completed', [event]: subject, ...extra });
    },
    /** For the latest status. */
    status(name: string): Webhook {
      const { data, git } = local(name);
      const { user, ...status } = found(data.statuses.at(-1));
      const holding = found(git('branch', '--format=%(refname:short)', '--contains', status.sha))
        .trim()
        .split('\n');
      return inRepo('status', name, { ...status, branches: holding.map((name) => ({ name })), sender: user });
    },
    /** For the latest comment. */
    issueComment(name: string, number: number): Webhook {
      const { data } = local(name);
      const issue = local(name).issue(number);
      const comment = commentView(state, data, issue, found(issue.comments.at(-1)));
      return inRepo('issue_comment', name, {
        action: 'created',
        issue: issueView(state, data, issue),
        comment,
        sender: comment.user,
      });
    },
  };
}
