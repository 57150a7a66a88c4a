import { UserError } from '../user-error.js';
import { hasStatus, ignoreStatus } from './errors.js';
import { readBlob, regularFileModes } from './files.js';
import type { Repository } from './repositories.js';

type Place = Pick<Repository, 'rest' | 'params'>;

interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly sha: string;
  readonly size?: number;
}

export interface FoundFile {
  /** As it was asked for, wherever links led. */
  readonly path: string;
  readonly sha: string;
  readonly size: number;
}

/** Something is at the path, and it is no file that we can read. The message completes "the file …". */
export class UnreadableFile extends UserError {
  constructor(
    readonly path: string,
    message: string,
  ) {
    super(message);
  }
}

const linkMode = '120000';
const folderMode = '040000';
const maxLinks = 8;
const maxLinkBytes = 4096;

/**
 * Those of `paths` that are on the default branch, in any letter case and through links inside the repository. No file
 * is read. `unseen` is for a repository that does not exist or is hidden from us: GitHub does not say which.
 */
export async function findFiles(place: Place, paths: readonly string[]): Promise<FoundFile[] | 'unseen'> {
  const { rest, params } = place;
  const folders = new Map<string, readonly Entry[]>();
  const list = async (sha: string): Promise<readonly Entry[]> => {
    const entries = folders.get(sha) ?? (await rest.git.getTree({ ...params, tree_sha: sha })).data.tree;
    folders.set(sha, entries);
    return entries;
  };
  const [first = ''] = paths;
  try {
    if (!(await ignoreStatus([404], list('HEAD')))) {
      if (await ignoreStatus([404], rest.repos.get(params))) throw new UnreadableFile(first, mayNotRead);
      return 'unseen';
    }
    const found: (FoundFile | undefined)[] = [];
    for (const path of paths) found.push(await follow(place, path, list));
    return found.flatMap((file) => file ?? []);
  } catch (error) {
    if (hasStatus(error, 403, 451)) throw new UnreadableFile(first, `${mayNotRead}. ${error.message}`);
    // It is empty.
    if (hasStatus(error, 409)) return [];
    throw error;
  }
}

const mayNotRead = 'is in a repository whose files sdkshift may not read';

async function follow(
  place: Place,
  path: string,
  list: (sha: string) => Promise<readonly Entry[]>,
): Promise<FoundFile | undefined> {
  const fault = (message: string): UnreadableFile => new UnreadableFile(path, message);
  const steps = path.split('/').map((name) => ({ name, fromLink: false }));
  const trail = ['HEAD'];
  let links = 0;
  for (let step = steps.shift(); step; step = steps.shift()) {
    const { name, fromLink } = step;
    if (name === '..') trail.pop();
    const folder = trail.at(-1);
    if (!folder) throw fault('is a link that leads out of the repository');
    if (['', '.', '..'].includes(name)) continue;

    const entries = await list(folder);
    const spellings = entries.filter((each) => !fromLink && steps.length === 0 && each.path.toLowerCase() === name);
    if (spellings.length > 1)
      throw fault(`is there twice, as ${spellings.map((each) => each.path).join(' and ')}; keep one of them`);
    const entry =
      entries.find((each) => each.path === name) ??
      entries.find((each) => !fromLink && each.path.toLowerCase() === name);
    const isFile = entry !== undefined && regularFileModes.includes(entry.mode);
    if (isFile && steps.length === 0) return { path, sha: entry.sha, size: entry.size ?? 0 };
    if (!entry || isFile) {
      if (fromLink) throw fault('is a link that leads to no file');
      return undefined;
    }
    if (entry.mode === folderMode) trail.push(entry.sha);
    else if (entry.mode !== linkMode) throw fault('is in a submodule, which sdkshift does not read');
    else {
      if (++links > maxLinks || (entry.size ?? 0) > maxLinkBytes) throw fault('is a link that leads to no file');
      const target = await readBlob(place, entry.sha);
      if (target.startsWith('/')) throw fault('is a link that leads out of the repository');
      steps.unshift(...target.split('/').map((name) => ({ name, fromLink: true })));
    }
  }
  throw fault('is a folder');
}
