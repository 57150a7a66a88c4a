import { posix } from 'node:path';
import { type Code, code, join } from '../../kit/edits.js';
import { canShareModule, commonFolderOf, neighboursAmong, specifierFor } from '../../kit/js/project/new-modules.js';
import type { Project } from '../../kit/js/project/project.js';
import { type Home, importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { type ModuleFormat, moduleFormatOf, printTemplate } from '../../kit/js/rewrite/templates.js';
import type { Space } from '../../kit/js/syntax/scope.js';
import { perFile, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { extensionFor, importEnding } from './placement.js';
import { templateExporting } from './templates.js';

interface Planned {
  readonly source: string;
  readonly format: ModuleFormat;
  /** The files that import it, with the specifier that each uses. */
  readonly users: Map<SourceFile, string>;
  readonly names: Set<string>;
}

const plannedIn = perProject(() => new Map<string, Planned>());

/** The deepest folder that holds a package's SDK code, which keeps the helpers inside its `rootDir`. */
const folderOf = perFile((file): string => {
  const { files, mentioning } = file.project;
  const importsSdk = ({ path, text }: SourceFile): boolean =>
    mentioning.has(path) && /\b(import|require)\b[^;]*@a2a-js\/sdk/.test(text);
  const kin = files.filter((other) => importsSdk(other) && canShareModule(other, file));
  return commonFolderOf(kin.length > 0 ? neighboursAmong(kin) : [file]);
});

/** Where a file imports a helper from. The helper is written to the package if the file still uses it in the end. */
export function helperHome(file: SourceFile, name: string): Home {
  const { project } = file;
  const found = templateExporting(project, name);
  if (!found) throw new Error(`There is no helper named ${name}`);
  const extension = extensionFor(file);
  let stem = posix.join(folderOf(file), found.stem);
  while (project.resolver.resolve('index.js', `./${stem}`)) stem += '-v1';
  const planned = plannedIn(project).get(stem + extension) ?? {
    source: found.source,
    format: moduleFormatOf(file),
    users: new Map(),
    names: new Set(),
  };
  plannedIn(project).set(stem + extension, planned);
  const specifier = planned.users.get(file) ?? specifierFor(file, stem) + importEnding(file, extension);
  planned.users.set(file, specifier);
  planned.names.add(name);
  return { specifier, name };
}

/** The local name of a helper, imported if need be. */
export const helper = (file: SourceFile, name: string, space: Space = 'value'): string =>
  importsOf(file).name(helperHome(file, name).specifier, name, space);

/** The helper modules that the rewritten files import. */
export function helperFiles(project: Project, changed: ReadonlyMap<string, string>): Map<string, string> {
  const files = new Map<string, string>();
  for (const [path, { source, format, users, names }] of plannedIn(project)) {
    const importers = [...users]
      .filter(([file, specifier]) => changed.get(file.path)?.includes(specifier))
      .map(([file]) => file);
    const used = [...names].filter((name) =>
      importers.some((file) => new RegExp(`\\b${name}\\b`).test(changed.get(file.path) ?? '')),
    );
    const [model] = importers;
    if (model) files.set(path, printTemplate(source, used, model, format));
  }
  return files;
}

export const helperCall = (file: SourceFile, name: string, ...args: Code[]): Code =>
  code`${helper(file, name)}(${join(args, ', ')})`;
