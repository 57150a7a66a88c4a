import { remembered } from '../../lazily.js';
import type { Package, Tree } from '../../migration.js';
import { append } from '../syntax/nodes.js';
import { pluginsOf } from './plugins.js';
import { Resolver } from './resolve.js';
import { scriptsIn } from './scripts.js';

const SPECIFIER = /\b(?:from|import|require|mock|requireActual|importActual)\s*(?:\(\s*)?['"`]([^'"`\s]+)['"`]/g;

/** What a text appears to import. It may name too much (comments, strings), never too little. */
export const specifiersIn = (text: string): string[] =>
  [...text.matchAll(SPECIFIER)].flatMap((match) => match[1] ?? []);

const graphs = new WeakMap<Tree, ModuleGraph>();

/** One graph serves every migration and plan that reads a tree. `packages` are all the tree's. */
export const moduleGraphOf = (tree: Tree, packages: readonly Package[]): ModuleGraph =>
  remembered(graphs, tree, () => new ModuleGraph(tree, new Resolver(tree, packages)));

/** Who imports whom, read without parsing, so that only the files that can matter are parsed. */
export class ModuleGraph {
  readonly #specifiers = new Map<string, string[]>();
  readonly #plugins = new Map<string, string[]>();
  readonly #imports = new Map<string, string[]>();
  readonly #importers = new Map<string, string[]>();

  constructor(
    tree: Tree,
    readonly resolver: Resolver,
  ) {
    const scripts = [...scriptsIn(tree)];
    for (const path of scripts) {
      const text = tree.read(path) ?? '';
      this.#specifiers.set(path, specifiersIn(text));
      this.#plugins.set(path, pluginsOf(path, text, scripts));
      const named = this.specifiersOf(path).flatMap((specifier) => resolver.resolve(path, specifier) ?? []);
      for (const target of [...named, ...this.pluginsOf(path)]) {
        append(this.#imports, path, target);
        append(this.#importers, target, path);
      }
    }
  }

  specifiersOf(path: string): readonly string[] {
    return this.#specifiers.get(path) ?? [];
  }

  pluginsOf(path: string): readonly string[] {
    return this.#plugins.get(path) ?? [];
  }

  importsOf(path: string): readonly string[] {
    return this.#imports.get(path) ?? [];
  }

  importersOf(path: string): readonly string[] {
    return this.#importers.get(path) ?? [];
  }

  /** These files and all that import them, however indirectly. */
  withImporters(paths: Iterable<string>): Set<string> {
    return closure(paths, this.#importers);
  }

  /** The files that can run in one program with these. */
  linkedTo(paths: Iterable<string>): Set<string> {
    return this.withImports(this.withImporters(paths));
  }

  /** These files and all that they import, however indirectly. */
  withImports(paths: Iterable<string>): Set<string> {
    return closure(paths, this.#imports);
  }
}

function closure(paths: Iterable<string>, edges: ReadonlyMap<string, string[]>): Set<string> {
  const reached = new Set(paths);
  for (const path of reached) for (const next of edges.get(path) ?? []) reached.add(next);
  return reached;
}
