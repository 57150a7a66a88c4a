import { createRequire } from 'node:module';
import { type JsonObject, objectAt, parseLeniently, stringsAt, withoutBom } from '../json.js';
import { ancestors, fileIn } from '../paths.js';
import { parseOutline } from './outline.js';

export interface Locked {
  readonly version?: string;
  readonly peers: Readonly<Record<string, string>>;
  readonly requires: readonly string[];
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

function locked(entry: JsonObject, version: unknown = entry.version): Locked {
  const requires = ['dependencies', 'optionalDependencies', 'requires'].flatMap((section) =>
    Object.keys(stringsAt(entry, section)),
  );
  return { ...(typeof version === 'string' && { version }), peers: stringsAt(entry, 'peerDependencies'), requires };
}

function anyNeeds(entries: readonly unknown[], name: string): boolean {
  const sections = ['dependencies', 'optionalDependencies', 'peerDependencies', 'requires'];
  return entries.some((entry) => sections.some((section) => name in stringsAt(entry, section)));
}

function readNpm(text: string): Lockfile {
  const json = parseLeniently(text);
  const packages = objectAt(json, 'packages');
  const version1 = objectAt(json, 'dependencies');
  return {
    members: () =>
      Object.keys(packages).filter((key) => !key.includes('node_modules/') && !objectAt(packages, key).extraneous),
    find(dir, name) {
      if (!json.packages) return dir === '' && name in version1 ? locked(objectAt(version1, name)) : undefined;
      if (!(dir in packages)) return undefined;
      const key = ancestors(dir)
        .map((at) => fileIn(at, `node_modules/${name}`))
        .find((path) => path in packages);
      if (key === undefined) return undefined;
      const entry = objectAt(packages, key);
      return locked(entry.link ? objectAt(packages, String(entry.resolved)) : entry);
    },
    isNeededByOthers(name) {
      const installed = Object.keys(packages).filter((key) => key.includes('node_modules/'));
      return anyNeeds([...installed.map((key) => packages[key]), ...Object.values(version1)], name);
    },
  };
}

function readPnpm(text: string): Lockfile {
  const lock = parseOutline(text);
  const packages = objectAt(lock, 'packages');
  return {
    members: () => Object.keys(objectAt(lock, 'importers')),
    find(dir, name) {
      // The lockfile of a lone package may have no importers, and is then itself the root's.
      const importer = objectAt(lock.importers ?? { '.': lock }, dir || '.');
      const reference = ['dependencies', 'devDependencies', 'optionalDependencies']
        .map((section) => stringsAt(importer, section, name).version ?? stringsAt(importer, section)[name])
        .find(Boolean);
      if (!reference) return undefined;
      // Keys are `name@1.0.0` in format 9, `/name@1.0.0(peer@2)` in 6 and `/name/1.0.0_peer@2` in 5.
      const bare = reference.replace(/\(.*/, '');
      const keys = [`${name}@${bare}`, `/${name}@${reference}`, `/${name}/${reference}`, bare, reference];
      const entry = {
        ...objectAt(lock, 'snapshots', `${name}@${reference}`),
        ...objectAt(packages, keys.find((key) => key in packages) ?? ''),
      };
      return locked(entry, entry.version ?? /(?:^|[@/])(\d+\.\d+\.\d+[^_/]*)(?:_.*)?$/.exec(bare)?.[1]);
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
  return {
    members: () =>
      [...entries.values()].flatMap(({ resolution }) => /@workspace:(.*)/.exec(String(resolution))?.[1] ?? []),
    find(_dir, name, range) {
      const entry = entries.get(`${name}@${range}`) ?? entries.get(`${name}@npm:${range}`);
      return entry && locked(entry);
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
  return {
    members: () => Object.keys(objectAt(json, 'workspaces')),
    find(dir, name) {
      if (!(dir in objectAt(json, 'workspaces'))) return undefined;
      const entry = packages[`${objectAt(json, 'workspaces', dir).name}/${name}`] ?? packages[name];
      return Array.isArray(entry) ? locked(details(entry), /@(\d+\.\d+\.\d+\S*)$/.exec(entry[0])?.[1]) : undefined;
    },
    isNeededByOthers: (name) => anyNeeds(Object.values(packages).map(details), name),
  };
}
