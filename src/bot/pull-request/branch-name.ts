import { migrations } from '../../../transforms/index.js';
import { listBranches } from '../../github/branches.js';
import type { Pull } from '../../github/pulls.js';
import type { Task } from './task.js';

type Named = Pick<Task, 'config' | 'migration'>;

export function configuredBranch({ config, migration }: Named): string {
  return config.branchPrefix + migration.id;
}

const withoutFolders = (name: string): string => name.replaceAll('/', '-');

/** The name for a new branch. Git cannot hold both `a` and `a/b`, so beside a branch `a` ours is `a-b`. */
export async function usableBranch(task: Task): Promise<string> {
  const name = configuredBranch(task);
  const [start = name] = name.split('/');
  const others = [...(await listBranches(task.repository, start)).keys()];
  return others.some((other) => name.startsWith(`${other}/`) || other.startsWith(`${name}/`))
    ? withoutFolders(name)
    : name;
}

export function isFromBranchOf(task: Named, { headBranch, fromFork }: Pull): boolean {
  const name = configuredBranch(task);
  return !fromFork && (headBranch === name || headBranch === withoutFolders(name));
}

/** For webhooks, which come before the config is read. */
export function mayBeOurBranch(name: string): boolean {
  return migrations.some(({ id }) => name.endsWith(id));
}
