import { authorizeEdit } from '../auth.js';
import { type Call, checkLength, created, found, invalid, noContent, ok, page, route } from '../http.js';
import { type Account, authored, type Comment, type Issue, now, type State, timeOf } from '../state.js';
import { commentView } from '../views.js';
import { issueOf, ordered, READ, WRITE } from './issues.js';

export function addComment(state: State, issue: Issue, by: Account, body: string): Comment {
  checkBody(body);
  const comment = { ...authored(state, by), created_at: timeOf(state, 'comment'), body, reactions: [] };
  issue.comments.push(comment);
  issue.updated_at = now();
  return comment;
}

function checkBody(body: string): void {
  if (!body.trim()) throw invalid('IssueComment', 'Body cannot be blank');
  checkLength('body', body);
}

const all = ({ repo }: Call<unknown>): Comment[] => repo.issues.flatMap(({ comments }) => comments);
const commentOf = (call: Call<unknown>): Comment =>
  found(all(call).find(({ id }) => id === Number(call.param('comment_id'))));
const parentOf = ({ repo }: Call<unknown>, comment: Comment): Issue =>
  found(repo.issues.find(({ comments }) => comments.includes(comment)));
const view = (call: Call<unknown>, comment: Comment): object =>
  commentView(call.state, call.repo, parentOf(call, comment), comment);

export const commentRoutes = [
  route('GET /repos/{owner}/{repo}/issues/comments', READ, (call) =>
    page(call, ordered(call, all(call), 'asc'), (comment) => view(call, comment)),
  ),
  route('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', READ, (call) =>
    page(call, ordered(call, issueOf(call).comments, 'asc'), (comment) => view(call, comment)),
  ),
  route<{ body: string }>('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', WRITE, (call) =>
    created(view(call, addComment(call.state, issueOf(call), call.caller.account, call.body.body))),
  ),
  route('GET /repos/{owner}/{repo}/issues/comments/{comment_id}', READ, (call) => ok(view(call, commentOf(call)))),
  route<{ body: string }>('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', WRITE, (call) => {
    const comment = commentOf(call);
    authorizeEdit(call.caller, call.repo, comment.user);
    checkBody(call.body.body);
    return ok(view(call, Object.assign(comment, { body: call.body.body, updated_at: now() })));
  }),
  route('DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}', WRITE, (call) => {
    const comment = commentOf(call);
    authorizeEdit(call.caller, call.repo, comment.user);
    const issue = parentOf(call, comment);
    issue.comments = issue.comments.filter((other) => other !== comment);
    return noContent;
  }),
  route('GET /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions', READ, (call) => {
    const wanted = call.query.content;
    return page(
      call,
      commentOf(call).reactions.filter(({ content }) => !wanted || content === wanted),
    );
  }),
  route<{ content: string }>('POST /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions', WRITE, (call) => {
    const { state, caller, body } = call;
    const { reactions } = commentOf(call);
    const earlier = reactions.find(({ user, content }) => user === caller.account && content === body.content);
    if (earlier) return ok(earlier);
    reactions.push({ ...authored(state, caller.account), content: body.content });
    return created(reactions.at(-1));
  }),
];
