import { posix } from 'node:path';
import { isTestFile } from '../../migration.js';
import { moduleFormatOf } from '../rewrite/templates.js';
import { isScript, isTypeScript } from '../syntax/parse.js';
import { perFile, type SourceFile } from '../syntax/source-file.js';
import { ownerOf } from './packages.js';

// Where a module that a migration adds goes, and how files import it.

/** Of the files that a new module serves, those that it should stand among. Outside their folder it may not be built. */
export function neighboursAmong(users: readonly SourceFile[]): readonly SourceFile[] {
  const shipped = users.filter(({ path }) => !isTestFile(path));
  const compiled = shipped.filter(({ project, path }) =>
    path.startsWith(posix.join(ownerOf(project, path)?.dir ?? '', 'src/')),
  );
  return [compiled, shipped].find(({ length }) => length > 0) ?? users;
}

/** The deepest folder that holds all of these files. */
export function commonFolderOf(files: readonly SourceFile[]): string {
  let folder = posix.dirname(files[0]?.path ?? '');
  while (folder !== '.' && !files.every(({ path }) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return folder;
}

/** Whether two files can import one new module: they are of one package and in one language. */
export const canShareModule = (a: SourceFile, b: SourceFile): boolean =>
  ownerOf(a.project, a.path) === ownerOf(b.project, b.path) && moduleFormatOf(a) === moduleFormatOf(b);

/** The relative specifier by which a file names a path. */
export const specifierFor = (file: SourceFile, path: string): string =>
  posix.relative(posix.dirname(file.path), path).replace(/^(?!\.\.\/)/, './');

const relativeImportIn = ({ project, path }: SourceFile): string | undefined =>
  project.graph
    .specifiersOf(path)
    .find((specifier) => specifier.startsWith('.') && project.resolver.resolve(path, specifier));

/** An import of a module of the repository, by a file or else by one of its package and language. */
const exampleFor = perFile((file): string | undefined => {
  const { project } = file;
  const owner = ownerOf(project, file.path);
  const isKin = ({ typed, path }: SourceFile): boolean => typed === file.typed && ownerOf(project, path) === owner;
  const model = relativeImportIn(file) ? file : project.files.find((other) => isKin(other) && relativeImportIn(other));
  return model && relativeImportIn(model);
});

/**
 * How a file ends the import of a module with this extension. Projects write `./x.js`, `./x.ts` or `./x`, as their
 * settings demand. Undefined where neither the file nor its package shows which.
 */
export function usualEnding(file: SourceFile, extension: string): string | undefined {
  const example = exampleFor(file);
  if (example && isTypeScript(example)) return extension;
  if (/^\.[cm]/.test(extension) || (example && isScript(example))) return extension.replace('ts', 'js');
  return example ? '' : undefined;
}
