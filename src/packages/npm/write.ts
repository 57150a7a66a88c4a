import type { Tree } from '../../../transforms/kit/migration.js';
import { editJson } from '../edit-json.js';
import { editYaml } from '../edit-yaml.js';
import { readJsonOrYaml, stringsAt } from '../json.js';
import type { StyledChange } from '../package-system.js';
import { ancestors, dirOf, fileIn, isInside } from '../paths.js';
import { inStyleOf, isWithin } from '../range-style.js';
import { type Catalog, catalogFinder } from './catalogs.js';
import { lockfileCache, npm, sections } from './read.js';

interface Edit {
  readonly file: string;
  readonly keys: readonly string[];
  readonly value: string | undefined;
}

/** A dependency as a manifest has it before the changes. */
interface Declared {
  readonly manifest: string;
  readonly section: string;
  readonly name: string;
  readonly written: string;
  readonly range: string;
  readonly catalog: Catalog | undefined;
  readonly change: StyledChange | undefined;
}

export function apply(tree: Tree, changes: readonly StyledChange[]): Map<string, string> {
  const declared = declarations(tree, changes);
  const edits = [
    ...changes.flatMap((change) => dependencyEdits(change, declared)),
    ...overrideEdits(tree, changes, declared),
  ];
  const files = new Map<string, string>();
  // Removals come last, so that a section which loses its only entry and gains another keeps its place.
  for (const { file, keys, value } of edits.toSorted((a, b) => Number(!a.value) - Number(!b.value))) {
    const edit = file.endsWith('.json') ? editJson : editYaml;
    files.set(file, edit(files.get(file) ?? tree.read(file) ?? '', keys, value));
  }
  return new Map([...files].filter(([file, text]) => text !== tree.read(file)));
}

function declarations(tree: Tree, changes: readonly StyledChange[]): Declared[] {
  const findCatalog = catalogFinder(tree);
  const names = new Set(changes.map((change) => change.name));
  return tree.paths
    .filter((path) => /(^|\/)package\.json$/.test(path))
    .flatMap((manifest) => {
      const json = readJsonOrYaml(tree, manifest);
      return sections.flatMap((section) =>
        Object.entries(stringsAt(json, section))
          .filter(([name]) => names.has(name))
          .map(([name, written]) => {
            const catalog = findCatalog(dirOf(manifest), written);
            const change = changes.findLast((c) => c.manifest === manifest && c.section === section && c.name === name);
            return { manifest, section, name, written, range: catalog?.ranges[name] ?? written, catalog, change };
          }),
      );
    });
}

function dependencyEdits(change: StyledChange, declared: readonly Declared[]): Edit[] {
  const { manifest, section, under, name, range } = change;
  if (under) return [{ file: manifest, keys: [section, under, name], value: range }];
  const inManifest = (value: string | undefined): Edit => ({ file: manifest, keys: [section, name], value });
  const neighbours = declared.filter((entry) => entry.manifest === manifest && entry.section === section);
  const own = neighbours.find((entry) => entry.name === name);

  // A package that replaces one from a catalog goes into that catalog too.
  const { catalog, written } = own ?? neighbours.find((entry) => entry.catalog && entry.change) ?? {};
  if (!catalog || (!own && !range)) {
    const dropsPeer = section === 'peerDependencies' && !range;
    const meta: Edit = { file: manifest, keys: ['peerDependenciesMeta', name], value: undefined };
    return dropsPeer ? [inManifest(range), meta] : [inManifest(range)];
  }

  const inCatalog: Edit = { file: catalog.file, keys: [...catalog.keys, name], value: range };
  const users = declared.filter((entry) => entry.name === name && isSameCatalog(entry.catalog, catalog));
  if (!range) {
    const unused = users.every((user) => user.change && !user.change.range);
    return unused ? [inManifest(undefined), inCatalog] : [inManifest(undefined)];
  }
  // Members that are not migrated keep the catalog's version.
  const allMove = users.every((user) => user.change && (user.change.range ?? range) === range);
  if (allMove) return [inManifest(written), inCatalog];
  return [inManifest(isWithin(catalog.ranges[name], change.needed ?? range) ? written : range)];
}

function isSameCatalog(a: Catalog | undefined, b: Catalog): boolean {
  return a?.file === b.file && a.keys.join() === b.keys.join();
}

const overrideHomes: readonly (readonly [file: string, ...keys: string[]])[] = [
  ['package.json', 'overrides'],
  ['package.json', 'resolutions'],
  ['package.json', 'pnpm', 'overrides'],
  ['pnpm-workspace.yaml', 'overrides'],
];

/** An override that pins a changed package would undo the change, or stop the install. */
function overrideEdits(tree: Tree, changes: readonly StyledChange[], declared: readonly Declared[]): Edit[] {
  const lockfilesIn = lockfileCache(tree);
  const roots = new Set(changes.flatMap((change) => ancestors(dirOf(change.manifest))));
  return [...roots].flatMap((root) =>
    overrideHomes.flatMap(([fileName, ...keys]) => {
      const file = fileIn(root, fileName);
      return Object.entries(stringsAt(readJsonOrYaml(tree, file), ...keys)).flatMap(([key, pin]): Edit[] => {
        const name = key.replace(/^\*\*\//, '');
        const here = (entry: { name: string; manifest: string }): boolean =>
          entry.name === name && isInside(entry.manifest, root);
        const changed = changes.filter((change) => here(change) && sections.includes(change.section));
        if (changed.length === 0) return [];
        const set = (value: string | undefined): Edit[] => [{ file, keys: [...keys, key], value }];
        const { range, needed = range, release } = changed.find((change) => change.range) ?? {};
        const stayers = declared.filter((entry) => here(entry) && !entry.change);
        const neededByOthers = lockfilesIn(root).some((lockfile) => lockfile.isNeededByOthers(name));

        if (range && needed) {
          if (pin.startsWith('$') || pin.startsWith('catalog:') || isWithin(pin, range)) return [];
          // Raising the pin would force the new major on packages written for the old one.
          if (neededByOthers || stayers.some((entry) => !isWithin(entry.range, needed))) return set(undefined);
          return set(release ? inStyleOf(pin, range, release, npm.toNpmRange) : range);
        }
        if (!neededByOthers && stayers.length === 0) return set(undefined);
        // The pin still has work to do, but what it refers to may be going.
        const target = declared.find((entry) => here(entry) && entry.change);
        return /^(\$|catalog:)/.test(pin) && target ? set(target.range) : [];
      });
    }),
  );
}
