import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Tree } from '../../transforms/kit/migration.js';
import { pythonSdks } from '../../transforms/python-sdks.js';
import { objectAt, valueAt, withoutBom } from '../packages/json.js';
import type { Outdated } from './detect.js';

const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock'];
const REQUIREMENT = /^\s*([\w.-]+)\s*(?:\[[^\]]*\])?\s*(\(?\s*[<>=!~@][^;#\\]*)?(?:[;#\\].*)?$/;

interface Requirement {
  readonly name: string;
  readonly range: string;
}

/** Throws when the manifest does not parse. */
export function outdatedPython(tree: Tree, manifest: string): Outdated[] {
  const found = requirements(manifest, withoutBom(tree.read(manifest) ?? '')).flatMap(({ name, range }) => {
    const current = pythonSdks.get(name);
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
  const poetry = valueAt(toml, 'tool', 'poetry');
  const lists = [
    valueAt(toml, 'project', 'dependencies'),
    valueAt(toml, 'tool', 'uv', 'dev-dependencies'),
    ...valuesOf(valueAt(toml, 'project', 'optional-dependencies')),
    ...valuesOf(valueAt(toml, 'dependency-groups')),
  ];
  const tables = [
    valueAt(toml, 'packages'),
    valueAt(toml, 'dev-packages'),
    valueAt(poetry, 'dependencies'),
    valueAt(poetry, 'dev-dependencies'),
    ...valuesOf(valueAt(poetry, 'group')).map((group) => valueAt(group, 'dependencies')),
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
    range: String(typeof value === 'string' ? value : (valueAt(value, 'version') ?? '')),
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

/** The items of a list, or the values of a table. */
function valuesOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : Object.values(objectAt(value));
}
