import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Tree } from '../../transforms/kit/migration.js';
import { withoutBom } from '../packages/json.js';
import type { Outdated } from './detect.js';

/** Python SDKs that we can name as outdated, each with its first current major. No migration covers them. */
const CURRENT_MAJOR = new Map([
  ['mcp', 2],
  ['a2a-sdk', 1],
]);
const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock'];
const REQUIREMENT = /^\s*([\w.-]+)\s*(?:\[[^\]]*\])?\s*(\(?\s*[<>=!~@][^;#\\]*)?(?:[;#\\].*)?$/;

interface Requirement {
  readonly name: string;
  readonly range: string;
}

/** Throws when the manifest does not parse. */
export function outdatedPython(tree: Tree, manifest: string): Outdated[] {
  const found = requirements(manifest, withoutBom(tree.read(manifest) ?? '')).flatMap(({ name, range }) => {
    const current = CURRENT_MAJOR.get(name);
    if (current === undefined) return [];
    const locked = lockedVersion(tree, posix.dirname(manifest), name);
    const version = locked ?? /(?:^|,)\s*(?:>=?|===?|~=?|\^)?\s*(\d+(?:\.\d+)*)/.exec(range)?.[1];
    const capped = Number(/<\s*(\d+)/.exec(range)?.[1]) <= current;
    if (version === undefined ? !capped : Number.parseInt(version, 10) >= current) return [];
    const certain = locked !== undefined || capped || !range.includes('>');
    return [{ optIn: false, manifest, name, range, version, target: `${current}.x`, certain }];
  });
  return found.filter(({ name }, index) => found.findIndex((other) => other.name === name) === index);
}

function requirements(manifest: string, text: string): Requirement[] {
  if (manifest.endsWith('.py')) {
    return Array.from(
      text.replace(/^\s*#.*/gm, '').matchAll(/(["'])([\w.-]+(?:\[[^\]]*\])?\s*[<>=~][^"'\n]*)\1/g),
    ).flatMap((match) => fromString(match[2]));
  }
  if (!/(?:\.toml|Pipfile)$/.test(manifest)) return text.split(/\r?\n/).flatMap(fromString);

  const toml = parseToml(text);
  const poetry = at(toml, 'tool', 'poetry');
  const lists = [
    at(toml, 'project', 'dependencies'),
    at(toml, 'tool', 'uv', 'dev-dependencies'),
    ...valuesOf(at(toml, 'project', 'optional-dependencies')),
    ...valuesOf(at(toml, 'dependency-groups')),
  ];
  const tables = [
    at(toml, 'packages'),
    at(toml, 'dev-packages'),
    at(poetry, 'dependencies'),
    at(poetry, 'dev-dependencies'),
    ...valuesOf(at(poetry, 'group')).map((group) => at(group, 'dependencies')),
  ];
  return [...lists.flatMap(valuesOf).flatMap(fromString), ...tables.flatMap(fromTable)];
}

function fromString(value: unknown): Requirement[] {
  const [, name, range = ''] = (typeof value === 'string' && REQUIREMENT.exec(value)) || [];
  return name ? [{ name: normalised(name), range: range.replace(/[()]/g, '').trim() }] : [];
}

function fromTable(table: unknown): Requirement[] {
  return Object.entries(table ?? {}).map(([name, value]) => ({
    name: normalised(name),
    range: String(typeof value === 'string' ? value : (at(value, 'version') ?? '')),
  }));
}

/** A workspace keeps one lockfile at its root, so the nearest one above the manifest counts. */
function lockedVersion(tree: Tree, folder: string, name: string): string | undefined {
  const lock = LOCKFILES.map((file) => tree.read(posix.join(folder, file))).find((text) => text !== undefined);
  if (lock === undefined) return folder === '.' ? undefined : lockedVersion(tree, posix.dirname(folder), name);
  return new RegExp(`^name = "${name}"\\r?\\nversion = "([^"]+)"`, 'm').exec(lock)?.[1];
}

function normalised(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function at(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce(
    (inner, key) => (typeof inner === 'object' && inner !== null ? Reflect.get(inner, key) : undefined),
    value,
  );
}

function valuesOf(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null ? Object.values(value) : [];
}
