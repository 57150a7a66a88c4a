import { mergeBase } from '../git/history.js';
import { readCommit, readObject } from '../git/objects.js';
import { deleteRef, isRefName, listRefs, readRef, writeRef } from '../git/store.js';
import { type Call, created, found, HttpError, noContent, ok, page, route } from '../http.js';
import { followBranches } from '../pull-life.js';
import type { Repo } from '../state.js';
import { commitView } from '../views.js';
import { nonEmpty } from './git-data.js';

const refView = (repo: Repo, ref: string): object => ({
  ref,
  object: { type: 'commit', sha: found(readRef(repo.dir, ref)) },
});
const branchOf = (ref: string): string => ref.replace('refs/heads/', '');
const ruleViolation = (what: string): HttpError =>
  new HttpError(422, `Repository rule violations found\n\n${what}\n\n`);

function existing(call: Call<unknown>): { ref: string; sha: string } {
  const ref = `refs/${call.param('ref')}`;
  const sha = readRef(nonEmpty(call).dir, ref);
  if (!sha) throw new HttpError(422, 'Reference does not exist');
  return { ref, sha };
}

type Actor = Pick<Call<unknown>, 'state' | 'repo' | 'caller'>;

export function createRef(call: Actor, ref: string, sha: string): object {
  const refs = listRefs(call.repo.dir);
  if (!isRefName(ref)) throw new HttpError(422, `${ref} is not a valid ref name.`);
  if (refs.includes(ref)) throw new HttpError(422, 'Reference already exists');
  if (refs.some((other) => ref.startsWith(`${other}/`) || other.startsWith(`${ref}/`)))
    throw new HttpError(422, 'Reference update failed');
  if (call.repo.rules.noCreation?.test(branchOf(ref)))
    throw ruleViolation('Cannot create ref due to creations being restricted.');
  return point(call, ref, sha);
}

export function updateRef(call: Actor, ref: string, from: string, to: string, force = false): object {
  const { dir, rules } = call.repo;
  if (readObject(dir, 'commit', to) && mergeBase(dir, from, to) !== from) {
    if (!force) throw new HttpError(422, 'Update is not a fast forward');
    if (rules.noForcePush?.test(branchOf(ref))) throw ruleViolation('Cannot force-push to this branch');
  }
  return point(call, ref, to);
}

export function removeRef({ state, repo, caller }: Actor, ref: string): void {
  if (branchOf(ref) === repo.defaultBranch) throw new HttpError(422, 'Cannot delete the default branch');
  deleteRef(repo.dir, ref);
  followBranches(state, repo, caller.account);
}

function point({ state, repo, caller }: Actor, ref: string, sha: string): object {
  if (ref.startsWith('refs/pull/')) throw new HttpError(422, 'refs/pull/* is read-only.');
  if (!readObject(repo.dir, 'commit', sha)) throw new HttpError(422, 'Object does not exist');
  const { message, author } = readCommit(repo.dir, sha);
  if (repo.rules.signOff?.test(branchOf(ref)) && !message.endsWith(`Signed-off-by: ${author.name} <${author.email}>`))
    throw ruleViolation('Commit message must match a given regex pattern: Signed-off-by');
  writeRef(repo.dir, ref, sha);
  followBranches(state, repo, caller.account);
  return refView(repo, ref);
}

export const refRoutes = [
  route('GET /repos/{owner}/{repo}/git/ref/{ref}', 'contents:read', (call) =>
    ok(refView(nonEmpty(call), `refs/${call.param('ref')}`)),
  ),
  route('GET /repos/{owner}/{repo}/git/matching-refs/{ref}', 'contents:read', (call) => {
    const refs = listRefs(nonEmpty(call).dir).filter((ref) => ref.startsWith(`refs/${call.param('ref')}`));
    return ok(refs.map((ref) => refView(call.repo, ref)));
  }),
  route<{ ref: string; sha: string }>('POST /repos/{owner}/{repo}/git/refs', 'contents:write', (call) => {
    nonEmpty(call);
    return created(createRef(call, call.body.ref, call.body.sha));
  }),
  route<{ sha: string; force?: boolean }>('PATCH /repos/{owner}/{repo}/git/refs/{ref}', 'contents:write', (call) => {
    const { ref, sha } = existing(call);
    return ok(updateRef(call, ref, sha, call.body.sha, call.body.force));
  }),
  route('DELETE /repos/{owner}/{repo}/git/refs/{ref}', 'contents:write', (call) => {
    removeRef(call, existing(call).ref);
    return noContent;
  }),
  route('GET /repos/{owner}/{repo}/activity', 'contents:read', (call) => {
    const { ref } = call.query;
    return page(call, call.repo.activity.filter((each) => !ref || branchOf(each.ref) === branchOf(ref)).reverse());
  }),
  route('GET /repos/{owner}/{repo}/rules/branches/{branch}', 'metadata:read', (call) => {
    const types = { noCreation: 'creation', noForcePush: 'non_fast_forward', signOff: 'commit_message_pattern' };
    const active = Object.entries(call.repo.rules).filter(([, names]) => names?.test(call.param('branch')));
    return page(call, active, ([rule]) => ({ type: types[rule as keyof typeof types] }));
  }),
  route('GET /repos/{owner}/{repo}/branches', 'contents:read', (call) => {
    const { dir } = call.repo;
    const refs = listRefs(dir).filter((ref) => ref.startsWith('refs/heads/'));
    return page(call, refs, (ref) => ({ name: branchOf(ref), commit: { sha: readRef(dir, ref) }, protected: false }));
  }),
  route('GET /repos/{owner}/{repo}/branches/{branch}', 'contents:read', ({ state, repo, param }) => {
    const sha = found(readRef(repo.dir, `refs/heads/${param('branch')}`));
    return ok({ name: param('branch'), commit: commitView(state, repo, sha), protected: false });
  }),
];
