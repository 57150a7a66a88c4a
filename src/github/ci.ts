import { ownCheckName } from './checks.js';
import { ignoreStatus } from './errors.js';
import type { Repository } from './repositories.js';
import { pageSize } from './response-cache.js';

/** One run of a job: a check run or a commit status. Its name and address are untrusted text. */
export interface JobRun {
  readonly name: string;
  readonly url?: string;
  /** `unfinished` also covers one that was cancelled or waits for a person. */
  readonly result: 'green' | 'red' | 'skipped' | 'unfinished';
  /** The app or workflow that it belongs to. With the name, it finds the same job on another commit. */
  readonly source: string;
  /** What started it. Runs of one name and source with the same trigger are re-runs of one another. */
  readonly trigger: string;
}

export interface CommitCi {
  /** Oldest first, with re-runs. */
  readonly runs: readonly JobRun[];
  /** A workflow has yet to finish for the first time, so jobs that wait for others may not be listed. */
  readonly moreToCome: boolean;
}

interface WorkflowRun {
  readonly suite?: number;
  readonly workflow: number;
  readonly event: string;
  readonly hasFinishedOnce: boolean;
}

const results: Readonly<Record<string, JobRun['result']>> = {
  success: 'green',
  failure: 'red',
  error: 'red',
  timed_out: 'red',
  startup_failure: 'red',
  skipped: 'skipped',
  neutral: 'skipped',
};

/** What the repository's CI has reported on a commit, as far as we may read it. Our own check run is left out. */
export async function readCi(repository: Repository, sha: string): Promise<CommitCi> {
  const workflows = await ifAllowed(repository, 'actions', () => listWorkflowRuns(repository, sha));
  const checkRuns = await ifAllowed(repository, 'checks', () => listCheckRuns(repository, sha, workflows));
  const statuses = await ifAllowed(repository, 'statuses', () => listStatuses(repository, sha));
  const finished = new Set(workflows.filter((run) => run.hasFinishedOnce).map(({ workflow }) => workflow));
  return { runs: [...checkRuns, ...statuses], moreToCome: workflows.some(({ workflow }) => !finished.has(workflow)) };
}

async function ifAllowed<T>(
  { access, visibility }: Repository,
  permission: string,
  list: () => Promise<T[]>,
): Promise<T[]> {
  // A refusal has no ETag, so asking would use up the rate limit at every sweep.
  const granted = await access.permissions?.();
  if (visibility !== 'public' && granted && !granted[permission]) return [];
  // A server without Actions, or a commit that is gone, answers 404 or 422.
  return (await ignoreStatus([403, 404, 422], list())) ?? [];
}

function listWorkflowRuns({ access, rest, params }: Repository, sha: string): Promise<WorkflowRun[]> {
  const query = { ...params, head_sha: sha, exclude_pull_requests: true, per_page: pageSize };
  return access.octokit.paginate(rest.actions.listWorkflowRunsForRepo, query, ({ data }) =>
    data.map(({ check_suite_id, workflow_id, event, status, run_attempt = 1 }) => ({
      suite: check_suite_id,
      workflow: workflow_id,
      event,
      hasFinishedOnce: status === 'completed' || run_attempt > 1,
    })),
  );
}

async function listCheckRuns(
  { access, rest, params }: Repository,
  sha: string,
  workflows: readonly WorkflowRun[],
): Promise<JobRun[]> {
  const query = { ...params, ref: sha, filter: 'all' as const, per_page: pageSize };
  const listed = await access.octokit.paginate(rest.checks.listForRef, query);
  // By its name and not its app: with a workflow's token, ours and theirs are both of Actions.
  return oldestFirst(listed.filter(({ name }) => name !== ownCheckName)).map((run) => {
    const suite = run.check_suite?.id;
    const workflow = workflows.find((each) => each.suite === suite);
    return {
      name: run.name,
      url: run.html_url ?? run.details_url ?? undefined,
      result: results[run.conclusion ?? ''] ?? 'unfinished',
      source: workflow ? `workflow ${workflow.workflow}` : `app ${run.app?.id}`,
      trigger: workflow?.event ?? `suite ${suite}`,
    };
  });
}

async function listStatuses({ access, rest, params }: Repository, sha: string): Promise<JobRun[]> {
  const query = { ...params, ref: sha, per_page: pageSize };
  const listed = await access.octokit.paginate(rest.repos.listCommitStatusesForRef, query);
  return oldestFirst(listed).map(({ context, target_url, state }) => ({
    // GitHub takes no notice of a context's letter case.
    name: context.toLowerCase(),
    url: target_url ?? undefined,
    result: results[state] ?? 'unfinished',
    source: 'status',
    trigger: 'status',
  }));
}

function oldestFirst<T extends { readonly id: number | bigint }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => Number(a.id) - Number(b.id));
}
