import { join } from '../../../edits.js';
import { exportNames } from '../../analysis/flow/modules.js';
import type { RuleContext } from '../../rule.js';
import { is, type Node } from '../../syntax/nodes.js';
import { spaceOf } from '../../syntax/scope.js';
import type { SourceFile } from '../../syntax/source-file.js';
import { renameKey } from '../expressions.js';
import { type Home, importsOf, replaceSpecifier } from './editor.js';
import { routeComments } from './jsdoc.js';
import { namesTakenBy } from './picks.js';
import { printGroup } from './print.js';
import { entriesOf, type ModuleUse, moduleUsesOf } from './statements.js';

/** How one SDK's exports move. */
export interface Router {
  readonly specifiers: RegExp;
  /** Undefined leaves the name where it is. */
  homeOf(specifier: string, name: string): Home | undefined;
  /** Every name that an old module exports, to expand `export *`. */
  exportsOf(specifier: string): readonly string[];
  /** Whether another rule deals with this use. */
  skips?(use: ModuleUse): boolean;
}

/** The edits that point one use of a module at its new homes. */
type Route = (context: RuleContext) => void;

/** Points every import form in a file at the new home of each name. */
export function routeImports(context: RuleContext, file: SourceFile, router: Router): void {
  for (const use of usesFor(file, router)) routeOf(file, use, router)?.(context);
  routeComments(context, file, router);
}

/** The specifiers of the modules that are used as a whole, in a way that cannot be split. */
export const unroutableModules = (file: SourceFile, router: Router): Node[] =>
  usesFor(file, router).flatMap((use) => (routeOf(file, use, router) ? [] : use.source));

const usesFor = (file: SourceFile, router: Router): ModuleUse[] =>
  moduleUsesOf(file).filter((use) => router.specifiers.test(use.specifier) && !router.skips?.(use));

function routeOf(file: SourceFile, use: ModuleUse, router: Router): Route | undefined {
  if (is(use.node, 'ExportAllDeclaration')) return expandStar(file, use, router);
  const entries = entriesOf(use);
  if (!entries)
    return (is(use.node, 'ExportNamedDeclaration') ? routeExportedNamespace : routeModuleObject)(file, use, router);
  return (context) => {
    for (const entry of entries) {
      const home = router.homeOf(use.specifier, entry.imported);
      if (home) importsOf(file).move(context, entry, home);
    }
  };
}

function routeModuleObject(file: SourceFile, use: ModuleUse, router: Router): Route | undefined {
  const routed = namesTakenBy(use)?.map((pick) => ({ ...pick, home: router.homeOf(use.specifier, pick.name) }));
  if (!routed) return undefined;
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
  if (main === undefined || bound.some(({ home }) => (home?.specifier ?? use.specifier) !== main)) return undefined;

  return (context) => {
    retarget(context, use, main);
    for (const { name, node, home } of routed) {
      if (!home) continue;
      if (home.specifier !== main) {
        importsOf(file).replaceLater(node, home, is(node, 'TSQualifiedName') ? spaceOf(node) : 'value');
      } else if (home.name !== name) renameKey(context, node, home.name);
    }
  };
}

function retarget(context: RuleContext, { source, specifier }: ModuleUse, target: string): void {
  if (target !== specifier) replaceSpecifier(source, target);
  context.count(source);
}

/** The exports of an old module that the importers of a file may take through it. */
function exportsTakenThrough({ project, path }: SourceFile, use: ModuleUse, router: Router): string[] {
  const importers = [...project.graph.withImporters([path])].filter((other) => other !== path);
  const words = new Set(importers.flatMap((other) => project.tree.read(other)?.match(/[\w$]+/g) ?? []));
  return router.exportsOf(use.specifier).filter((name) => words.has(name));
}

/** `export * as name` can follow its module if all that the repository may take from it keeps one home and its name. */
function routeExportedNamespace(file: SourceFile, use: ModuleUse, router: Router): Route | undefined {
  const targets = exportsTakenThrough(file, use, router).map((name) => {
    const home = router.homeOf(use.specifier, name);
    return home?.name === name ? home.specifier : undefined;
  });
  const [target] = targets;
  if (!target || targets.some((other) => other !== target)) return undefined;
  return (context) => retarget(context, use, target);
}

/** `export *` becomes the names that the repository takes through it, as one new module has far more than an old one. */
function expandStar(file: SourceFile, use: ModuleUse, router: Router): Route | undefined {
  const own = new Set(exportNames(file.project.flow, file));
  const names = exportsTakenThrough(file, use, router).filter((name) => !own.has(name));
  const homes = names.flatMap((name) => {
    const home = router.homeOf(use.specifier, name);
    return home ? [{ ...home, alias: name }] : [];
  });
  // With no importer in the repository, the names are a published API that only its owner can cut down.
  if (homes.length === 0 || homes.length < names.length) return undefined;
  const keyword = file.textOf(use.node).startsWith('export type') ? 'export type' : 'export';
  const printed = [...new Set(homes.map(({ specifier }) => specifier))].map((specifier) => {
    const items = homes
      .filter((home) => home.specifier === specifier)
      .map(({ name, alias, typeOnly }) => ({ imported: name, alias, typeOnly: file.typed && typeOnly === true }));
    return printGroup(file, { form: 'export', keyword, specifier, items });
  });
  return (context) => context.edit(use.node, join(printed, '\n'));
}
