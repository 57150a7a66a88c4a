import { type JsonObject, objectAt, parseLeniently, stringsAt, withoutBom } from '../../json.js';
import type { Manager } from './managers.js';
import { type Operator, PUBLIC_REGISTRIES, PUBLIC_REGISTRY } from './operator.js';
import { Refusal } from './refusal.js';

/** A download address: the registry, then `name/-/name-1.0.0.tgz` or `@scope/name/-/…`. */
const TARBALL = /(https?:\/\/[^\s"']*?\/)((?:@[\w.-]+(?:\/|%2[fF]))?[\w.-]+\/-\/)(?:@[\w.-]+\/)?([^\s"'/]+?\.tgz)/g;

/** pnpm 11 and later put a document about pnpm itself in front, which earlier releases cannot read. */
function splitPreamble(text: string, manager: Manager): [preamble: string, body: string] {
  const plain = withoutBom(text).replaceAll('\r\n', '\n');
  const end = manager.family === 'pnpm' ? plain.lastIndexOf('\n---\n') : -1;
  return end === -1 ? ['', plain] : [plain.slice(0, end + 5), plain.slice(end + 5)];
}

/** The lockfile as the manager gets it: what the public registry held is fetched from the operator's. */
export function stagedLockfile(text: string, manager: Manager, operator: Operator): string {
  return splitPreamble(text, manager)[1].replace(PUBLIC_REGISTRIES, () => operator.registry);
}

/** The manager's output in the manner of the old file, so that the diff holds only what had to change. */
export function restoredLockfile(old: string, fresh: string, manager: Manager, operator: Operator): string {
  const [preamble, before] = splitPreamble(old, manager);
  const format = (text: string): string | undefined =>
    /(?:lockfileVersion"?: ['"]?|^__metadata:\s+version: )(\d+)/m.exec(text)?.[1];
  if (format(before) && format(before) !== format(fresh)) {
    throw new Refusal(`its format would change from ${format(before)} to ${format(fresh)}`);
  }

  let text = withOldAddresses(before, fresh, manager, operator);
  if (manager.family === 'npm') text = withOldNpmEntries(before, text);
  if (manager.family === 'berry') text = withOldBerryEntries(before, text);
  const leaked = operator.routes.allowed.find(
    ({ host, href }) => href !== PUBLIC_REGISTRY && text.includes(host) && !before.includes(host),
  );
  if (leaked) throw new Refusal('it would hold the address of the registry that sdkshift uses');
  return (
    (old.startsWith('\uFEFF') ? '\uFEFF' : '') +
    (preamble + text).replaceAll('\n', old.includes('\r\n') ? '\r\n' : '\n')
  );
}

function withOldAddresses(before: string, fresh: string, manager: Manager, operator: Operator): string {
  const old = [...before.matchAll(TARBALL)];
  const known = new Map(old.map(([url, , name, file]) => [`${name}${file}`, url]));
  const registries = old.map(([, registry]) => registry ?? '');
  const usual =
    registries.find((registry) => registry.match(PUBLIC_REGISTRIES) || registry === operator.registry) ??
    (manager.family === 'yarn' ? 'https://registry.yarnpkg.com/' : PUBLIC_REGISTRY);
  const text = fresh.replace(TARBALL, (url, registry: string, name: string, file: string) => {
    const isScopedRegistry = registry !== operator.registry && registries.includes(registry);
    return known.get(name + file) ?? (isScopedRegistry ? url : usual + name + file);
  });
  // Bun leaves the address empty for the public registry.
  return manager.family === 'bun'
    ? text.replace(/", "(https:\/\/registry\.npmjs\.org\/[^"]+)"/g, (all, url: string) =>
        before.includes(url) ? all : '", ""',
      )
    : text;
}

/** npm releases differ in what else they note (`license`, `libc`, `peer`), so an entry that did not move stays as it was. */
function withOldNpmEntries(before: string, fresh: string): string {
  const [old, next] = [parseLeniently(before), parseLeniently(fresh)];
  const oldEntries = objectAt(old, 'packages');
  const entries = Object.entries(objectAt(next, 'packages')).map(([key, entry]) => [key, objectAt(entry)] as const);
  const isKept = (key: string, entry: JsonObject): boolean =>
    key.includes('node_modules/') && key in oldEntries && objectAt(oldEntries, key).version === entry.version;
  const nowRequired = new Set(
    entries.flatMap(([key, entry]) =>
      Object.keys(stringsAt(entry, 'dependencies')).filter(
        (name) => !(name in stringsAt(oldEntries, key, 'dependencies')),
      ),
    ),
  );
  const hasAddresses = before.includes('"resolved": "http') || !before.includes('"integrity"');

  const packages = entries.map(([key, entry]) => {
    const was = objectAt(oldEntries, key);
    if (key === '') return [key, { ...entry, name: was.name }];
    if (!isKept(key, entry)) return [key, hasAddresses || entry.link ? entry : { ...entry, resolved: undefined }];
    const flags = ['dev', 'optional', 'devOptional', 'extraneous'];
    if (nowRequired.has(key.replace(/.*node_modules\//, ''))) flags.push('peer');
    if (flags.some((flag) => was[flag] !== entry[flag])) return [key, { ...entry, resolved: was.resolved }];
    return [key, was];
  });
  // Without a name in the manifest, npm writes the folder's, which here is a scratch folder's.
  const merged = { ...next, name: old.name, ...(next.packages ? { packages: Object.fromEntries(packages) } : {}) };
  const indent = /^[ \t]+/m.exec(before)?.[0] ?? '  ';
  return JSON.stringify(merged, null, indent) + (/\s*$/.exec(before)?.[0] ?? '');
}

/** Yarn's built-in patches have a hash that differs by release, and the staged manifests had no `built` flags. */
function withOldBerryEntries(before: string, fresh: string): string {
  const header = (block: string): string => block.slice(0, block.indexOf('\n'));
  const old = new Map(
    before
      .trimEnd()
      .split('\n\n')
      .map((block) => [header(block), block]),
  );
  const meta = /^ {2}dependenciesMeta:\n(?: {4}.*\n)+/m;
  const blocks = fresh
    .trimEnd()
    .split('\n\n')
    .map((block) => {
      const was = old.get(header(block));
      if (was && header(block).includes('builtin<')) return was;
      const oldMeta = was && meta.exec(was)?.[0];
      if (!oldMeta?.includes('built:')) return block;
      return block.replace(meta, '').replace(/^(?= {2}(?:peerDependenciesMeta|bin|languageName):)/m, () => oldMeta);
    });
  return `${blocks.join('\n\n')}\n`;
}
