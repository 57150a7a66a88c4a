import { authorize } from '../auth.js';
import { readRef } from '../git/store.js';
import { HttpError, ok, type Reply } from '../http.js';
import { type Caller, type Issue, NO_COMMIT, now, type Repo, type State } from '../state.js';
import { nodeId } from '../views.js';
import { createRef, removeRef, updateRef } from './refs.js';

interface RefUpdates {
  repositoryId: string;
  refUpdates: { name: string; beforeOid?: string; afterOid: string; force?: boolean }[];
}

interface AutoMerge {
  pullRequestId: string;
  expectedHeadOid?: string;
  mergeMethod?: string;
}

const DRAFT = /(markPullRequestReadyForReview|convertPullRequestToDraft)\s*\(\s*input:\s*\{\s*pullRequestId:\s*\$(\w+)/;
const REFS = /updateRefs\s*\(\s*input:\s*\$(\w+)/;
const AUTO_MERGE = /(enable|disable)PullRequestAutoMerge\s*\(\s*input:\s*\$(\w+)/;
const EDITS = /node\(id: \$(\w+)\) \{ \.\.\. on Comment \{ userContentEdits\(first: (\d+)\) \{ nodes \{ diff \}/;
const TYPES: Record<number, string> = { 403: 'FORBIDDEN', 404: 'NOT_FOUND', 422: 'UNPROCESSABLE' };

export const mutationOf = (body: string): string | undefined => /"query":"mutation[^{]*\{\s*(\w+)/.exec(body)?.[1];

/** Only what REST cannot do. GraphQL answers 200 even when it fails. */
export function graphql(state: State, caller: Caller, body: string): Reply {
  const { query, variables = {} } = JSON.parse(body);
  try {
    return ok({ data: resolve(state, caller, query, variables) });
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    return ok({ data: null, errors: [{ type: TYPES[error.reply.status], message: error.message }] });
  }
}

function resolve(state: State, caller: Caller, query: string, variables: Record<string, unknown>): object {
  if (query === '{ viewer { login } }') return { viewer: { login: caller.account.login } };
  const [, input] = REFS.exec(query) ?? [];
  if (input) return updateRefs(state, caller, variables[input] as RefUpdates);

  const [, verb, name] = AUTO_MERGE.exec(query) ?? [];
  if (name) return setAutoMerge(state, caller, verb === 'enable', variables[name] as AutoMerge);

  const [, id, count] = EDITS.exec(query) ?? [];
  if (id) {
    const { repo, issue } = findNode(state, variables[id]);
    authorize(caller, repo, 'issues|pull_requests:read');
    // A body that was never edited has no history. Despite its name, `diff` is the whole text.
    const versions = issue.versions.length > 1 ? issue.versions.toReversed().slice(0, Number(count)) : [];
    return { node: { userContentEdits: { nodes: versions.map((diff) => ({ diff })) } } };
  }

  const [, mutation, variable = ''] = DRAFT.exec(query) ?? [];
  if (!mutation) throw new HttpError(400, 'The local GitHub does not know this query.');
  const { repo, issue } = findNode(state, variables[variable]);
  authorize(caller, repo, 'pull_requests:write');
  const draft = mutation === 'convertPullRequestToDraft';
  if (!issue.pull) throw unknownNode();
  if (draft && !repo.drafts) throw new HttpError(422, 'Draft pull requests are not supported in this repository.');
  issue.pull.draft = draft;
  if (draft) delete issue.pull.autoMerge;
  issue.updated_at = now();
  return { [mutation]: { clientMutationId: null, pullRequest: { id: nodeId(issue), isDraft: draft } } };
}

function setAutoMerge(state: State, caller: Caller, on: boolean, input: AutoMerge): object {
  const { repo, issue } = findNode(state, input.pullRequestId);
  const { pull } = issue;
  if (!pull) throw unknownNode();
  authorize(caller, repo, 'pull_requests:write');
  authorize(caller, repo, 'contents:write');
  const { expectedHeadOid = pull.head.sha, mergeMethod = 'MERGE' } = input;
  const refusal = on
    ? (!repo.allowAutoMerge && 'Auto merge is not allowed for this repository') ||
      (issue.state !== 'open' && 'Pull request is closed') ||
      (pull.draft && 'Pull request is a draft') ||
      (expectedHeadOid !== pull.head.sha && 'Head branch was modified') ||
      (mergeMethod === 'SQUASH' && !repo.allowSquash && 'Merge method squash is not allowed on this repository') ||
      (!repo.requiresApproval && 'Pull request is in clean status')
    : !pull.autoMerge && "Can't disable auto-merge for this pull request.";
  if (refusal) throw new HttpError(422, refusal);
  pull.autoMerge = on ? { enabled_by: caller.account, merge_method: mergeMethod.toLowerCase() } : undefined;
  issue.updated_at = now();
  return { [`${on ? 'enable' : 'disable'}PullRequestAutoMerge`]: { clientMutationId: null } };
}

const unknownNode = (): HttpError => new HttpError(404, 'Could not resolve to a node with that global id.');

function findNode(state: State, id: unknown): { repo: Repo; issue: Issue } {
  for (const repo of state.repos) {
    const issue = repo.issues.find((each) => nodeId(each) === id);
    if (issue) return { repo, issue };
  }
  throw unknownNode();
}

function updateRefs(state: State, caller: Caller, { repositoryId, refUpdates }: RefUpdates): object {
  const repo = state.repos.find(({ id }) => `R_${id}` === repositoryId);
  if (!repo) throw unknownNode();
  authorize(caller, repo, 'contents:write');
  const [update, another] = refUpdates;
  if (!update || another) throw new HttpError(400, 'The local GitHub updates one ref at a time.');

  const { name, beforeOid, afterOid, force } = update;
  const current = readRef(repo.dir, name) ?? NO_COMMIT;
  // As on GitHub, the answer does not say why.
  if (beforeOid && beforeOid !== current) throw new HttpError(500, 'Something went wrong while executing your query.');
  const actor = { state, repo, caller };
  if (afterOid === NO_COMMIT) removeRef(actor, name);
  else if (current === NO_COMMIT) createRef(actor, name, afterOid);
  else updateRef(actor, name, current, afterOid, force);
  return { updateRefs: { clientMutationId: null } };
}
