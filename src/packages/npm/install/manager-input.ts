import { stringify } from 'yaml';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { isBinary } from '../../binary.js';
import { type JsonObject, objectAt, readJsonOrYaml, stringsAt } from '../../json.js';
import { fileIn, isInside, relativeTo } from '../../paths.js';
import { type Project, workspaceGlobs } from '../projects.js';
import { sections } from '../read.js';
import { CannotInstall } from './cannot-install.js';
import { lockfileForManager } from './lockfile-text.js';
import { declaredManager, isPnpmWorkspace, type Manager } from './managers.js';
import { hostNpmKnows } from './programs.js';
import { dateLimitOf, harmlessBunfig } from './release-age.js';
import { harmlessNpmrc, harmlessSettings, isForeign, registriesNamedIn } from './repository-settings.js';
import {
  foreignRegistry,
  requireInsideRepository,
  requireSafeLockfile,
  requireSafePatch,
  requireSafeRange,
} from './safety.js';
import type { ScratchCopy } from './scratch-copy.js';
import { addStandIns } from './stand-ins/index.js';

/** All that a package manager gets to see of a project. */
export interface ManagerInput {
  readonly project: Project;
  readonly manager: Manager;
  /** Texts by tree path. */
  readonly files: ReadonlyMap<string, string>;
  /** The folders of the members, and of the packages that they link to. */
  readonly packageDirs: readonly string[];
  /** For Yarn 2 and later, whose one settings file also has to hold the operator's. */
  readonly yarnSettings: JsonObject;
  /** Whether only a lockfile is wanted, in which git and URL dependencies can stay as they are. */
  readonly lockOnly: boolean;
  /** Gives those their entries back in the lockfile that the manager wrote. */
  withoutStandIns(lockText: string): string;
}

/** The fields that a lockfile records or that decide what is installed. */
const FIELDS = `name version private license bin engines os cpu libc funding workspaces overrides resolutions catalog
  catalogs patchedDependencies trustedDependencies peerDependenciesMeta bundleDependencies bundledDependencies`.split(
  /\s+/,
);

/** Rewrites a project's manifests and settings to what is harmless. Throws `CannotInstall` where that cannot be done. */
export function managerInputOf(
  copy: ScratchCopy,
  tree: Tree,
  project: Project,
  manager: Manager,
  lockOnly: boolean,
): ManagerInput {
  const { operator } = copy;
  const { dir } = project;
  const files = new Map<string, string>();
  const packageDirs = new Set(project.members);
  const lockfile = fileIn(dir, manager.lockfile);
  const lockText = tree.read(lockfile);
  const pinnedBy = lockOnly ? lockText : '';
  const settingsIn = (name: string): JsonObject =>
    harmlessSettings(fileIn(dir, name), readJsonOrYaml(tree, fileIn(dir, name)), packageDirs, pinnedBy);
  const yarnSettings = settingsIn('.yarnrc.yml');

  if (manager.family === 'pnpm' && isPnpmWorkspace(tree, project)) {
    const packages = project.members.map((member) => relativeTo(dir, member).replace(/[^\w@/ .-]/g, '?') || '.');
    files.set(fileIn(dir, 'pnpm-workspace.yaml'), stringify({ ...settingsIn('pnpm-workspace.yaml'), packages }));
  }
  const { name: declared, major } = declaredManager(tree, project);
  const unread = declared === 'pnpm' && Number(major) >= 11 ? { pnpm: undefined } : {};
  // The set grows as links are found.
  for (const packageDir of packageDirs) {
    const file = fileIn(packageDir, 'package.json');
    if (packageDir === dir || tree.read(file) !== undefined) {
      files.set(
        file,
        `${JSON.stringify({ ...harmlessManifest(tree, packageDir, manager, packageDirs, pinnedBy), ...unread }, null, 2)}\n`,
      );
    }
  }
  const npmrc = tree.read(fileIn(dir, '.npmrc')) ?? '';
  const dateLimit = manager.family === 'npm' && npmrc ? dateLimitOf(npmrc, hostNpmKnows('min-release-age')) : '';
  files.set(fileIn(dir, '.npmrc'), harmlessNpmrc(npmrc) + dateLimit);
  const bunfig = fileIn(dir, 'bunfig.toml');
  if (manager.family === 'bun') files.set(bunfig, harmlessBunfig(tree.read(bunfig) ?? ''));

  if (lockText !== undefined && isBinary(lockfile)) {
    files.set(lockfile, lockText);
  } else if (lockText !== undefined) {
    requireSafeLockfile(lockfile, lockText, copy, lockOnly);
    files.set(lockfile, lockfileForManager(lockText, manager, operator));
  } else if (manager.family === 'berry') {
    files.set(lockfile, '');
  }

  const texts = [...files.values(), JSON.stringify(yarnSettings)];
  const uses = (scope: string): boolean => texts.some((text) => text.includes(`${scope}/`));
  const foreign = registriesNamedIn(tree, dir).find((named) => isForeign(named, operator, uses));
  if (foreign) throw foreignRegistry(foreign.file, foreign.url);
  for (const path of tree.paths.filter(
    (candidate) => /\.(?:patch|diff)$/.test(candidate) && isInside(candidate, dir),
  )) {
    if (!texts.some((text) => text.includes(path.slice(path.lastIndexOf('/') + 1)))) continue;
    requireSafePatch(path, tree.read(path) ?? '');
    files.set(path, tree.read(path) ?? '');
  }
  const withoutStandIns = lockOnly ? addStandIns(files, dir, manager) : (text: string): string => text;
  return { project, manager, files, packageDirs: [...packageDirs], yarnSettings, lockOnly, withoutStandIns };
}

