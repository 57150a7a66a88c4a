import { posix } from 'node:path';
import { isTestFile } from '../../migration.js';
import { importsOf } from '../rewrite/imports/editor.js';
import { printTemplate } from '../rewrite/templates.js';
import type { SourceFile } from '../syntax/source-file.js';
import { canShareModule, commonFolderOf, neighboursAmong, specifierFor, usualEnding } from './new-modules.js';

/** A file that needs one of a template's exports. */
export interface TemplateUse {
  readonly file: SourceFile;
  readonly name: string;
}

/**
 * Adds what these uses need of a template, as one module for each package and language.
 * The function that it returns imports an export into one of the files, and gives its local name.
 */
export function addModule(
  stem: string,
  template: string,
  uses: readonly TemplateUse[],
): (file: SourceFile, name: string) => string {
  const paths = new Map<SourceFile, string>();
  for (const { file } of uses) {
    if (paths.has(file)) continue;
    const served = uses.filter((use) => canShareModule(file, use.file));
    const neighbours = neighboursAmong(served.map((use) => use.file));
    const [model = file] = neighbours;
    const path = freePath(model, commonFolderOf(neighbours), stem);
    writeModule(path, template, [...new Set(served.map(({ name }) => name))], model);
    for (const use of served) paths.set(use.file, path);
  }
  return (file, name) => importFrom(file, paths.get(file) ?? stem, name);
}

/** Adds a module with these exports of a template, in the language and style of a model. */
export function writeModule(path: string, template: string, names: readonly string[], model: SourceFile): void {
  const source = template.replace(/,(?=\n\s*[)}\]])/g, model.style.trailingComma ? ',' : '');
  model.project.added.set(path, printTemplate(source, names, model));
}

/** Imports an export of an added module into a file, and gives its local name. */
export function importFrom(file: SourceFile, path: string, name: string): string {
  const extension = posix.extname(path);
  const ending = (file.typed ? usualEnding(file, extension) : undefined) ?? extension.replace('ts', 'js');
  return importsOf(file).name(specifierFor(file, path.slice(0, -extension.length)) + ending, name);
}

export function freePath({ project, path }: SourceFile, folder: string, wanted: string): string {
  // Jest takes every file in `__tests__` for a test, and what only tests use must not count as shipped.
  const home = folder.replace(/(^|\/)__tests__(\/.*)?$/, '') || '.';
  const kind = isTestFile(path) && !isTestFile(`${home}/`) ? '.test-helper' : '';
  const taken = [...project.tree.paths, ...project.added.keys()];
  let stem = posix.join(home, wanted);
  while (taken.some((other) => other.startsWith(`${stem}.`))) stem += '-helper';
  return stem + kind + posix.extname(path).replace(/x$/, '');
}
