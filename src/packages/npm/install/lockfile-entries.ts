import { type JsonObject, objectAt, parseLeniently, stringsAt } from '../../json.js';
import type { Manager } from './managers.js';

/** Our release of a manager is not the project's. This undoes what it writes differently about untouched packages. */
export function withOldEntries(before: string, fresh: string, { family }: Manager): string {
  if (family === 'npm') return withOldNpmEntries(before, fresh);
  if (family === 'pnpm') return withOldPnpmEntries(before, fresh);
  if (family === 'berry') return withOldBerryEntries(before, fresh);
  const hadConfigVersion = family !== 'bun' || before.includes('"configVersion"');
  return hadConfigVersion ? fresh : fresh.replace(/^ +"configVersion": 0,\n/m, '');
}

/** Since format 9, `packages` holds only what the registry says of each version (`deprecated`, `libc`). */
function withOldPnpmEntries(before: string, fresh: string): string {
  const section = /^packages:\n.*?(?=^snapshots:)/ms;
  const entry = /^( {2}\S.*)\n(?: {4}.*\n)+/gm;
  const old = new Map([...(section.exec(before)?.[0] ?? '').matchAll(entry)].map(([text, key]) => [key, text]));
  return fresh.replace(section, (packages) => packages.replace(entry, (text, key: string) => old.get(key) ?? text));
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

/** Yarn's built-in patches have a hash that differs by release, and the manifests that it saw had no `built` flags. */
function withOldBerryEntries(before: string, fresh: string): string {
  const header = (block: string): string => block.slice(0, block.indexOf('\n'));
  const blocksOf = (text: string): string[] => text.trimEnd().split('\n\n');
  const old = new Map(blocksOf(before).map((block) => [header(block), block]));
  const meta = /^ {2}dependenciesMeta:\n(?: {4}.*\n)+/m;
  const blocks = blocksOf(fresh).map((block) => {
    const was = old.get(header(block));
    if (was && header(block).includes('builtin<')) return was;
    const oldMeta = was && meta.exec(was)?.[0];
    if (!oldMeta?.includes('built:')) return block;
    return block.replace(meta, '').replace(/^(?= {2}(?:peerDependenciesMeta|bin|languageName):)/m, () => oldMeta);
  });
  return `${blocks.join('\n\n')}\n`;
}
