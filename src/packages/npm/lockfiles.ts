import { createRequire } from 'node:module';
import { type JsonObject, objectAt, parseLeniently, stringsAt, withoutBom } from '../json.js';
import { lockedGraph } from '../locked-graph.js';
import { ancestors, fileIn } from '../paths.js';
import { parseOutline } from './outline.js';

export interface Locked {
  readonly version?: string;
  readonly peers: Readonly<Record<string, string>>;
  readonly requires: readonly string[];
  /** The versions of a package that are installed for its sake. */
  installs(name: string): string[];
}

/** What we read from a lockfile, whichever manager wrote it. Folders are relative to the lockfile's. */
export interface Lockfile {
  /** The folders of the workspace members that it records. Yarn 1 records none. */
  members(): string[];
  /** `range` is as the manifest has it. */
  find(dir: string, name: string, range: string): Locked | undefined;
  /** Whether a package from a registry depends on `name`. */
  isNeededByOthers(name: string): boolean;
}

const readers: Readonly<Record<string, (text: string) => Lockfile>> = {
  'pnpm-lock.yaml': readPnpm,
  'bun.lock': readBun,
  'yarn.lock': readYarn,
  'npm-shrinkwrap.json': readNpm,
  'package-lock.json': readNpm,
};

export const lockfileNames: readonly string[] = Object.keys(readers);

export function parseLockfile(name: string, text: string): Lockfile | undefined {
  return readers[name]?.(withoutBom(text));
}

function locked(entry: JsonObject, installs: Locked['installs'], version: unknown = entry.version): Locked {
  const requires = ['dependencies', 'optionalDependencies', 'requires'].flatMap((section) =>
    Object.keys(stringsAt(entry, section)),
  );
  const peers = stringsAt(entry, 'peerDependencies');
  return { ...(typeof version === 'string' && { version }), peers, requires, installs };
}

