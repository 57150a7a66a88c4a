import {
  type Entry,
  readCommit,
  readLeaves,
  readObject,
  readTree,
  type Signature,
  typeOfMode,
  writeCommit,
  writeObject,
  writeTree,
} from '../git/objects.js';
import { listRefs, resolveCommit } from '../git/store.js';
import { type Call, created, found, HttpError, ok, type Reply, route } from '../http.js';
import { signatureOf } from '../pull-life.js';
import type { Repo } from '../state.js';
import { gitCommitView } from '../views.js';

interface NewTree {
  base_tree?: string;
  tree: { path?: string; mode?: string; sha?: string | null; content?: string }[];
}
interface NewCommit {
  message: string;
  tree: string;
  parents?: string[];
  author?: Signature;
  committer?: Signature;
  signature?: string;
}

/** The repository, unless it has no commit yet. */
export function nonEmpty({ repo }: Call<unknown>): Repo {
  if (!resolveCommit(repo.dir, 'HEAD') && listRefs(repo.dir).length === 0)
    throw new HttpError(409, 'Git Repository is empty.');
  return repo;
}

function resolveTree({ dir }: Repo, name: string): string | undefined {
  if (readObject(dir, 'tree', name)) return name;
  const commit = resolveCommit(dir, name);
  return commit && readCommit(dir, commit).tree;
}

function treeView(repo: Repo, sha: string, recursive: boolean): object {
  const entries = [...readTree(repo.dir, sha, recursive)];
  const shown = recursive ? entries.slice(0, repo.treeLimit) : entries;
  const tree = shown.map(([path, entry]) => ({
    path,
    ...entry,
    type: typeOfMode(entry.mode),
    size: readObject(repo.dir, 'blob', entry.sha)?.length,
  }));
  return { sha, tree, truncated: shown.length < entries.length };
}

function createTree(call: Call<NewTree>): Reply {
  const { caller, body } = call;
  const repo = nonEmpty(call);
  const base = body.base_tree && resolveTree(repo, body.base_tree);
  if (body.base_tree && !base) throw new HttpError(422, 'base_tree is not a valid tree oid');
  if (body.tree.length === 0) throw new HttpError(422, 'Invalid tree info');

  const leaves = base ? readLeaves(repo.dir, base) : new Map<string, Entry>();
  for (const { path = '', mode, sha, content } of body.tree) {
    if (/(^|\/)(\.{0,2}|\.git)(\/|$)/.test(path))
      throw new HttpError(422, 'tree.path contains a malformed path component');
    if (!mode) throw new HttpError(422, 'Must supply a valid tree.mode');
    if ((sha === undefined) === (content === undefined))
      throw new HttpError(422, 'Must supply either tree.sha or tree.content.');
    if (path.startsWith('.github/workflows/') && caller.kind === 'installation' && !caller.permissions.workflows) {
      throw new HttpError(403, 'Resource not accessible by integration', {
        headers: { 'x-accepted-github-permissions': 'contents=write,workflows=write' },
      });
    }
    if (sha && mode !== '160000' && !readObject(repo.dir, typeOfMode(mode), sha))
      throw new HttpError(422, `tree.sha ${sha} is not a valid ${typeOfMode(mode)}`);

    if (sha !== null) leaves.set(path, { mode, sha: sha ?? writeObject(repo.dir, 'blob', content ?? '') });
    else if (!leaves.delete(path)) throw new HttpError(422, 'GitRPC::BadObjectState');
  }
  return created(treeView(repo, writeTree(repo.dir, leaves), false));
}

function createCommit(call: Call<NewCommit>): Reply {
  const { state, caller, body } = call;
  const repo = nonEmpty(call);
  const { message, tree, parents = [] } = body;
  if (!readObject(repo.dir, 'tree', tree)) throw new HttpError(422, 'Tree SHA does not exist');
  if (!parents.every((parent) => readObject(repo.dir, 'commit', parent)))
    throw new HttpError(422, 'Parent SHA does not exist or is not a commit object');

  const author = { ...signatureOf(caller.account), ...body.author };
  const verified = caller.kind === 'installation' && !body.author && !body.committer && !body.signature;
  const committer = { ...author, ...(verified ? { name: 'GitHub', email: 'noreply@github.example' } : body.committer) };
  const sha = writeCommit(repo.dir, { message, tree, parents, author, committer });
  if (verified) repo.verified.add(sha);
  return created(gitCommitView(state, repo, sha));
}

export const base64Lines = (content: Buffer): string => content.toString('base64').replace(/.{1,60}/g, '$&\n');

export const gitDataRoutes = [
  route('GET /repos/{owner}/{repo}/git/trees/{tree_sha}', 'contents:read', (call) => {
    const repo = nonEmpty(call);
    // Any value turns recursion on, "false" included.
    return ok(treeView(repo, found(resolveTree(repo, call.param('tree_sha'))), 'recursive' in call.query));
  }),
  route('POST /repos/{owner}/{repo}/git/trees', 'contents:write', createTree),
  route('GET /repos/{owner}/{repo}/git/blobs/{file_sha}', 'contents:read', (call) => {
    const sha = call.param('file_sha');
    const blob = found(readObject(nonEmpty(call).dir, 'blob', sha));
    return ok(
      call.accept.includes('.raw') ? blob : { sha, size: blob.length, encoding: 'base64', content: base64Lines(blob) },
    );
  }),
  route<{ content: string; encoding?: string }>('POST /repos/{owner}/{repo}/git/blobs', 'contents:write', (call) => {
    const content = Buffer.from(call.body.content, call.body.encoding === 'base64' ? 'base64' : 'utf8');
    return created({ sha: writeObject(nonEmpty(call).dir, 'blob', content) });
  }),
  route('GET /repos/{owner}/{repo}/git/commits/{commit_sha}', 'contents:read', (call) => {
    found(readObject(nonEmpty(call).dir, 'commit', call.param('commit_sha')));
    return ok(gitCommitView(call.state, call.repo, call.param('commit_sha')));
  }),
  route('POST /repos/{owner}/{repo}/git/commits', 'contents:write', createCommit),
];
