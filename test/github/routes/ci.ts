import { readObject } from '../git/objects.js';
import { resolveCommit } from '../git/store.js';
import { checkLength, created, found, HttpError, invalid, page, route } from '../http.js';
import { type Account, authored, type Repo, type State, type Status } from '../state.js';

type NewStatus = Pick<Status, 'state'> & Partial<Pick<Status, 'context' | 'target_url' | 'description'>>;

const MOST_STATUSES = 1000;

export function addStatus(state: State, repo: Repo, by: Account, sha: string, fields: NewStatus): Status {
  if (!readObject(repo.dir, 'commit', sha)) throw new HttpError(422, `No commit found for SHA: ${sha}`);
  const status = { ...authored(state, by), sha, context: 'default', target_url: null, description: null, ...fields };
  checkLength('description', status.description, 140);
  const earlier = repo.statuses.filter(
    (each) => each.sha === sha && each.context.toLowerCase() === status.context.toLowerCase(),
  );
  if (earlier.length >= MOST_STATUSES)
    throw invalid('Status', 'This SHA and context has reached the maximum number of statuses.');
  repo.statuses.push(status);
  return status;
}

const view = ({ sha: _, user, ...status }: Status): object => ({ ...status, creator: user });

export const ciRoutes = [
  route<NewStatus>(
    'POST /repos/{owner}/{repo}/statuses/{sha}',
    'statuses:write',
    ({ state, repo, caller, param, body }) => created(view(addStatus(state, repo, caller.account, param('sha'), body))),
  ),
  route('GET /repos/{owner}/{repo}/commits/{ref}/statuses', 'statuses:read', (call) => {
    const sha = found(resolveCommit(call.repo.dir, call.param('ref')));
    return page(call, call.repo.statuses.filter((status) => status.sha === sha).reverse(), view);
  }),
  route('GET /repos/{owner}/{repo}/actions/runs', 'actions:read', (call) => {
    const { head_sha } = call.query;
    const runs = call.repo.workflowRuns.filter((run) => !head_sha || run.head_sha === head_sha);
    return page(call, runs.reverse(), undefined, 'workflow_runs');
  }),
];
