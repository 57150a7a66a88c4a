import picomatch from 'picomatch';
import type { DependencyChange, Migration, Package, Tree } from '../../transforms/kit/migration.js';
import { type JsonObject, readJsonOrYaml, valueAt } from '../packages/json.js';
import { type Project, projectsOf } from '../packages/npm/projects.js';
import { ancestors, dirOf, fileIn } from '../packages/paths.js';

const CONFIG = '.changeset/config.json';

/** What one migration did. */
export interface Release {
  readonly migration: Migration;
  readonly packages: readonly Package[];
  readonly changedFiles: readonly string[];
  readonly dependencies: readonly DependencyChange[];
  /** The manifests of packages whose own API takes or gives objects of the SDK. */
  readonly newApis: readonly string[];
}

/** A changeset for each project that keeps them, by path. A package that an earlier one of ours names is left out. */
export function changesetsFor(tree: Tree, release: Release): Map<string, string> {
  const files = new Map<string, string>();
  if (release.migration.ecosystem !== 'npm' || !tree.paths.some((path) => path.endsWith(CONFIG))) return files;
  for (const project of projectsOf(tree).filter(({ dir }) => tree.read(fileIn(dir, CONFIG)) !== undefined)) {
    const stem = fileIn(project.dir, `.changeset/sdkshift-${release.migration.id}`);
    const pathOf = (count: number): string => (count === 0 ? `${stem}.md` : `${stem}-${count + 1}.md`);
    const earlier: string[] = [];
    for (let text = tree.read(pathOf(0)); text !== undefined; text = tree.read(pathOf(earlier.length)))
      earlier.push(text);

    const named = new Set(earlier.flatMap((text) => text.split(/\r?\n/).map((line) => line.replace(/["']|:.*/g, ''))));
    const lines = versionedPackages(tree, project, release)
      .filter(({ name = '' }) => !named.has(name))
      .map((member) => `${JSON.stringify(member.name)}: ${bumpOf(tree, member, release)}\n`);
    if (lines.length > 0)
      files.set(pathOf(earlier.length), `---\n${lines.join('')}---\n\nMigrate ${release.migration.title}.\n`);
  }
  return files;
}

/** Changesets refuses a file that names a package outside the workspace, or mixes skipped packages with others. */
function versionedPackages(tree: Tree, { dir, members }: Project, release: Release): Package[] {
  const { packages, changedFiles, dependencies } = release;
  const config = readJsonOrYaml(tree, fileIn(dir, CONFIG));
  const named = new Set(packages.filter(({ name }) => name).map((member) => member.dir));
  const changed = new Set(
    [...changedFiles, ...dependencies.map(({ manifest }) => manifest)].map((path) =>
      ancestors(dirOf(path)).find((at) => named.has(at)),
    ),
  );
  // The root of a workspace is not one of its packages.
  const dirs = members.length > 1 ? members.slice(1) : members;
  const root = packages.find((member) => member.dir === dir);
  return packages.filter(
    (member) =>
      dirs.includes(member.dir) &&
      changed.has(member.dir) &&
      versionOf(tree, member) !== undefined &&
      !isIgnored(member, config) &&
      (!member.private || versionsPrivate(config, root)),
  );
}

/** The last pattern that matches decides, and one that starts with `!` takes a package back. */
function isIgnored({ name = '' }: Package, { ignore }: JsonObject): boolean {
  const patterns = Array.isArray(ignore) ? ignore.map(String).filter((pattern) => /[^!]/.test(pattern)) : [];
  return patterns.findLast((pattern) => picomatch.isMatch(name, pattern.replace(/^!/, '')))?.startsWith('!') === false;
}

/** Changesets 3 no longer does so unless it is told to. */
function versionsPrivate(config: JsonObject, root: Package | undefined): boolean {
  const setting = [config.privatePackages, valueAt(config, 'privatePackages', 'version')].find(
    (value) => typeof value === 'boolean',
  );
  const cli = root?.dependencies.find(({ name }) => name === '@changesets/cli')?.version;
  return setting ?? (cli !== undefined && Number.parseInt(cli, 10) < 3);
}

function bumpOf(tree: Tree, member: Package, { migration, dependencies, newApis }: Release): string {
  const breaks = dependencies.some(
    ({ manifest, section }) => manifest === member.manifest && ['engines', 'peerDependencies'].includes(section),
  );
  if (breaks || newApis.includes(member.manifest)) return versionOf(tree, member)?.startsWith('0.') ? 'minor' : 'major';
  // What is asked for adds something. The rest keeps a package as its users know it.
  return migration.optIn ? 'minor' : 'patch';
}

function versionOf(tree: Tree, { manifest }: Package): string | undefined {
  const { version } = readJsonOrYaml(tree, manifest);
  return typeof version === 'string' && version ? version : undefined;
}
