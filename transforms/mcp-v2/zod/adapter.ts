import { posix } from 'node:path';
import {
  canShareModule,
  commonFolderOf,
  neighboursAmong,
  specifierFor,
  usualEnding,
} from '../../kit/js/project/new-modules.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { printTemplate, readTemplate } from '../../kit/js/rewrite/templates.js';
import type { Space } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { endsOnZod4, zodPlan } from './plan.js';
import type { SchemaSite } from './sites.js';
import { majorOfValue } from './values.js';
import { v1HadZod3, ZOD, ZOD_V3 } from './versions.js';
import { foreignSuppliersOf } from './zod4.js';

export const ADAPTER_TYPE = 'Advertised';

/** A helper file, and the files that import it. */
export interface Adapter {
  readonly path: string;
  readonly text: string;
  readonly owner?: Package;
  readonly users: readonly SourceFile[];
  /** The functions that it exports. */
  readonly names: readonly string[];
}

/** The function that takes a site's schemas. Where the major cannot be told, it is looked up at run time, as v1 did. */
export function adapterFor(site: SchemaSite): string {
  const majors = new Set([...site.parts.values].map((value) => majorOfValue(value, site.call)));
  const isTyped = majors.size > 0 && fileOf(site.call).typed;
  const unsure = (!site.traced && !isTyped) || majors.size > 1 || foreignSuppliersOf(site).length > 0;
  return unsure && !v1HadZod3(fileOf(site.call)) ? 'fromZod' : `fromZod${site.major}`;
}

/** One for each package, and one more for each further language that the package registers schemas in. */
export const adaptersOf = perProject((project): Adapter[] => {
  const sites = [...zodPlan(project).adapted.keys()];
  const files = [...new Set(sites.map(({ call }) => fileOf(call)))];
  const adapters: Adapter[] = [];
  for (const file of files) {
    if (adapters.some(({ users }) => users.includes(file))) continue;
    const users = files.filter((other) => canShareModule(file, other));
    const neighbours = neighboursAmong(users);
    const [model = file] = neighbours;

    const names = [...new Set(sites.filter(({ call }) => canShareModule(file, fileOf(call))).map(adapterFor))];
    const taken = [...project.tree.paths, ...adapters.map(({ path }) => path)];
    let stem = posix.join(commonFolderOf(neighbours), names.join() === 'fromZod3' ? 'from-zod3' : 'from-zod');
    while (taken.some((path) => path.startsWith(`${stem}.`))) stem += '-adapter';
    const path = stem + posix.extname(model.path).replace(/x$/, '');
    adapters.push({ path, text: printAdapter(model, names), names, owner: ownerOf(project, file.path), users });
  }
  return adapters;
});

/** The local name of one of the adapter's exports; undefined when the file's package has no adapter. */
export function adapterName(file: SourceFile, name: string, space: Space = 'value'): string | undefined {
  const adapter = adaptersOf(file.project).find(({ users }) => users.some((user) => canShareModule(user, file)));
  if (!adapter) return undefined;
  const extension = posix.extname(adapter.path);
  const ending = (file.typed ? usualEnding(file, extension) : undefined) ?? extension.replace('ts', 'js');
  return importsOf(file).name(specifierFor(file, adapter.path.slice(0, -extension.length)) + ending, name, space);
}

const hasExactOptionals = ({ tree }: Project): boolean =>
  tree.paths.some(
    (path) =>
      /(^|\/)tsconfig[^/]*\.json$/.test(path) &&
      /^\s*"exactOptionalPropertyTypes"\s*:\s*true/m.test(tree.read(path) ?? ''),
  );

function printAdapter(model: SourceFile, names: readonly string[]): string {
  const source = readTemplate('mcp-v2', 'from-zod')
    // Earlier releases of v1 let a callback's arguments lack their optional keys.
    .replace('ShapeArgs<Schema>', v1HadZod3(model) ? 'ObjectArgs<Schema>' : '$&')
    // Only the SDK is given the result, and it takes `undefined` for a key that is left out.
    .replace(
      /(?<=: |as )Advertised<Schema>/g,
      hasExactOptionals(model.project) ? 'Advertised<NonNullable<Schema>>' : '$&',
    )
    .replace(ZOD_V3, endsOnZod4(model.project, model.path) ? ZOD_V3 : ZOD)
    .replace(/,(?=\n\s*[)}])/g, model.style.trailingComma ? ',' : '');
  return printTemplate(source, [...names, ADAPTER_TYPE], model);
}
