import type { Ecosystem, Finding, Tree } from '../../../../transforms/kit/migration.js';
import { readPackages } from '../../../packages/manifests.js';
import { dirOf, isInside, relativeTo } from '../../../packages/paths.js';

/** A blocker for each manifest of `head` whose lockfile is one that was made for other dependencies. */
export function staleLockfiles(
  rule: string,
  ecosystem: Ecosystem,
  lockfiles: readonly string[],
  { base, ours, head }: Readonly<Record<'base' | 'ours' | 'head', Tree>>,
): Finding[] {
  const declared = (tree: Tree): Map<string, string> =>
    new Map(
      readPackages(tree, ecosystem).map(({ manifest, dependencies }) => [
        manifest,
        String(dependencies.map(({ section, name, range }) => `${section} ${name} ${range}`).sort()),
      ]),
    );
  const earlier = [ours, base].map((tree) => ({ tree, declared: declared(tree) }));
  const closestFirst = lockfiles.toSorted((a, b) => dirOf(b).length - dirOf(a).length);
  return [...declared(head)].flatMap(([file, dependencies]): Finding[] => {
    const lockfile = closestFirst.find((path) => isInside(file, dirOf(path)));
    const text = lockfile && head.read(lockfile);
    // A package that is merely beneath a workspace is not in its lockfile.
    if (!lockfile || !text?.includes(relativeTo(dirOf(lockfile), dirOf(file)))) return [];
    const madeFor = earlier.find(({ tree }) => tree.read(lockfile) === text)?.declared.get(file);
    if (madeFor === undefined || madeFor === dependencies) return [];
    const message = `Its dependencies have changed and \`${lockfile}\` has not. Run your package manager's install, and commit the lockfile.`;
    return [{ rule, severity: 'blocker', file, line: 1, message }];
  });
}