/** Names with their ranges, or for pnpm their references. An optional peer is installed for another's sake. */
function neededBy(entry: JsonObject): [string, string][] {
  const optional = [Object.keys(objectAt(entry, 'peerDependenciesMeta')), entry.optionalPeers].flat();
  const isOptionalPeer = (name: string): boolean =>
    optional.includes(name) && String(objectAt(entry, 'peerDependenciesMeta', name).optional) !== 'false';
  const loose = { ...stringsAt(entry, 'peerDependencies'), ...stringsAt(entry, 'optionalDependencies') };
  return Object.entries({
    ...Object.fromEntries(Object.entries(loose).filter(([name]) => !isOptionalPeer(name))),
    ...stringsAt(entry, 'requires'),
    ...stringsAt(entry, 'dependencies'),
  });
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function anyNeeds(entries: readonly unknown[], name: string): boolean {
  const sections = ['dependencies', 'optionalDependencies', 'peerDependencies', 'requires'];
  return entries.some((entry) => sections.some((section) => name in stringsAt(entry, section)));
}

function readNpm(text: string): Lockfile {
  const json = parseLeniently(text);
  const packages = objectAt(json, 'packages');
  const version1 = objectAt(json, 'dependencies');
  const installed = json.packages ? packages : Object.fromEntries(byFolder(version1, ''));
  const resolve = (dir: string, name: string): string | undefined => {
    const key = ancestors(dir)
      .map((at) => fileIn(at, `node_modules/${name}`))
      .find((path) => path in installed);
    const { link, resolved } = objectAt(installed, key ?? '');
    return link ? String(resolved) : key;
  };
  const beneath = lockedGraph((key) => {
    const entry = objectAt(installed, key);
    const needs = neededBy(entry).map(([name]) => resolve(key, name));
    return { name: textOf(entry.name) ?? key.replace(/.*node_modules\//, ''), version: textOf(entry.version), needs };
  });
  return {
    members: () =>
      Object.keys(packages).filter((key) => !key.includes('node_modules/') && !objectAt(packages, key).extraneous),
    find(dir, name) {
      const key = (json.packages ? dir in packages : dir === '') ? resolve(dir, name) : undefined;
      return key === undefined ? undefined : locked(objectAt(installed, key), (other) => beneath(key, other));
    },
    isNeededByOthers(name) {
      const keys = Object.keys(installed).filter((key) => key.includes('node_modules/'));
      return anyNeeds(
        keys.map((key) => installed[key]),
        name,
      );
    },
  };
}

/** The nested entries of npm's format 1, under the keys that later formats give them. */
function byFolder(entries: JsonObject, dir: string): [string, unknown][] {
  return Object.entries(entries).flatMap(([name, entry]) => {
    const key = fileIn(dir, `node_modules/${name}`);
    return [[key, entry], ...byFolder(objectAt(entry, 'dependencies'), key)];
  });
}

function readPnpm(text: string): Lockfile {
  const lock = parseOutline(text);
  const packages = objectAt(lock, 'packages');
  const entryOf = (name: string, reference: string): JsonObject => {
    // Keys are `name@1.0.0` in format 9, `/name@1.0.0(peer@2)` in 6 and `/name/1.0.0_peer@2` in 5.
    const bare = reference.replace(/\(.*/, '');
    const keys = [`${name}@${bare}`, `/${name}@${reference}`, `/${name}/${reference}`, bare, reference];
    return {
      version: /(?:^|[@/])(\d+\.\d+\.\d+[^_/]*)(?:_.*)?$/.exec(bare)?.[1],
      ...objectAt(lock, 'snapshots', reference),
      ...objectAt(lock, 'snapshots', `${name}@${reference}`),
      ...objectAt(packages, keys.find((key) => key in packages) ?? ''),
    };
  };
  const beneath = lockedGraph((key) => {
    const [name = '', reference = ''] = key.split('\n');
    const entry = entryOf(name, reference);
    // pnpm lists the peers that it has resolved among the dependencies, and the others have no reference.
    const isOptionalPeer = (other: string): boolean =>
      objectAt(entry, 'peerDependenciesMeta', other).optional === 'true';
    const needs = neededBy({ ...entry, peerDependencies: {} }).filter(([other]) => !isOptionalPeer(other));
    return { name, version: textOf(entry.version), needs: needs.map((pair) => pair.join('\n')) };
  });
  return {
    members: () => Object.keys(objectAt(lock, 'importers')),
    find(dir, name) {
      // The lockfile of a lone package may have no importers, and is then itself the root's.
      const importer = objectAt(lock.importers ?? { '.': lock }, dir || '.');
      const reference = ['dependencies', 'devDependencies', 'optionalDependencies']
        .map((section) => stringsAt(importer, section, name).version ?? stringsAt(importer, section)[name])
        .find(Boolean);
      if (!reference) return undefined;
      return locked(entryOf(name, reference), (other) => beneath(`${name}\n${reference}`, other));
    },
    isNeededByOthers: (name) =>
      anyNeeds([...Object.values(packages), ...Object.values(objectAt(lock, 'snapshots'))], name),
  };
}

function readYarn(text: string): Lockfile {
  const entries = new Map<string, JsonObject>();
  for (const [key, entry] of Object.entries(parseOutline(text))) {
    for (const descriptor of key.split(', ')) entries.set(descriptor.replaceAll('"', ''), objectAt(entry));
  }
  const resolve = (name: string, range: string): string | undefined =>
    [`${name}@${range}`, `${name}@npm:${range}`].find((key) => entries.has(key));
  const beneath = lockedGraph((key) => {
    const entry = entries.get(key) ?? {};
    // Yarn installs no peer.
    const needs = neededBy({ ...entry, peerDependencies: {} }).map((pair) => resolve(...pair));
    return { name: key.slice(0, key.indexOf('@', 1)), version: textOf(entry.version), needs };
  });
  return {
    members: () =>
      [...entries.values()].flatMap(({ resolution }) => /@workspace:(.*)/.exec(String(resolution))?.[1] ?? []),
    find(_dir, name, range) {
      const key = resolve(name, range);
      return key === undefined ? undefined : locked(entries.get(key) ?? {}, (other) => beneath(key, other));
    },
    isNeededByOthers: (name) =>
      anyNeeds(
        [...entries.values()].filter((entry) => !String(entry.resolution).includes('@workspace:')),
        name,
      ),
  };
}

function readBun(text: string): Lockfile {
  // Required here so that repositories without Bun never load the parser.
  const jsonc: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  const json = parseLeniently(text, jsonc.parse);
  const packages = objectAt(json, 'packages');
  const details = (entry: unknown): JsonObject =>
    objectAt(Array.isArray(entry) ? entry.find((part) => typeof part === 'object') : undefined);
  const identify = (entry: unknown): { name: string; version?: string } => {
    const id = Array.isArray(entry) ? String(entry[0]) : '';
    return { name: id.slice(0, id.indexOf('@', 1)), version: /@(\d+\.\d+\.\d+\S*)$/.exec(id)?.[1] };
  };
  // A key is the names of the packages that it is nested in, and its own.
  const resolve = (from: string, name: string): string | undefined => {
    const above = from.match(/(?:@[^/]+\/)?[^/]+/g) ?? [];
    const keys = above.map((_, index) => [...above.slice(0, above.length - index), name].join('/'));
    return [...keys, name].find((key) => Array.isArray(packages[key]));
  };
  const beneath = lockedGraph((key) => ({
    ...identify(packages[key]),
    needs: neededBy(details(packages[key])).map(([name]) => resolve(key, name)),
  }));
  return {
    members: () => Object.keys(objectAt(json, 'workspaces')),
    find(dir, name) {
      if (!(dir in objectAt(json, 'workspaces'))) return undefined;
      const key = resolve(textOf(objectAt(json, 'workspaces', dir).name) ?? '', name);
      if (key === undefined) return undefined;
      return locked(details(packages[key]), (other) => beneath(key, other), identify(packages[key]).version);
    },
    isNeededByOthers: (name) => anyNeeds(Object.values(packages).map(details), name),
  };
}
