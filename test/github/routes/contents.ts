import { posix } from 'node:path';
import { changedFiles, listCommits, mergeBase } from '../git/history.js';
import { type Entry, readCommit, readObject, readTree, TREE_MODE } from '../git/objects.js';
import { git, resolveCommit } from '../git/store.js';
import { type Call, found, HttpError, ok, page, type Reply, route } from '../http.js';
import { commitView } from '../views.js';
import { base64Lines, nonEmpty } from './git-data.js';

const INLINE_BYTES = 1024 * 1024;
const TYPES: Record<string, string> = { [TREE_MODE]: 'dir', '120000': 'symlink', '160000': 'submodule' };

function getContent({ repo, query, param, accept }: Call<unknown>): Reply {
  const { tree } = readCommit(repo.dir, found(resolveCommit(repo.dir, query.ref ?? 'HEAD')));
  const describe = (path: string, { mode, sha }: Entry): object => ({
    type: TYPES[mode] ?? 'file',
    name: posix.basename(path),
    path,
    sha,
    size: readObject(repo.dir, 'blob', sha)?.length ?? 0,
  });

  const path = param('path');
  const entry = path ? found(readTree(repo.dir, tree).get(path)) : { mode: TREE_MODE, sha: tree };
  if (entry.mode === TREE_MODE) {
    return ok(
      [...readTree(repo.dir, entry.sha, false)].map(([name, child]) => describe(posix.join(path, name), child)),
    );
  }
  const blob = readObject(repo.dir, 'blob', entry.sha);
  if (!blob || entry.mode in TYPES) return ok({ ...describe(path, entry), target: blob?.toString() });
  if (accept.includes('.raw')) return ok(blob);
  const inline = blob.length <= INLINE_BYTES;
  return ok({
    ...describe(path, entry),
    encoding: inline ? 'base64' : 'none',
    content: inline ? base64Lines(blob) : '',
  });
}

function compare({ state, repo, param }: Call<unknown>): Reply {
  const [baseName = '', headName = ''] = param('basehead').replaceAll(`${repo.owner.login}:`, '').split('...');
  const base = found(resolveCommit(repo.dir, baseName));
  const head = found(resolveCommit(repo.dir, headName));
  const common = found(mergeBase(repo.dir, base, head));
  const ahead = listCommits(repo.dir, head, base).reverse();
  const behind = listCommits(repo.dir, base, head).length;
  const [level, notLevel] = ahead.length > 0 ? ['ahead', 'diverged'] : ['identical', 'behind'];
  return ok({
    status: behind === 0 ? level : notLevel,
    ahead_by: ahead.length,
    behind_by: behind,
    total_commits: ahead.length,
    base_commit: commitView(state, repo, base),
    merge_base_commit: commitView(state, repo, common),
    commits: ahead.slice(-250).map((sha) => commitView(state, repo, sha)),
    files: changedFiles(repo.dir, base, head).slice(0, 300),
  });
}

export const contentRoutes = [
  route('GET /repos/{owner}/{repo}/contents/{path}', 'contents:read', getContent),
  route('GET /repos/{owner}/{repo}/compare/{basehead}', 'contents:read', compare),
  route('GET /repos/{owner}/{repo}/commits', 'contents:read', (call) => {
    const repo = nonEmpty(call);
    const tip = found(resolveCommit(repo.dir, call.query.sha ?? 'HEAD'));
    const { path } = call.query;
    const commits = path
      ? (git(repo.dir, 'rev-list', tip, '--', path)?.match(/\w+/g) ?? [])
      : listCommits(repo.dir, tip);
    return page(call, commits, (sha) => commitView(call.state, repo, sha));
  }),
  route('GET /repos/{owner}/{repo}/commits/{ref}', 'contents:read', (call) => {
    const repo = nonEmpty(call);
    const sha = resolveCommit(repo.dir, call.param('ref'));
    if (!sha) throw new HttpError(422, `No commit found for SHA: ${call.param('ref')}`);
    if (call.accept.includes('.sha')) return ok(Buffer.from(sha));
    const [parent] = readCommit(repo.dir, sha).parents;
    return ok({ ...commitView(call.state, repo, sha), files: parent ? changedFiles(repo.dir, parent, sha) : [] });
  }),
];
