import { lineAt } from '../../edits.js';
import { isTestFile, type Package } from '../../migration.js';
import { append, type Call } from '../syntax/nodes.js';
import type { SourceFile } from '../syntax/source-file.js';
import { specifiersIn } from './module-graph.js';
import type { Project } from './project.js';
import { packageNameOf } from './resolve.js';
import { scriptsIn } from './scripts.js';

export const declares = (member: Package, name: string): boolean =>
  member.dependencies.some((dependency) => dependency.name === name);

/** The closest package at or above a path that declares a dependency. */
export const declarerOf = (project: Project, path: string, name: string): Package | undefined =>
  project.packagesAbove(path).find((member) => declares(member, name));

/** The package that a file belongs to. A manifest that only sets `type` does not make one. */
export function ownerOf(project: Project, path: string): Package | undefined {
  const above = project.packagesAbove(path);
  return above.find(({ name, dependencies }) => name !== undefined || dependencies.length > 0) ?? above.at(-1);
}

/** For each outside package that the scripts import, once `changed` is written, the files that import it. */
export function importersByPackage(project: Project, changed: ReadonlyMap<string, string>): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  for (const path of new Set([...scriptsIn(project.tree), ...changed.keys()])) {
    const text = changed.get(path);
    const specifiers = text === undefined ? project.graph.specifiersOf(path) : specifiersIn(text);
    for (const name of new Set(specifiers.map(packageNameOf))) if (!name.startsWith('.')) append(importers, name, path);
  }
  return importers;
}

/** The line of a manifest on which a key stands. */
export function manifestLine(project: Project, member: Package, key: string, section?: string): number {
  const text = project.tree.read(member.manifest) ?? '';
  return lineAt(text, Math.max(0, text.indexOf(`"${key}"`, section ? text.indexOf(`"${section}"`) : 0)));
}

/** The files that move to the new SDK and run for users. */
export const shippedFiles = (project: Project): SourceFile[] => project.moving.filter(({ path }) => !isTestFile(path));

/** The files that move to the new SDK, of those that a file loads, itself included. */
export function filesRunBy({ project, path }: SourceFile): SourceFile[] {
  const reached = project.graph.withImports([path]);
  return project.moving.filter((file) => reached.has(file.path));
}

/** Whether a script imports a module whose specifier matches. */
export const importsFrom = (project: Project, path: string, specifiers: RegExp): boolean =>
  project.graph.specifiersOf(path).some((specifier) => specifiers.test(specifier));

/** Whether a file's package is made to be installed from a registry. Many that are not merely lack `private`. */
export function isPublished({ project, path }: SourceFile): boolean {
  const member = ownerOf(project, path);
  return member?.private === false && /"(?:bin|files|exports)"\s*:/.test(project.tree.read(member.manifest) ?? '');
}

export const shippedCalls = (project: Project): Call[] => shippedFiles(project).flatMap((file) => file.calls);
