import { posix } from 'node:path';
import { lineAt, type Rendered, startOf } from '../../edits.js';
import { remembered } from '../../lazily.js';
import type {
  Dependency,
  DependencyChange,
  MigrationInput,
  Package,
  Provided,
  Settings,
  Tree,
} from '../../migration.js';
import type { Place } from '../../rule.js';
import type { Codebase, Purpose } from '../../runner.js';
import { Flow } from '../analysis/flow/flow.js';
import type { Library } from '../analysis/flow/values.js';
import { TypeChecker } from '../analysis/type-checker.js';
import { rescueComments } from '../rewrite/comments.js';
import { importsOf } from '../rewrite/imports/editor.js';
import type { Target } from '../rule.js';
import { FUNCTIONS, isCall, isMember, type Member, type Node, parentOf, statementAt } from '../syntax/nodes.js';
import { parseScript } from '../syntax/parse.js';
import { boundBy } from '../syntax/scope.js';
import { fileOf, SourceFile } from '../syntax/source-file.js';
import { type ModuleGraph, moduleGraphOf } from './module-graph.js';
import { filesInReach } from './reach.js';
import type { Resolver } from './resolve.js';
import { scriptsIn } from './scripts.js';

export interface ProjectOptions {
  /** A file whose text matches names the SDK. */
  readonly mentions: RegExp;
  readonly library: Library;
  /** The package of ours whose declarations the type checker reads for a package that users import. */
  readonly declarations: Readonly<Record<string, string>>;
  /** Rules look only at the files that name the SDK, and no value is followed to find others. */
  readonly shallow?: boolean;
}

export interface ParseFault {
  readonly line: number;
  readonly reason: string;
}

const TOO_DEEP = 'It is nested too deeply';
/** The parser takes a chain of any length. The checker's stack gives out before a thousand links. */
const LONGEST_CHAIN = 400;

function startsEndlessChain(first: Member): boolean {
  if (isMember(first.object) || isCall(first.object)) return false;
  let links = 0;
  for (let at: Node | undefined = first; isMember(at) || isCall(at); at = parentOf(at)) if (isMember(at)) links++;
  return links > LONGEST_CHAIN;
}

/** What one run of the rules is for and has decided. The trees and the flow outlast it. */
export interface Run extends Pick<MigrationInput, 'settings' | 'plan'> {
  readonly project: Project;
  readonly purpose: Purpose;
  readonly held: Set<string>;
  readonly added: Map<string, string>;
  readonly dependencyChanges: DependencyChange[];
}

/** A repository as one migration sees it: the files that can reach the SDK, and what the rules have decided. */
export class Project implements Codebase<SourceFile, Target> {
  readonly tree: Tree;
  readonly packages: readonly Package[];
  /** By the name of a dependency that hands out objects of the SDK. */
  readonly provided: ReadonlyMap<string, Provided>;
  readonly resolver: Resolver;
  readonly graph: ModuleGraph;
  /** The scripts that name the SDK or such a dependency, whether or not they can be edited. */
  readonly mentioning: ReadonlySet<string>;
  /** The files that name the SDK, and all that import them. No other can see one of its types. */
  readonly exposed: ReadonlySet<string>;
  /** The files that rules look at, in path order. */
  readonly files: readonly SourceFile[];
  /** Files that rules should have looked at and that do not parse. */
  readonly unparsed = new Map<string, ParseFault>();
  readonly flow: Flow;
  readonly typeChecker: TypeChecker;
  readonly #parsed = new Map<string, SourceFile | ParseFault>();
  readonly #byManifest: ReadonlyMap<string, Package>;
  readonly #above = new Map<string, readonly Package[]>();
  #run: Run;

