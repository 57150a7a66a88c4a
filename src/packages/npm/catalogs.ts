import type { Tree } from '../../../transforms/kit/migration.js';
import { type JsonObject, objectAt, readJsonOrYaml, stringsAt } from '../json.js';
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
        const settings = parsed.get(file) ?? readJsonOrYaml(tree, file);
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
