import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Project } from '../../kit/js/project/project.js';
import { perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';

// What a package's own configuration says about the code that it accepts.

type Options = Readonly<Record<string, unknown>>;

const MAX_EXTENDS = 8;

function readOptions(project: Project, path: string, depth: number): Options {
  const text = project.tree.read(path) ?? project.tree.read(`${path}.json`);
  // A config that cannot be read, such as a package's preset, is most likely strict.
  if (text === undefined || depth > MAX_EXTENDS) return { strict: true };
  const config: { extends?: unknown; compilerOptions?: Options } | undefined = parse(text);
  const bases = [config?.extends ?? []]
    .flat()
    .map((base) => readOptions(project, posix.join(path, '..', String(base)), depth + 1));
  return Object.assign({}, ...bases, config?.compilerOptions);
}

export const compilerOptionsOf = perFile(
  ({ project, path }): Options =>
    readOptions(project, project.resolver.nearest(posix.dirname(path), 'tsconfig.json') ?? 'tsconfig.json', 0),
);

/** Whether the compiler holds this file to account for `undefined`. */
export function checksUndefined(file: SourceFile): boolean {
  const { strict, strictNullChecks = strict } = file.typed ? compilerOptionsOf(file) : {};
  return strictNullChecks === true;
}

export function isModulePackage({ project, path }: SourceFile): boolean {
  const manifest = project.resolver.nearest(posix.dirname(path), 'package.json');
  return /"type"\s*:\s*"module"/.test((manifest && project.tree.read(manifest)) ?? '');
}
