import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type TS from 'typescript';
import { endOf, startOf } from '../../edits.js';
import { remembered } from '../../lazily.js';
import type { Project } from '../project/project.js';
import { packageNameOf } from '../project/resolve.js';
import type { Node } from '../syntax/nodes.js';
import { fileOf } from '../syntax/source-file.js';
import { isUntyped } from './untyped.js';

/** Where the repository appears to the checker. Nothing under it is read from the disk. */
const ROOT = '/sdkshift-repository/';

/** A file of our own that imports each declared package, so that its types can be had whatever the repository imports. */
const ENTRIES = '.sdkshift-entries.ts';

/** Our own declarations never change, so each is parsed once in a process. */
const libraryFiles = new Map<string, TS.SourceFile>();

export interface Checker {
  readonly ts: typeof TS;
  readonly program: TS.Program;
  readonly checker: TS.TypeChecker;
}

/** The TypeScript checker over the repository's text and our copy of the old SDK's types. It loads on first use. */
export class TypeChecker {
  #loaded: Checker | undefined;
  readonly #seeing = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly project: Project,
    private readonly declarations: Readonly<Record<string, string>>,
  ) {}

  load(): Checker {
    this.#loaded ??= this.#create();
    return this.#loaded;
  }

  sourceFile(path: string): TS.SourceFile | undefined {
    return this.load().program.getSourceFile(ROOT + path);
  }

  /** The repository path of a file of the program, or undefined for a library's. */
  pathOf(file: TS.SourceFile): string | undefined {
    return file.fileName.startsWith(ROOT) ? file.fileName.slice(ROOT.length) : undefined;
  }

  /** The checker's node for the same text. */
  nodeOf(node: Node): TS.Node | undefined {
    const file = this.sourceFile(fileOf(node).path);
    const [start, end] = [startOf(node), endOf(node)];
    // Babel counts a type annotation as part of the name that it follows.
    const stop = node.type === 'Identifier' ? start + node.name.length : end;
    let found: TS.Node | undefined;
    for (
      let at: TS.Node | undefined = file;
      at;
      at = at.forEachChild((child) => (child.pos <= start && stop <= child.end ? child : undefined))
    ) {
      if (at.end === stop && at.getStart(file) === start) found = at;
    }
    return found;
  }

  typeOf(node: Node): TS.Type | undefined {
    const found = this.nodeOf(node);
    return found && this.load().checker.getTypeAtLocation(found);
  }

  /** A type that the main entry of one of the declared packages exports. */
  exportedType(packageName: string, name: string): TS.Type | undefined {
    const { checker } = this.load();
    const entry = this.sourceFile(ENTRIES)?.statements[Object.keys(this.declarations).indexOf(packageName)];
    const specifier = entry && this.load().ts.isImportDeclaration(entry) ? entry.moduleSpecifier : undefined;
    const module = specifier && checker.getSymbolAtLocation(specifier);
    const symbol = module && checker.tryGetMemberInModuleExports(name, module);
    return symbol && checker.getDeclaredTypeOfSymbol(symbol);
  }

  /** Whether our copy of a package declares a symbol. */
  declares(packageName: string, symbol: TS.Symbol | undefined): boolean {
    const folder = `/node_modules/${this.declarations[packageName]}/`;
    return symbol?.declarations?.some((node) => node.getSourceFile().fileName.includes(folder)) ?? false;
  }

  /** Whether an expression is plainly `any` or `unknown` here. This does not load the checker. */
  isUntyped(node: Node): boolean {
    const { resolver } = this.project;
    const isUnread = (from: string, specifier: string): boolean =>
      !resolver.resolve(from, specifier) && !Object.hasOwn(this.declarations, packageNameOf(specifier));
    return isUntyped(node, isUnread);
  }

  /** The names of a package's types that an expression has, through unions, intersections and base classes. */
  typeNames(node: Node, packageName: string): string[] {
    if (!this.#filesSeeing(packageName).has(fileOf(node).path) || this.isUntyped(node)) return [];
    const { checker } = this.load();
    const names = (type: TS.Type): string[] => {
      const own = [type.aliasSymbol, type.symbol].filter((symbol) => this.declares(packageName, symbol));
      const declared = type.symbol && checker.getDeclaredTypeOfSymbol(type.symbol);
      const bases = declared?.isClassOrInterface() ? checker.getBaseTypes(declared) : [];
      const parts = type.isUnionOrIntersection() ? type.types : bases;
      return [...own.flatMap((symbol) => symbol?.name ?? []), ...parts.flatMap(names)];
    };
    const type = this.typeOf(node);
    return type ? names(checker.getBaseConstraintOfType(type) ?? type) : [];
  }

  /** The files that import a package, however indirectly. No other can see one of its types. */
  #filesSeeing(packageName: string): ReadonlySet<string> {
    const { graph, exposed } = this.project;
    const importsIt = (path: string): boolean => graph.specifiersOf(path).map(packageNameOf).includes(packageName);
    return remembered(this.#seeing, packageName, () => graph.withImporters([...exposed].filter(importsIt)));
  }

  #create(): Checker {
    const ts: typeof TS = createRequire(import.meta.url)('typescript');
    const { tree, resolver, files, unparsed } = this.project;
    const options: TS.CompilerOptions = {
      allowJs: true,
      strict: true,
      noEmit: true,
      types: [],
      lib: ['lib.es2022.d.ts'],
      jsx: ts.JsxEmit.Preserve,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
    };
    const host = ts.createCompilerHost(options, true);
    const own = (name: string): string | undefined => (name.startsWith(ROOT) ? name.slice(ROOT.length) : undefined);
    // A `/// <reference path>` can name any file. Only the repository and installed declarations are readable.
    const shipped = (name: string): boolean =>
      /\/node_modules\/.*(\.d\.[cm]?ts|package\.json)$/.test(name) && existsSync(name);
    host.readFile = (name) => {
      const path = own(name);
      if (path === ENTRIES)
        return Object.keys(this.declarations)
          .map((name) => `import {} from '${name}';`)
          .join('');
      if (path !== undefined) return unparsed.has(path) ? undefined : tree.read(path);
      return shipped(name) ? readFileSync(name, 'utf8') : undefined;
    };
    host.fileExists = (name) => (own(name) === undefined ? shipped(name) : host.readFile(name) !== undefined);
    const parse = host.getSourceFile;
    host.getSourceFile = (name, version) => {
      const file = libraryFiles.get(name) ?? parse(name, version);
      if (file && own(name) === undefined) libraryFiles.set(name, file);
      return file;
    };
    // Only the repository's JSDoc holds types.
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
    host.resolveModuleNameLiterals = (literals, from) =>
      literals.map(({ text }) => {
        const path = own(from);
        if (path === undefined) return ts.resolveModuleName(text, from, options, host);
        const target = resolver.resolve(path, text);
        if (target)
          return {
            resolvedModule: { resolvedFileName: ROOT + target, extension: /(\.d)?\.\w+$/.exec(target)?.[0] ?? '.ts' },
          };
        const name = packageNameOf(text);
        const ours =
          Object.hasOwn(this.declarations, name) && !text.includes('..') ? this.declarations[name] : undefined;
        if (!ours) return { resolvedModule: undefined };
        // The v1 MCP SDK maps `./x.js` to `x.js.d.ts`, so its types are found under the bare name.
        const specifier = ours + text.slice(name.length).replace(/\.js$/, '');
        return ts.resolveModuleName(specifier, fileURLToPath(import.meta.url), options, host);
      });
    const program = ts.createProgram(
      [...files.map(({ path }) => path), ENTRIES].map((path) => ROOT + path),
      options,
      host,
    );
    return { ts, program, checker: program.getTypeChecker() };
  }
}
