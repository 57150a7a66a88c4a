import { posix } from 'node:path';
import { lineAt, startOf } from './edits.js';
import { Flow } from './flow/flow.js';
import type { Library } from './flow/values.js';
import type {
  Dependency,
  DependencyChange,
  Finding,
  MigrationInput,
  Package,
  Settings,
  Severity,
  Tree,
} from './migration.js';
import { ModuleGraph } from './module-graph.js';
import { Oracle } from './oracle.js';
import { isTestFile } from './packages.js';
import { isScript, isTypeScript } from './parse.js';
import { Resolver } from './resolve.js';
import { boundBy } from './scope.js';
import { SourceFile } from './source-file.js';
import { FUNCTIONS, isCall, isMember, MEMBERS, type Member, type Node, parentOf } from './syntax.js';

export interface ProjectOptions {
  /** A file whose text matches names the SDK. */
  readonly mentions: RegExp;
  /** A file that is linked to those by imports is given to the rules if its text matches. */
  readonly words: RegExp;
  /**
   * Narrows that for TypeScript and tests, which fail on a value that strays further: a file counts only if it, or a
   * file that it imports or is imported by, matches this or names the SDK. It keeps a large repository quick.
   */
  readonly marks?: RegExp;
  readonly libraries: readonly Library[];
  /** The package of ours whose declarations the type checker reads for a package that users import. */
  readonly declarations: Readonly<Record<string, string>>;
  /** Declarations of other modules, for the type checker. */
  readonly ambient?: string;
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

/** A repository as one migration sees it: the files that can reach the SDK, and what the rules have decided. */
export class Project {
  readonly tree: Tree;
  readonly packages: readonly Package[];
  readonly settings: Settings;
  readonly resolver: Resolver;
  readonly graph: ModuleGraph;
  /** The scripts that name the SDK, whether or not they can be edited. */
  readonly mentioning: ReadonlySet<string>;
  /** The files that rules look at, in path order. */
  readonly files: readonly SourceFile[];
  /** Files that rules should have looked at and that do not parse. */
  readonly unparsed = new Map<string, ParseFault>();
  /** Files that stay on the old SDK. Rules pass over them. */
  readonly held = new Set<string>();
  readonly added = new Map<string, string>();
  readonly dependencyChanges: DependencyChange[] = [];
  readonly findings: Finding[] = [];
  readonly flow: Flow;
  readonly oracle: Oracle;
  /** The id of the rule that is running. */
  rule = '';
  /** Whether the running rule also looks at values of the new SDK. */
  readsNewSdk = false;
  readonly #parsed = new Map<string, SourceFile | ParseFault>();
  /** The files that name the SDK, and all that import them. */
  readonly #exposed: ReadonlySet<string>;
  readonly #byManifest: ReadonlyMap<string, Package>;

  constructor(input: MigrationInput, options: ProjectOptions) {
    const { tree, packages } = input;
    this.tree = tree;
    this.packages = packages;
    this.settings = input.settings;
    this.#byManifest = new Map(packages.map((member) => [member.manifest, member]));
    this.resolver = new Resolver(tree, packages);
    this.graph = new ModuleGraph(tree, this.resolver);

    const says = (pattern: RegExp) => (path: string) => pattern.test(tree.read(path) ?? '');
    this.mentioning = new Set(tree.paths.filter(isScript).filter(says(options.mentions)));
    const seeds = [...this.mentioning].filter((path) => !tree.locked(path));
    // Values leave a file through its exports, and enter the files it imports as arguments.
    this.#exposed = this.graph.withImporters(seeds);
    const linked = this.graph.withImports(this.#exposed);
    const { marks } = options;
    const marked = marks ? [...linked].filter(says(marks)) : [];
    const near = marks && this.graph.withNeighbours([...seeds, ...marked]);
    // A module that builds the SDK's values without naming it changes for its other users too.
    for (const path of marked.flatMap((builder) => this.graph.importersOf(builder))) linked.add(path);
    const inReach = (path: string): boolean =>
      linked.has(path) && (!near || near.has(path) || !(isTypeScript(path) || isTestFile(path)));
    const targets = [
      ...new Set([
        ...seeds,
        ...[...linked]
          .filter(inReach)
          .filter(says(options.words))
          .filter((path) => !tree.locked(path)),
      ]),
    ].sort();
    this.files = targets.flatMap((path) => this.file(path) ?? []);
    for (const path of targets) {
      const result = this.#parsed.get(path);
      if (result && 'reason' in result) this.unparsed.set(path, result);
    }

    const callers = (): SourceFile[] =>
      [...this.graph.withImporters(targets)].filter(inReach).flatMap((path) => this.file(path) ?? []);
    this.flow = new Flow(this, options.libraries, callers);
    this.oracle = new Oracle(this, targets, options.declarations, options.ambient);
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

  /** The packages whose folders hold a path, the closest first. Node looks for a dependency in this order. */
  packagesAbove(path: string): Package[] {
    const found: Package[] = [];
    for (let dir = posix.dirname(path); ; dir = posix.dirname(dir)) {
      const member = this.#byManifest.get(posix.join(dir, 'package.json'));
      if (member) found.push(member);
      if (dir === '.') return found;
    }
  }

  /** The declaration that gives a file a package. */
  dependencyOf(path: string, name: string): Dependency | undefined {
    return this.packagesAbove(path)
      .flatMap((member) => member.dependencies)
      .find((dependency) => dependency.name === name);
  }

  /** Keeps a file on the old SDK, with every file that it could pass an SDK object to or get one from. */
  hold(path: string): void {
    if (this.held.has(path)) return;
    const linked = [...this.graph.withImports(this.graph.withImporters([path]))];
    const involved = linked.filter((other) => this.#exposed.has(other) || this.#isGivenSdkValues(other));
    // A helper that sees no SDK value ties nothing together, however many files import it.
    for (const other of linked) if (!involved.includes(other)) this.held.add(other);
    this.held.add(path);
    for (const other of involved) this.hold(other);
  }

  #isGivenSdkValues(path: string): boolean {
    const functions = this.files.find((file) => file.path === path)?.find(...FUNCTIONS) ?? [];
    const names = functions.flatMap(({ params }) => params.flatMap(boundBy));
    const [sdk] = this.flow.libraries;
    return (
      sdk !== undefined &&
      names.some((name) => this.flow.externals(name, sdk.name).some((value) => !sdk.isData?.test(value.path)))
    );
  }

  /** A follow-up in a file that no rule edits, such as a manifest or a Dockerfile. */
  followUpAt(file: string, line: number, severity: Severity, message: string): void {
    this.findings.push({ rule: this.rule, severity, file, line, message });
  }

  #parse(path: string): SourceFile | ParseFault {
    const locked = this.tree.locked(path);
    if (locked) return { line: 1, reason: locked };
    try {
      const file = new SourceFile(this, path, this.tree.read(path) ?? '');
      const chain = file.find(...MEMBERS).find(startsEndlessChain);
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
