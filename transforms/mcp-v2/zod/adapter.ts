import { posix } from 'node:path';
import {
  canShareModule,
  commonFolderOf,
  neighboursAmong,
  specifierFor,
  usualEnding,
} from '../../kit/js/project/new-modules.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { printTemplate, readTemplate } from '../../kit/js/rewrite/templates.js';
import type { Space } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { endsOnZod4, zodPlan } from './plan.js';
import { ZOD, ZOD_V3 } from './versions.js';

export const ADAPTER = 'fromZod3';
export const ADAPTER_TYPE = 'Advertised';

/** A helper file, and the files that import it. */
export interface Adapter {
  readonly path: string;
  readonly text: string;
  readonly owner?: Package;
  readonly users: readonly SourceFile[];
}

/** One for each package, and one more for each further language that the package registers schemas in. */
export const adaptersOf = perProject((project): Adapter[] => {
  const files = [...new Set([...zodPlan(project).adapted.keys()].map(({ call }) => fileOf(call)))];
  const adapters: Adapter[] = [];
  for (const file of files) {
    if (adapters.some(({ users }) => users.includes(file))) continue;
    const users = files.filter((other) => canShareModule(file, other));
    const neighbours = neighboursAmong(users);
    const [model = file] = neighbours;

    const taken = [...project.tree.paths, ...adapters.map(({ path }) => path)];
    let stem = posix.join(commonFolderOf(neighbours), 'from-zod3');
    while (taken.some((path) => path.startsWith(`${stem}.`))) stem += '-adapter';
    const path = stem + posix.extname(model.path).replace(/x$/, '');
    adapters.push({ path, text: printAdapter(model), owner: ownerOf(project, file.path), users });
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

function printAdapter(model: SourceFile): string {
  const source = readTemplate('mcp-v2', model.typed ? 'from-zod3' : 'from-zod3-untyped')
    .replace(ZOD_V3, endsOnZod4(model.project, model.path) ? ZOD_V3 : ZOD)
    .replace(/,(?=\n\s*[)}])/g, model.style.trailingComma ? ',' : '');
  return printTemplate(source, [ADAPTER, ADAPTER_TYPE], model);
}
