import { join } from '../edits.js';
import { exportNames } from '../flow/modules.js';
import { spaceOf } from '../scope.js';
import type { SourceFile } from '../source-file.js';
import { is, type Node, nameOf } from '../syntax.js';
import { type Home, importsOf, replaceSpecifier } from './editor.js';
import { routeComments } from './jsdoc.js';
import { namesTakenBy } from './picks.js';
import { printGroup } from './print.js';
import { type ModuleUse, moduleUsesOf, statementsOf } from './statements.js';

/** How one SDK's exports move. */
export interface Router {
  readonly specifiers: RegExp;
  /** Undefined leaves the name where it is. */
  homeOf(specifier: string, name: string): Home | undefined;
  /** Every name that an old module exports, to expand `export *`. */
  exportsOf(specifier: string): readonly string[];
  /** Whether another rule deals with this use. */
  skips?(use: ModuleUse): boolean;
  /** Called for a module object that is used in a way that cannot be split. */
  escapes(node: Node): void;
}

/** Points every import form in a file at the new home of each name. */
export function routeImports(file: SourceFile, router: Router): void {
  const plain = new Map(statementsOf(file).map((statement) => [statement.source, statement]));
  for (const use of moduleUsesOf(file).filter(({ specifier }) => router.specifiers.test(specifier))) {
    if (router.skips?.(use)) continue;
    const statement = plain.get(use.source);
    for (const entry of statement?.entries ?? []) {
      const home = router.homeOf(use.specifier, entry.imported);
      if (home) importsOf(file).move(entry, home);
    }
    if (is(use.node, 'ExportAllDeclaration')) expandStar(file, use, router);
    else if (is(use.node, 'ExportNamedDeclaration') && !statement) routeExportedNamespace(file, use, router);
    else if (!statement) routeModuleObject(file, use, router);
  }
  routeComments(file, router);
}

function routeModuleObject(file: SourceFile, use: ModuleUse, router: Router): void {
  const picks = namesTakenBy(use);
  if (!picks) return router.escapes(use.source);
  const routed = picks.map((pick) => ({ ...pick, home: router.homeOf(use.specifier, pick.name) }));
  // A name in a pattern has to come from the module object; a member access can become an import of its own.
  const bound = routed.filter(({ node }) => is(node, 'ObjectProperty', 'Identifier'));
  const fallback = router
    .exportsOf(use.specifier)
    .map((name) => router.homeOf(use.specifier, name))
    .find(Boolean);
  const candidates = (bound.length > 0 ? bound : routed).map(({ home }) => home?.specifier ?? use.specifier);
  const count = (specifier: string): number => candidates.filter((candidate) => candidate === specifier).length;
  const main = candidates.includes(use.specifier)
    ? use.specifier
    : (candidates.toSorted((a, b) => count(b) - count(a))[0] ?? fallback?.specifier);
  if (main === undefined || bound.some(({ home }) => (home?.specifier ?? use.specifier) !== main))
    return router.escapes(use.source);

  if (main !== use.specifier) replaceSpecifier(use.source, main);
  file.credit(use.source);
  for (const { name, node, home } of routed) {
    if (!home) continue;
    if (home.specifier !== main) {
      importsOf(file).replaceLater(node, home, is(node, 'TSQualifiedName') ? spaceOf(node) : 'value');
    } else if (home.name !== name) renamePick(file, node, home.name);
  }
}

function renamePick(file: SourceFile, node: Node, name: string): void {
  if (is(node, 'ObjectProperty')) return file.replace(node.key, node.shorthand ? `${name}: ${nameOf(node.key)}` : name);
  if (is(node, 'TSQualifiedName')) return file.replace(node.right, name);
  const key = 'property' in node ? node.property : node;
  file.replace(key, is(key, 'Identifier') ? name : file.quote(name));
}

function wordsOfImporters({ project, path }: SourceFile): Set<string> {
  const importers = [...project.graph.withImporters([path])].filter((other) => other !== path);
  return new Set(importers.flatMap((other) => project.tree.read(other)?.match(/[\w$]+/g) ?? []));
}

/** `export * as name` can follow its module if all that the repository may take from it keeps one home and its name. */
function routeExportedNamespace(file: SourceFile, use: ModuleUse, router: Router): void {
  const words = wordsOfImporters(file);
  const targets = router
    .exportsOf(use.specifier)
    .filter((name) => words.has(name))
    .map((name) => {
      const home = router.homeOf(use.specifier, name);
      return home?.name === name ? home.specifier : undefined;
    });
  const [target] = targets;
  if (!target || targets.some((other) => other !== target)) return router.escapes(use.source);
  replaceSpecifier(use.source, target);
  file.credit(use.source);
}

/** `export *` becomes the names that the repository takes through it, as one new module has far more than an old one. */
function expandStar(file: SourceFile, use: ModuleUse, router: Router): void {
  const words = wordsOfImporters(file);
  const own = new Set(exportNames(file.project.flow, file));
  const offered = router.exportsOf(use.specifier).filter((name) => !own.has(name));
  const names = offered.filter((name) => words.has(name));
  const homes = names.flatMap((name) => {
    const home = router.homeOf(use.specifier, name);
    return home ? [{ ...home, alias: name }] : [];
  });
  // With no importer in the repository, the names are a published API that only its owner can cut down.
  if (homes.length === 0 || homes.length < names.length) return router.escapes(use.source);
  const keyword = file.textOf(use.node).startsWith('export type') ? 'export type' : 'export';
  const printed = [...new Set(homes.map(({ specifier }) => specifier))].map((specifier) => {
    const items = homes
      .filter((home) => home.specifier === specifier)
      .map(({ name, alias, typeOnly }) => ({ imported: name, alias, typeOnly: file.typed && typeOnly === true }));
    return printGroup(file, { form: 'export', keyword, specifier, items });
  });
  file.replace(use.node, join(printed, '\n'));
}
