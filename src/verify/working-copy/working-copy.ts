import { constants, copyFileSync, lstatSync, readlinkSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import type { Tree } from '../../../transforms/kit/migration.js';
import { CannotInstall } from '../../packages/npm/install/cannot-install.js';
import { managerOfProject, managersOfScripts } from '../../packages/npm/install/managers.js';
import { offlineTools } from '../../packages/npm/install/offline-tools.js';
import type { ScratchCopy } from '../../packages/npm/install/scratch-copy.js';
import { dirOf, fileIn } from '../../packages/paths.js';
import { gitFiles } from '../../sandbox/git.js';
import { atPlace, bytesInside, writeInside } from '../../sandbox/shell/files.js';
import { openShell, quoted, type Shell } from '../../sandbox/shell/shell.js';
import type { InstalledProject, ProjectContext, Side } from '../check.js';
import { type AddonBuilder, addonBuilder, compilerFolders } from './addons.js';
import { buildable, type FailedScript, runInstallScripts } from './install-scripts.js';
import { copyModules, type InstalledPackage, installedPackages, linkPrograms } from './modules.js';

/** One side as its owner would have it: every tracked file, real manifests, dependencies installed, their scripts run. */
export interface WorkingCopy extends Shell {
  readonly packages: readonly InstalledPackage[];
  readonly failedInstallScripts: readonly FailedScript[];
  readonly buildAddons: AddonBuilder;
  /** Like `read`, for a file that is not text. */
  readBytes(path: string): Buffer | undefined;
}

/** Beyond this many files, a commit of them all is no longer cheap. */
const MOST_COMMITTED = 10_000;
const GIT_MS = 60_000;

/** Makes a working copy in the empty folder `base`. It takes the packages from the shared install, and gives none back. */
export async function makeWorkingCopy(
  side: Side,
  base: string,
  scratch: ScratchCopy,
  context: ProjectContext & Pick<InstalledProject, 'withInstalled'>,
): Promise<WorkingCopy> {
  const { project, members, [side]: tree } = context;
  const manager = managerOfProject(tree, project);
  const { shell, files, paths } = await context.withInstalled(side, async (installed) => {
    const sandbox = await context.sandbox();
    if (typeof sandbox === 'string') throw new CannotInstall(sandbox);
    const tools = await offlineTools(scratch, managersOfScripts(tree, project));
    const { shell, files } = openShell(sandbox, base, { ...tools, dirs: [...tools.dirs, ...compilerFolders()] });
    copyTrackedFiles(side, files, context);
    // Yarn 2 and later run nothing unless the lockfile matches the manifests.
    const lockfile = fileIn(project.dir, manager.lockfile);
    if (manager.family === 'berry') writeInside(files, lockfile, context.installs[side]?.lockText ?? '');
    const copies = project.members.map((dir) => copyModules(installed, files, shell.root, dir));
    return { shell, files, paths: (await Promise.all(copies)).flat() };
  });

  const direct = new Set(members.flatMap(({ dependencies }) => dependencies.map(({ name }) => name)));
  const packages = installedPackages(files, paths);
  const rank = (name: unknown): number => (direct.has(String(name)) ? 0 : 1);
  linkPrograms(
    files,
    packages.toSorted((a, b) => rank(a.manifest.name) - rank(b.manifest.name)),
  );
  await startRepository(shell, tree.paths.length);
  const install = { tree, project, manager, packages };
  return {
    ...shell,
    packages,
    failedInstallScripts: await runInstallScripts(shell, install),
    buildAddons: addonBuilder(shell, buildable(install)),
    readBytes: (path) => bytesInside(files, path),
  };
}

/** Gives the copy a repository of its own with a clean tree. Hook installers, version stamps and `git diff` need one. */
function startRepository(copy: Shell, fileCount: number): Promise<void> {
  return commitAfter(copy, [
    'git init -q -b main',
    'git config user.name sdkshift',
    'git config user.email sdkshift@localhost',
    'mkdir -p .git/info && echo node_modules > .git/info/exclude',
    ...(fileCount > MOST_COMMITTED ? [] : ["git add --force -- . ':(exclude,glob)**/node_modules/**'"]),
  ]);
}

/** Brings files of the copy up to date with the tree, and leaves git nothing to report of them. */
export function commitFiles(copy: WorkingCopy, tree: Tree, paths: readonly string[]): Promise<void> {
  for (const path of paths) copy.write(path, tree.read(path) ?? '');
  return commitAfter(copy, [`git --literal-pathspecs add --force -- ${paths.map(quoted).join(' ')}`]);
}

async function commitAfter(copy: Shell, commands: readonly string[]): Promise<void> {
  const commit = 'git -c core.hooksPath=/dev/null -c gc.auto=0 commit -q --allow-empty -m sdkshift';
  // A fixed date, so that a build that stamps the commit comes out the same each time.
  const env = { GIT_AUTHOR_DATE: '2020-01-01T00:00:00Z', GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' };
  await copy.run([...commands, commit].join(' && '), { dir: '', timeoutMs: GIT_MS, env });
}

/** The tree's files, and those that git has and a tree leaves out: vendored packages, and links that stay inside. */
function copyTrackedFiles(side: Side, files: string, { dir, before, changed, [side]: tree }: ProjectContext): void {
  const listed = gitFiles(dir);
  const inTree = new Set(before.paths);
  const others = listed.ok ? listed.records.filter((path) => !inTree.has(path)) : [];
  const isChanged = new Set(changed);
  for (const path of [...tree.paths, ...others]) {
    if (path.split('/').includes('node_modules')) continue;
    atPlace(dir, path, false, (source) => {
      const stats = lstatSync(source);
      if (stats.isFile()) {
        atPlace(files, path, true, (target) => copyFileSync(source, target, constants.COPYFILE_FICLONE));
      } else if (stats.isSymbolicLink() && staysInside(path, readlinkSync(source))) {
        atPlace(files, path, true, (target) => symlinkSync(readlinkSync(source), target));
      }
    });
    if (isChanged.has(path)) writeInside(files, path, tree.read(path) ?? '');
  }
}

function staysInside(link: string, target: string): boolean {
  return !posix.isAbsolute(target) && !/^\.\.(?:\/|$)/.test(posix.join(dirOf(link), target));
}
