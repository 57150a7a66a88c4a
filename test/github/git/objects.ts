// Git's loose objects, read and written in process: a child process for each would make large seeds slow.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';

export interface Entry {
  mode: string;
  sha: string;
}
export interface Signature {
  name: string;
  email: string;
  date: string;
}
export interface Commit {
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export const TREE_MODE = '040000';

/** An object never changes. */
const inflated = new LRUCache<string, Buffer>({ max: 1000 });

const objectPath = (dir: string, sha: string): string => join(dir, 'objects', sha.slice(0, 2), sha.slice(2));

export function writeObject(dir: string, type: string, content: Buffer | string): string {
  const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
  const sha = createHash('sha1').update(object).digest('hex');
  const path = objectPath(dir, sha);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, deflateSync(object, { level: 1 }));
  }
  return sha;
}

/** Undefined when there is no such object, or it has another type. */
export function readObject(dir: string, type: string, sha: string): Buffer | undefined {
  const key = `${dir} ${sha}`;
  if (!inflated.has(key) && !(/^[0-9a-f]{40}$/.test(sha) && existsSync(objectPath(dir, sha)))) return undefined;
  const object = inflated.get(key) ?? inflateSync(readFileSync(objectPath(dir, sha)));
  inflated.set(key, object);
  return object.toString('latin1', 0, type.length) === type ? object.subarray(object.indexOf(0) + 1) : undefined;
}

export function typeOfMode(mode: string): string {
  return { [TREE_MODE]: 'tree', '160000': 'commit' }[mode] ?? 'blob';
}

/** Entries by path. With `recursive`, each folder is followed by what it holds. */
export function readTree(dir: string, tree: string, recursive = true, prefix = ''): Map<string, Entry> {
  const content = readObject(dir, 'tree', tree) ?? Buffer.alloc(0);
  const entries = new Map<string, Entry>();
  for (let at = 0; at < content.length; ) {
    const [space, end] = [content.indexOf(' ', at), content.indexOf(0, at)];
    const mode = content.toString('latin1', at, space).padStart(6, '0');
    const path = prefix + content.toString('utf8', space + 1, end);
    at = end + 21;
    const sha = content.toString('hex', end + 1, at);
    entries.set(path, { mode, sha });
    if (recursive && mode === TREE_MODE)
      for (const entry of readTree(dir, sha, true, `${path}/`)) entries.set(...entry);
  }
  return entries;
}

/** Everything but the folders. */
export function readLeaves(dir: string, tree: string): Map<string, Entry> {
  return new Map([...readTree(dir, tree)].filter(([, entry]) => entry.mode !== TREE_MODE));
}

export function writeTree(dir: string, leaves: ReadonlyMap<string, Entry>): string {
  const entries = new Map<string, Entry>();
  const folders = new Map<string, Map<string, Entry>>();
  for (const [path, entry] of leaves) {
    const [name = '', ...rest] = path.split('/');
    if (rest.length === 0) entries.set(name, entry);
    else folders.set(name, (folders.get(name) ?? new Map()).set(rest.join('/'), entry));
  }
  for (const [name, inside] of folders) entries.set(name, { mode: TREE_MODE, sha: writeTree(dir, inside) });

  const order = ([name, { mode }]: [string, Entry]): Buffer => Buffer.from(mode === TREE_MODE ? `${name}/` : name);
  const rows = [...entries]
    .sort((a, b) => order(a).compare(order(b)))
    .flatMap(([name, { mode, sha }]) => [Buffer.from(`${Number(mode)} ${name}\0`), Buffer.from(sha, 'hex')]);
  return writeObject(dir, 'tree', Buffer.concat(rows));
}

export function writeCommit(dir: string, { tree, parents, author, committer, message }: Commit): string {
  const sign = ({ name, email, date }: Signature): string =>
    `${name} <${email}> ${Math.floor(Date.parse(date) / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${sign(author)}`,
    `committer ${sign(committer)}`,
  ];
  return writeObject(dir, 'commit', `${headers.join('\n')}\n\n${message}`);
}

export function readCommit(dir: string, sha: string): Commit {
  const content = readObject(dir, 'commit', sha);
  if (!content) throw new Error(`${sha} is not a commit`);
  const [headers = '', message = ''] = content.toString().split(/\n\n(.*)/s);
  const values = (key: string): string[] => headers.match(new RegExp(`(?<=^${key} ).*`, 'gm')) ?? [];
  const signature = (key: string): Signature => {
    const [, name = '', email = '', seconds] = /^(.*) <(.*)> (\d+)/.exec(values(key).join()) ?? [];
    return { name, email, date: new Date(Number(seconds) * 1000).toISOString().replace('.000', '') };
  };
  return {
    tree: values('tree').join(),
    parents: values('parent'),
    author: signature('author'),
    committer: signature('committer'),
    message: message.trimEnd(),
  };
}
