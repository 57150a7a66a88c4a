import { posix } from 'node:path';
import { objectAt, stringsAt } from '../../../json.js';
import { fileIn } from '../../../paths.js';
import { parseOutline } from '../../outline.js';
import { isRemoteRange } from '../pinned-sources.js';
import { NAME, type StandIn } from './stand-in.js';

const ID = /(?:https?|git\+\w+):\/\/[^\s'(),}]*[^\s'(),}:]/g;
const OWN_ID = new RegExp(String.raw`(specifier: )?file:(?:\.\./)*(\.${NAME}-\d+)`, 'g');

/** For format 9, in which `withOldEntries` brings back the resolution. Each becomes a folder with only a manifest. */
export const forPnpm: StandIn = (files, dir, lockfile) => {
  const text = files.get(lockfile) ?? '';
  const lock = parseOutline(text);
  const packages = Object.keys(objectAt(lock, 'packages')).flatMap((key) => {
    const [, name = '', id = ''] = /^(@?[^@]+)@(.*)/.exec(key) ?? [];
    return lock.snapshots && isRemoteRange(id) ? { key, name, id } : [];
  });
  const folders = new Map(packages.map(({ id }, index) => [id, `.${NAME}-${index}`]));
  const folderOf = (reference: string): string | undefined =>
    folders.get(reference.replace(/\(.*/s, '').match(ID)?.[0] ?? '');

  for (const { key, name, id } of packages) {
    const snapshot = Object.entries(objectAt(lock, 'snapshots')).find(([each]) => `${each}(`.startsWith(`${key}(`));
    const entry = { ...objectAt(lock, 'packages', key), ...objectAt(snapshot?.[1]) };
    files.set(fileIn(dir, `${folders.get(id)}/package.json`), JSON.stringify(manifestOf(name, entry, folderOf)));
  }

  const specifiers = new Map<string, string>();
  for (const [importer, sections] of Object.entries(objectAt(lock, 'importers'))) {
    const path = posix.join(dir, importer, 'package.json');
    for (const dependency of Object.values(objectAt(sections)).flatMap((section) => Object.values(objectAt(section)))) {
      const { specifier = '', version = '' } = stringsAt(dependency);
      const [folder, manifest] = [folderOf(version), files.get(path)];
      if (!folder || !manifest || !isRemoteRange(specifier)) continue;
      // A second way of naming the same package could not be told from the first afterwards.
      if ((specifiers.get(folder) ?? specifier) !== specifier) continue;
      specifiers.set(folder, specifier);
      const local = `"file:${posix.relative(`/${importer}`, `/${folder}`)}"`;
      files.set(path, manifest.replaceAll(JSON.stringify(specifier), local));
    }
  }

  const named = new Map([...specifiers].map(([folder, specifier]) => [specifier, folder]));
  const local = text
    // pnpm 12 refuses a lockfile in which a remote specifier resolves to a folder.
    .replace(/(?<=^ +specifier: )'?(.*?)'?$/gm, (all, specifier: string) =>
      named.has(specifier) ? `file:${named.get(specifier)}` : all,
    )
    .replace(/^( {2}\S.*\n {4}resolution: ).*/gm, (all, head: string) =>
      folderOf(head) ? `${head}{directory: ${folderOf(head)}, type: directory}` : all,
    )
    .replace(ID, (id) => (folders.has(id) ? `file:${folders.get(id)}` : id));
  files.set(lockfile, local);
  const ids = new Map([...folders].map(([id, folder]) => [folder, id]));
  return (fresh) =>
    fresh.replace(OWN_ID, (all, key: string | undefined, folder: string) =>
      key ? key + (specifiers.get(folder) ?? ids.get(folder)) : (ids.get(folder) ?? all),
    );
};

/** It asks for exactly what the lockfile gave the real package. */
function manifestOf(name: string, entry: object, folderOf: (reference: string) => string | undefined): object {
  const peerDependencies = stringsAt(entry, 'peerDependencies');
  const rangeOf = (version: string): string =>
    folderOf(version) ? `file:../${folderOf(version)}` : version.replace(/^(?=.+@)/, 'npm:');
  const ranges = (section: string): object =>
    Object.fromEntries(
      Object.entries(stringsAt(entry, section))
        .filter(([dependency]) => !(dependency in peerDependencies))
        .map(([dependency, reference]) => [dependency, rangeOf(reference.replace(/\(.*/, ''))]),
    );
  const optionalPeers = Object.keys(objectAt(entry, 'peerDependenciesMeta')).map((peer) => [peer, { optional: true }]);
  return {
    name,
    version: stringsAt(entry).version,
    dependencies: ranges('dependencies'),
    optionalDependencies: ranges('optionalDependencies'),
    peerDependencies,
    peerDependenciesMeta: Object.fromEntries(optionalPeers),
  };
}
