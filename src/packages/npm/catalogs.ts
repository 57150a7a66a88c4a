import { createRequire } from 'node:module';
import type { Tree } from '../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, parseLeniently, stringsAt } from '../json.js';
import { ancestors, fileIn } from '../paths.js';

/** A map of ranges that `catalog:` refers to, and where it is written. */
export interface Catalog {
  readonly file: string;
  readonly keys: readonly string[];
  readonly ranges: Readonly<Record<string, string>>;
}

/** Where pnpm, Yarn and Bun keep their catalogs. */
const homes: readonly (readonly [file: string, ...keys: string[]])[] = [
  ['pnpm-workspace.yaml'],
  ['.yarnrc.yml'],
  ['package.json', 'workspaces'],
  ['package.json'],
];

/** A JSON or YAML file of settings; empty when it is missing or broken. */
export function readSettings(tree: Tree, file: string): JsonObject {
  const text = tree.read(file);
  if (text === undefined || file.endsWith('.json')) return parseLeniently(text);
  // Required here so that repositories without such a file never load the parser.
  const yaml: typeof import('yaml') = createRequire(import.meta.url)('yaml');
  return parseLeniently(text, (source) => yaml.parse(source, { logLevel: 'error' }));
}

export type CatalogFinder = (dir: string, range: string) => Catalog | undefined;

/** Finds the catalog that a range such as `catalog:` or `catalog:name` means in a folder. */
export function catalogFinder(tree: Tree): CatalogFinder {
  const parsed = new Map<string, JsonObject>();
  return (dir, range) => {
    if (!range.startsWith('catalog:')) return undefined;
    const name = range.slice('catalog:'.length).trim() || 'default';
    const places = name === 'default' ? [['catalog'], ['catalogs', name]] : [['catalogs', name]];
    for (const at of ancestors(dir)) {
      for (const [fileName, ...prefix] of homes) {
        const file = fileIn(at, fileName);
        const settings = parsed.get(file) ?? readSettings(tree, file);
        parsed.set(file, settings);
        const keys = places
          .map((place) => [...prefix, ...place])
          .find((path) => Object.keys(objectAt(settings, ...path)).length > 0);
        if (keys) return { file, keys, ranges: stringsAt(settings, ...keys) };
      }
    }
    return undefined;
  };
}
