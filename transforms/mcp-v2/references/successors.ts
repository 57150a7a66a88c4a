import { importersByPackage } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { lazily } from '../../kit/lazily.js';
import { isTestFile } from '../../kit/migration.js';
import type { Result } from '../../kit/rule.js';
import { PEERS, TARGETS } from '../../mcp/targets.js';
import { moduleOf } from '../imports/homes.js';
import { v1NamesIn } from '../imports/v1-names.js';

/** What has taken v1's place in the code that a config file is about. */
export interface Successors {
  readonly packages: readonly string[];
  /** The specifiers that stand for one of v1's modules. */
  modulesFor(specifier: string): string[];
}

const importersIn = perProject((project) => lazily(({ files }: Result) => importersByPackage(project, files)));

export function successorsAt(project: Project, result: Result, path: string): Successors {
  const dir = project.packagesAbove(path)[0]?.dir ?? '';
  const isForTests = /jest|vitest|mocha|karma/.test(path);
  const isCovered = (file: string): boolean =>
    result.files.has(file) && (/^\.?$/.test(dir) || file.startsWith(`${dir}/`));
  const importedBy = (wanted: (file: string) => boolean): string[] =>
    Object.keys(TARGETS).filter((name) => importersIn(project)(result).get(name)?.some(wanted));
  const shipped = isForTests ? [] : importedBy((file) => isCovered(file) && !isTestFile(file));
  const imported = shipped.length > 0 ? shipped : importedBy(isCovered);
  const packages = Object.keys(TARGETS).filter((name) =>
    imported.some((other) => other === name || PEERS[other]?.includes(name)),
  );
  return {
    packages,
    modulesFor(specifier) {
      const names = project.moving.filter((file) => isCovered(file.path)).flatMap(v1NamesIn);
      const homes = names.flatMap(({ module, home }) => (module === moduleOf(specifier) && home?.specifier) || []);
      const used = homes.filter((home) => packages.some((name) => `${home}/`.startsWith(`${name}/`)));
      return [...new Set(used)].sort();
    },
  };
}