function harmlessManifest(tree: Tree, dir: string, { family }: Manager, links: Set<string>, pinnedBy = ''): JsonObject {
  const file = fileIn(dir, 'package.json');
  const json = readJsonOrYaml(tree, file);
  for (const key of [...sections, 'overrides', 'resolutions', 'catalog', 'catalogs']) {
    for (const link of requireSafeRange(file, dir, key, objectAt(json, key), pinnedBy)) links.add(link);
  }
  harmlessSettings(
    file,
    { ...objectAt(json, 'workspaces'), patchedDependencies: json.patchedDependencies },
    links,
    pinnedBy,
  );
  const { workspaces, name, bin } = json;
  const globs = [...workspaceGlobs(tree, dir), workspaces, objectAt(workspaces).packages].flat();
  for (const glob of globs.filter((entry) => typeof entry === 'string')) {
    if (/\.\.|[{,(|][/~.]/.test(glob)) throw new CannotInstall(`\`${file}\` has a workspace outside its folder`);
    requireInsideRepository(file, dir, glob.replace(/^!+/, ''));
  }
  for (const path of [name, bin, ...Object.entries(stringsAt(bin)).flat()]) {
    if (typeof path === 'string' && path.includes('..')) requireInsideRepository(file, '', path);
  }

  const { directory, linkDirectory } = objectAt(json, 'publishConfig');
  if (typeof directory === 'string') requireInsideRepository(file, dir, directory);

  // To Yarn, `built` overrides the setting that turns scripts off.
  const meta = Object.entries(objectAt(json, 'dependenciesMeta')).map(([key, value]) => [
    key,
    family === 'berry' ? { ...objectAt(value), built: undefined } : value,
  ]);
  const scripts = Object.keys(stringsAt(json, 'scripts'));
  return {
    ...Object.fromEntries(Object.entries(json).filter(([key]) => FIELDS.includes(key) || sections.includes(key))),
    // npm records that there is an install script, so the names stay.
    scripts: Object.fromEntries(scripts.map((script) => [script, 'exit 0'])),
    ...(meta.length > 0 && { dependenciesMeta: Object.fromEntries(meta) }),
    ...(typeof directory === 'string' && { publishConfig: { directory, linkDirectory } }),
    pnpm: harmlessSettings(file, objectAt(json, 'pnpm'), links, pinnedBy),
  };
}
