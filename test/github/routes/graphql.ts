import { authorize } from '../auth.js';
import { ok, type Reply } from '../http.js';
import { type Caller, isPull, now, type State } from '../state.js';
import { nodeId } from '../views.js';

const MUTATION =
  /(markPullRequestReadyForReview|convertPullRequestToDraft)\s*\(\s*input:\s*\{\s*pullRequestId:\s*\$(\w+)/;

/** GraphQL answers 200 even when it fails. */
const failed = (message: string): Reply => ok({ data: null, errors: [{ message }] });

/** Only what REST cannot do: naming a bot's own login, and turning a pull request into a draft and back. */
export function graphql(state: State, caller: Caller, body: string): Reply {
  const { query, variables } = JSON.parse(body);
  if (/^\{ viewer \{ login \} \}$/.test(query)) return ok({ data: { viewer: { login: caller.account.login } } });
  const [, mutation, variable = ''] = MUTATION.exec(query) ?? [];
  if (!mutation) return failed('The local GitHub knows only the draft mutations, with a variable for pullRequestId.');

  for (const repo of state.repos) {
    const issue = repo.issues.filter(isPull).find((each) => nodeId(each) === variables?.[variable]);
    if (!issue) continue;
    authorize(caller, repo, 'pull_requests:write');
    const draft = mutation === 'convertPullRequestToDraft';
    if (draft && !repo.drafts) return failed('Draft pull requests are not supported in this repository.');
    issue.pull.draft = draft;
    issue.updated_at = now();
    return ok({ data: { [mutation]: { clientMutationId: null, pullRequest: { id: nodeId(issue), isDraft: draft } } } });
  }
  return failed('Could not resolve to a node with that global id.');
}