  constructor(input: MigrationInput, purpose: Purpose, options: ProjectOptions) {
    const { tree, packages } = input;
    this.tree = tree;
    this.packages = packages;
    this.#run = this.#newRun(input, purpose);
    this.#byManifest = new Map(packages.map((member) => [member.manifest, member]));
    this.provided = new Map(
      packages.flatMap(({ dependencies }) =>
        dependencies.flatMap(({ name, provides }) => (provides ? [[name, provides] as const] : [])),
      ),
    );
    this.graph = moduleGraphOf(tree, packages);
    this.resolver = this.graph.resolver;

    this.flow = new Flow(this, options.library);
    this.typeChecker = new TypeChecker(this, options.declarations);
    const providers = [...this.provided.keys()].flatMap((name) => [`'${name}'`, `"${name}"`]);
    const isNamedIn = (text: string): boolean =>
      options.mentions.test(text) || providers.some((name) => text.includes(name));
    this.mentioning = new Set([...scriptsIn(tree)].filter((path) => isNamedIn(tree.read(path) ?? '')));
    const namingSdk = [...this.mentioning].filter((path) => !tree.locked(path));
    this.exposed = this.graph.withImporters(namingSdk);
    this.files = options.shallow ? namingSdk.flatMap((path) => this.file(path) ?? []) : filesInReach(this);
    this.flow.memo.endGathering();
    for (const [path, result] of this.#parsed)
      if ('reason' in result && !tree.locked(path)) this.unparsed.set(path, result);
  }

  get run(): Run {
    return this.#run;
  }

  get purpose(): Purpose {
    return this.#run.purpose;
  }

  get settings(): Settings {
    return this.#run.settings;
  }

  get plan(): string | undefined {
    return this.#run.plan;
  }

  /** Files that stay on the old SDK. Rules pass over them. */
  get held(): Set<string> {
    return this.#run.held;
  }

  get added(): Map<string, string> {
    return this.#run.added;
  }

  get dependencyChanges(): DependencyChange[] {
    return this.#run.dependencyChanges;
  }

  restart(input: MigrationInput, purpose: Purpose): void {
    this.#run = this.#newRun(input, purpose);
  }

  /** Parses any script of the repository on first use. Undefined when it does not parse or must be left alone. */
  file(path: string): SourceFile | undefined {
    const result = this.#parsed.get(path) ?? this.#parse(path);
    this.#parsed.set(path, result);
    return result instanceof SourceFile ? result : undefined;
  }

  /** The `files` that are not held. */
  get moving(): SourceFile[] {
    return this.files.filter(({ path }) => !this.held.has(path));
  }

  /** Every file parsed so far: `files`, and those that values were followed into. */
  get parsed(): SourceFile[] {
    return [...this.#parsed.values()].filter((result) => result instanceof SourceFile);
  }

  placeOf(target: Target): Place<SourceFile> {
    return 'file' in target ? target : fileOf(target).at(target);
  }

  statementAt({ file, ...span }: Place<SourceFile>): Node {
    // A removal takes the white space around it along.
    const text = file.textOf(span);
    const start = startOf(span) + text.length - text.trimStart().length;
    return statementAt(file.program, { start, end: start + text.trim().length });
  }

  render(file: SourceFile): Rendered | undefined {
    importsOf(file).finish();
    if (file.edits.size === 0) return undefined;
    const draft = file.edits.render();
    const rendered = rescueComments(file, draft) ? file.edits.render() : draft;
    parseScript(file.path, rendered.text);
    return rendered;
  }

  /** The packages whose folders hold a path, the closest first. Node looks for a dependency in this order. */
  packagesAbove(path: string): readonly Package[] {
    return remembered(this.#above, path, () => {
      const dir = posix.dirname(path);
      const member = this.#byManifest.get(posix.join(dir, 'package.json'));
      return [...(member ? [member] : []), ...(dir === '.' ? [] : this.packagesAbove(dir))];
    });
  }

  /** The declaration that gives a file a package. */
  dependencyOf(path: string, name: string): Dependency | undefined {
    for (const { dependencies } of this.packagesAbove(path)) {
      const found = dependencies.find((dependency) => dependency.name === name);
      if (found) return found;
    }
    return undefined;
  }

  /** Keeps a file on the old SDK, with every file that it could pass an SDK object to or get one from. */
  hold(path: string): void {
    if (this.held.has(path)) return;
    const linked = [...this.graph.linkedTo([path])];
    const involved = linked.filter((other) => this.exposed.has(other) || this.#isGivenSdkValues(other));
    // A helper that sees no SDK value ties nothing together, however many files import it.
    for (const other of linked) if (!involved.includes(other)) this.held.add(other);
    this.held.add(path);
    for (const other of involved) this.hold(other);
  }

  #newRun({ settings, plan }: MigrationInput, purpose: Purpose): Run {
    return { project: this, purpose, settings, plan, held: new Set(), added: new Map(), dependencyChanges: [] };
  }

  #isGivenSdkValues(path: string): boolean {
    const functions = this.files.find((file) => file.path === path)?.find(...FUNCTIONS) ?? [];
    const names = functions.flatMap(({ params }) => params.flatMap(boundBy));
    return names.some((name) => this.flow.sources(name).some((value) => this.flow.isSdkValue(value)));
  }

  #parse(path: string): SourceFile | ParseFault {
    const locked = this.tree.locked(path);
    if (locked) return { line: 1, reason: locked };
    try {
      const file = new SourceFile(this, path, this.tree.read(path) ?? '');
      const chain = file.members.find(startsEndlessChain);
      return chain ? { line: lineAt(file.text, startOf(chain)), reason: TOO_DEEP } : file;
    } catch (error) {
      // Nesting deep enough to exhaust the parser's stack is a RangeError.
      if (error instanceof RangeError) return { line: 1, reason: TOO_DEEP };
      if (!(error instanceof SyntaxError)) throw error;
      const [, reason = error.message, line = 1] = /^(.*?)\.? \((\d+):\d+\)$/s.exec(error.message) ?? [];
      return { line: Number(line), reason };
    }
  }
}
