import type { DependencyChange, Finding, Migration, Package } from '../../transforms/kit/migration.js';
import { isInside } from '../packages/paths.js';
import { asCode, lineOf } from '../report/plain-text.js';
import { importersInOtherLanguages, isSource, type Unread } from './tree/unread.js';
import type { FolderTree } from './tree.js';

export const UNREAD_RULE = {
  id: 'unread',
  title: 'Tracked code that was not read',
  why: 'A submodule, a link out of the folder, a file outside a sparse checkout, a Git LFS pointer or an encrypted file may hold code that uses the old SDK through this package. Where the new SDK has other names, the old one stays installed for it.',
  before: '',
  after: '',
};

/** Keeps the old SDK in each package that provides it to code which no rule saw, and says where that code is. */
export function allowForUnreadCode(
  { id, detects, ecosystem }: Migration,
  tree: FolderTree,
  packages: readonly Package[],
  changes: readonly DependencyChange[],
): { dependencies: DependencyChange[]; findings: Finding[] } {
  const sdk = detects.name;
  const ofSdk = changes.filter(({ name }) => name === sdk);
  if (ofSdk.length === 0) return { dependencies: [...changes], findings: [] };
  const providers = packages
    .filter(({ dependencies }) => dependencies.some(({ name }) => name === sdk))
    .toSorted((a, b) => b.dir.length - a.dir.length);
  const changeFor = (path: string): DependencyChange | undefined => {
    const provider = providers.find(({ dir }) => isInside(path, dir));
    return ofSdk.find(({ manifest }) => manifest === provider?.manifest);
  };

  const isOfOtherEcosystem = ({ path }: Unread): boolean =>
    isSource(path) && /\.php$/i.test(path) !== (ecosystem === 'composer');
  const found = [...tree.unread(), ...importersInOtherLanguages(tree, sdk), ...vendoredUsers(tree, sdk)];
  const unread = found.filter((each) => !isOfOtherEcosystem(each) && changeFor(each.path));
  const kept = new Set(unread.map(({ path }) => changeFor(path)?.manifest));
  // One whose manifest names the SDK is reported as a vendored copy.
  const isNamed = (path: string): boolean => tree.vendored.read(`${path}/package.json`)?.includes(`"${sdk}"`) ?? false;
  const findings = unread
    .filter(({ path }) => !tree.ignored(path) && !tree.ignored(`${path}/`) && !isNamed(path))
    .map(({ path, is }): Finding => {
      const { manifest = path, range } = changeFor(path) ?? {};
      const advice = range
        ? `If it uses \`${sdk}\`, migrate it too: it gets the new version.`
        : `\`${sdk}\` stays installed for it. If it uses the SDK, or is handed one of its objects, migrate it too. Then remove the dependency.`;
      const message = `${asCode(path)} was not read, as it is ${is}. ${advice}`;
      // On the manifest, as what was not read has no line to link to.
      const line = lineOf(tree.read(manifest), `"${sdk}"`);
      return { rule: `${id}/${UNREAD_RULE.id}`, severity: 'check', file: manifest, line, message };
    });
  const isKept = ({ manifest, name, range }: DependencyChange): boolean => name === sdk && !range && kept.has(manifest);
  return { dependencies: changes.filter((change) => !isKept(change)), findings };
}

/** Nothing installs the dependencies of a vendored package, so it leans on those of the package around it. */
function vendoredUsers({ vendored }: FolderTree, sdk: string): Unread[] {
  const folders = vendored.paths.flatMap((path) => /^(.*)\/package\.json$/.exec(path)?.[1] ?? []);
  const users =
    folders.length > 0 ? vendored.paths.filter((path) => isSource(path) && vendored.read(path)?.includes(sdk)) : [];
  return folders
    .filter((folder) => users.some((path) => isInside(path, folder)))
    .map((path) => ({ path, is: 'a vendored package' }));
}
