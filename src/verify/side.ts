import { constants, copyFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Tree } from '../../transforms/kit/migration.js';
import { readSettings } from '../packages/npm/catalogs.js';
import { type Installation, install } from '../packages/npm/install/install.js';
import { type Salvage, salvage } from '../packages/npm/install/salvage.js';
import type { Workbench } from '../packages/npm/install/workbench.js';
import { fileIn, isInside } from '../packages/paths.js';
import type { VerifyInput } from './input.js';
import { ownerFinder, type Scope } from './scope.js';
import { pointedAtSources, sourceFinder } from './sources.js';

/** Larger files are media or data, which neither check needs. */
const LARGEST_COPY_BYTES = 20 * 1024 * 1024;

/** Makes the workbench hold one side of the migration: the project installed, with its sources around it. */
export async function setUp(bench: Workbench, input: VerifyInput, scope: Scope, tree: Tree): Promise<Installation> {
  const installation = await install(bench, tree, scope.project, foldersOf(scope));
  if (installation.usable) laySources(bench, input, scope, tree, installation);
  return installation;
}

/** The same for a project that does not install, with those of its dependencies that can be had. */
export async function setUpInPart(bench: Workbench, input: VerifyInput, scope: Scope, tree: Tree): Promise<Salvage> {
  const installation = await salvage(bench, tree, scope.project, foldersOf(scope), scope.libraries);
  if (installation.usable) laySources(bench, input, scope, tree, installation);
  return installation;
}

const foldersOf = ({ members }: Scope): string[] => members.map(({ dir }) => dir);

function laySources(
  bench: Workbench,
  input: VerifyInput,
  { project }: Scope,
  tree: Tree,
  installation: Installation,
): void {
  // Files of other projects stay behind. Those above this one come along, for shared configs and sources.
  const ownerOf = ownerFinder(tree);
  const packageDirs = new Set(installation.packageDirs);
  const changed = new Set(input.changed);
  for (const path of tree.paths) {
    const owner = ownerOf(path) ?? '';
    if (path.split('/').includes('node_modules') || !(packageDirs.has(owner) || isInside(project.dir, owner))) continue;
    const [from, to] = [join(input.dir, path), join(bench.root, path)];
    mkdirSync(dirname(to), { recursive: true });
    if (changed.has(path)) writeFileSync(to, tree.read(path) ?? '');
    else if (statSync(from).size <= LARGEST_COPY_BYTES) copyFileSync(from, to, constants.COPYFILE_FICLONE);
  }

  for (const dir of packageDirs) {
    const file = fileIn(dir, 'package.json');
    if (tree.read(file) === undefined) continue;
    const manifest = pointedAtSources(readSettings(tree, file), sourceFinder(tree, dir));
    writeFileSync(join(bench.root, file), JSON.stringify(manifest, null, 2));
  }
}
