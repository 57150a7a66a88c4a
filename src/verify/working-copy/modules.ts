import { chmodSync, constants, lstatSync, realpathSync, symlinkSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { type JsonObject, parseLeniently, stringsAt } from '../../packages/json.js';
import { atPlace, readInside } from '../../sandbox/shell/files.js';

// All of this is done before any of the repository's code runs in the folder.

/** A package in a `node_modules` folder. */
export interface InstalledPackage {
  /** Where `require` finds it, from the root. */
  readonly path: string;
  /** Where it really is. It differs for a workspace member, and for all that pnpm links. */
  readonly dir: string;
  readonly manifest: JsonObject;
}

const PACKAGE = /(?:^|\/)node_modules\/(?:@[^/]+\/)?[^/.@][^/]*$/;

/**
 * Copies a `node_modules` folder, and returns the paths of the packages in it. Hard links would let a script write to
 * the install that our type checker reads, and to pnpm's store. `root` is the new root as commands see it.
 */
export async function copyModules(from: string, to: string, root: string, dir: string): Promise<string[]> {
  const packages: string[] = [];
  const copyFolder = async (folder: string): Promise<void> => {
    const [entries] = await Promise.all([
      readdir(join(from, folder), { withFileTypes: true }),
      mkdir(join(to, folder)),
    ]);
    const copies = entries.map(async (entry) => {
      const path = `${folder}/${entry.name}`;
      const [source, target] = [join(from, path), join(to, path)];
      if (PACKAGE.test(path)) packages.push(path);
      if (entry.isDirectory()) await copyFolder(path);
      else if (entry.isSymbolicLink()) await symlink(await readlink(source), target);
      else if (entry.isFile() && folder.endsWith('/.bin')) {
        // pnpm's launchers hold the path of the install.
        await writeFile(target, (await readFile(source, 'latin1')).replaceAll(from, root), {
          encoding: 'latin1',
          mode: 0o755,
        });
      } else if (entry.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE);
    });
    // Nothing may still be writing when a failure has the folder removed.
    await Promise.allSettled(copies);
    await Promise.all(copies);
  };
  const modules = posix.join(dir, 'node_modules');
  if (!lstatSync(join(from, modules), { throwIfNoEntry: false })?.isDirectory()) return [];
  // A folder that cannot be reached but through a link gets nothing.
  if (atPlace(to, modules, true, () => true)) await copyFolder(modules);
  return packages.sort();
}

/** Leaves out a link that leads nowhere, or out of the folder. */
export function installedPackages(files: string, paths: readonly string[]): InstalledPackage[] {
  return paths.flatMap((path) => {
    const real = atPlace(files, path, false, (place) => realpathSync.native(place));
    if (!real?.startsWith(`${files}/`)) return [];
    const dir = real.slice(files.length + 1);
    return { path, dir, manifest: parseLeniently(readInside(files, `${dir}/package.json`)) };
  });
}

/** Fills `node_modules/.bin`, which npm and Yarn 1 are told to leave empty. Of two with one name, the first wins. */
export function linkPrograms(files: string, packages: readonly InstalledPackage[]): void {
  for (const { path, dir, manifest } of packages) {
    const { name, bin } = manifest;
    const modules = path.slice(0, path.lastIndexOf('node_modules/') + 'node_modules'.length);
    for (const [command, file] of Object.entries(typeof bin === 'string' ? { [String(name)]: bin } : stringsAt(bin))) {
      const target = posix.join(dir, posix.join('/', file));
      atPlace(files, target, false, (place) => lstatSync(place).isFile() && chmodSync(place, 0o755));
      atPlace(files, `${modules}/.bin/${posix.basename(command)}`, true, (place) =>
        symlinkSync(posix.relative(`/${modules}/.bin`, `/${target}`), place),
      );
    }
  }
}
