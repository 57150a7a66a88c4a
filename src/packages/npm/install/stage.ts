import { stringify } from 'yaml';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, stringsAt } from '../../json.js';
import { fileIn, isInside, relativeTo } from '../../paths.js';
import { readSettings } from '../catalogs.js';
import { type Project, workspaceGlobs } from '../projects.js';
import { sections } from '../read.js';
import { stagedLockfile } from './lockfile-text.js';
import { isPnpmWorkspace, type Manager } from './managers.js';
import type { Operator } from './operator.js';
import { Refusal } from './refusal.js';
import { vetRegistries, vettedNpmrc, vettedSettings } from './settings.js';
import { vetLockfile, vetPatch, vetPath, vetRange } from './vet.js';

/** All that a package manager gets to see of a project. */
export interface Stage {
  readonly project: Project;
  readonly manager: Manager;
  /** Texts by tree path. */
  readonly files: ReadonlyMap<string, string>;
  /** The folders of the members, and of the packages that they link to. */
  readonly packageDirs: readonly string[];
  /** For Yarn 2 and later, whose one settings file also has to hold the operator's. */
  readonly yarnSettings: JsonObject;
}

/** The fields that a lockfile records or that decide what is installed. */
const FIELDS = `name version private license bin engines os cpu libc funding workspaces overrides resolutions catalog
  catalogs patchedDependencies trustedDependencies peerDependenciesMeta bundleDependencies bundledDependencies`.split(
  /\s+/,
);

/** Rewrites a project's manifests and settings to what is harmless. Throws a `Refusal` where that cannot be done. */
export function stage(tree: Tree, project: Project, manager: Manager, operator: Operator, confined: boolean): Stage {
  const { dir } = project;
  const files = new Map<string, string>();
  const packageDirs = new Set(project.members);
  const settingsIn = (name: string): JsonObject =>
    vettedSettings(fileIn(dir, name), dir, readSettings(tree, fileIn(dir, name)), packageDirs);
  const yarnSettings = settingsIn('.yarnrc.yml');

  if (manager.family === 'pnpm' && isPnpmWorkspace(tree, project)) {
    const packages = project.members.map((member) => relativeTo(dir, member).replace(/[^\w@/ .-]/g, '?') || '.');
    files.set(fileIn(dir, 'pnpm-workspace.yaml'), stringify({ ...settingsIn('pnpm-workspace.yaml'), packages }));
  }
  // The set grows as links are found.
  for (const packageDir of packageDirs) {
    const file = fileIn(packageDir, 'package.json');
    if (packageDir === dir || tree.read(file) !== undefined) {
      files.set(file, `${JSON.stringify(vettedManifest(tree, packageDir, manager, packageDirs), null, 2)}\n`);
    }
  }
  files.set(fileIn(dir, '.npmrc'), vettedNpmrc(tree.read(fileIn(dir, '.npmrc')) ?? ''));

  const lockfile = fileIn(dir, manager.lockfile);
  const lockText = tree.read(lockfile);
  if (lockText !== undefined) {
    vetLockfile(lockfile, lockText, operator, confined);
    files.set(lockfile, stagedLockfile(lockText, manager, operator));
  } else if (manager.family === 'berry') {
    files.set(lockfile, '');
  }

  const texts = [...files.values(), JSON.stringify(yarnSettings)];
  vetRegistries(tree, dir, operator, (scope) => texts.some((text) => text.includes(`${scope}/`)));
  for (const path of tree.paths.filter(
    (candidate) => /\.(?:patch|diff)$/.test(candidate) && isInside(candidate, dir),
  )) {
    if (!texts.some((text) => text.includes(path.slice(path.lastIndexOf('/') + 1)))) continue;
    vetPatch(path, tree.read(path) ?? '');
    files.set(path, tree.read(path) ?? '');
  }
  return { project, manager, files, packageDirs: [...packageDirs], yarnSettings };
}

function vettedManifest(tree: Tree, dir: string, { family }: Manager, links: Set<string>): JsonObject {
  const file = fileIn(dir, 'package.json');
  const json = readSettings(tree, file);
  for (const key of [...sections, 'overrides', 'resolutions', 'catalog', 'catalogs']) {
    for (const link of vetRange(file, dir, key, objectAt(json, key))) links.add(link);
  }
  vettedSettings(file, dir, { ...objectAt(json, 'workspaces'), patchedDependencies: json.patchedDependencies }, links);
  const { workspaces, name, bin } = json;
  const globs = [...workspaceGlobs(tree, dir), workspaces, objectAt(workspaces).packages].flat();
  for (const glob of globs.filter((entry) => typeof entry === 'string')) {
    if (/\.\.|[{,(|][/~.]/.test(glob)) throw new Refusal(`\`${file}\` has a workspace outside its folder`);
    vetPath(file, dir, glob.replace(/^!+/, ''));
  }
  for (const path of [name, bin, ...Object.entries(stringsAt(bin)).flat()]) {
    if (typeof path === 'string' && path.includes('..')) vetPath(file, '', path);
  }

  const { directory, linkDirectory } = objectAt(json, 'publishConfig');
  if (typeof directory === 'string') vetPath(file, dir, directory);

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
    pnpm: vettedSettings(file, dir, objectAt(json, 'pnpm'), links),
  };
}
