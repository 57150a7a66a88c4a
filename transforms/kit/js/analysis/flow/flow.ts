import type { Project } from '../../project/project.js';
import {
  type Call,
  type FunctionNode,
  is,
  isFunction,
  linksOf,
  type Node,
  type NodeOf,
  stringOf,
} from '../../syntax/nodes.js';
import { evaluate, standsFor } from './expressions.js';
import { Facts } from './facts.js';
import { type Frame, frameAround, frameFor } from './frames.js';
import { withinLimits } from './limits.js';
import { basesOf, elementsOf, memberOf } from './members.js';
import { type Answer, Memo } from './memo.js';
import { wholeExport } from './modules.js';
import { type External, type Library, type Value, Values } from './values.js';

/**
 * Answers "what can this expression hold?" by walking back through variables, properties, calls, parameters,
 * annotations and imports. It needs no `node_modules` and no checker, so it works on plain JavaScript too.
 * A call's result comes from its own arguments. Inside a function all its calls are mixed, so an answer may hold more
 * than one run of the program would.
 */
export class Flow {
  readonly values: Values;
  readonly memo = new Memo();
  /** Who calls what and who stores what. */
  readonly facts = new Facts(this);
  #frame: Frame | undefined;

  constructor(
    readonly project: Project,
    readonly library: Library,
  ) {
    this.values = new Values(library, project.provided);
  }

  /** Takes an expression, a declared name, a pattern or a type's name. */
  sources(asked: Node): readonly Value[] {
    const node = standsFor(asked);
    const frame = frameAround(node, this.#frame);
    if (frame) return this.#sourcesIn(frame, node);
    return this.memo.recall(linksOf(node).answer) ?? this.#workOutSources(node);
  }

  // These two are apart so that a remembered answer, which most are, makes no closure.

  #workOutSources(node: Node): readonly Value[] {
    const keep = (answer: Answer): void => {
      linksOf(node).answer = answer;
    };
    return this.memo.workOut(keep, () => this.#answer(undefined, () => evaluate(this, node)));
  }

  #sourcesIn(frame: Frame, node: Node): readonly Value[] {
    if (!frame.answers.has(node)) {
      frame.answers.set(node, []);
      frame.answers.set(
        node,
        this.inFrame(frame, () => evaluate(this, node)),
      );
    }
    return frame.answers.get(node) ?? [];
  }

  /** The call whose result is being worked out. */
  get frame(): Frame | undefined {
    return this.#frame;
  }

  /** Undefined where the call is to get what the function gives all its callers. */
  frameFor(fn: FunctionNode, call: Call): Frame | undefined {
    return this.memo.mayNest ? frameFor(fn, call, this.#frame) : undefined;
  }

  inFrame(frame: Frame | undefined, compute: () => readonly Value[]): readonly Value[] {
    return this.memo.nest(() => this.#answer(frame, compute));
  }

  /** Asks what is the same in every call, and remembers the answer. */
  ask(subject: object, question: string, compute: () => readonly Value[]): readonly Value[] {
    const { memo } = this;
    const answers = memo.answersTo(question);
    return (
      memo.recall(answers.get(subject)) ??
      memo.workOut(
        (answer) => answers.set(subject, answer),
        () => this.#answer(undefined, compute),
      )
    );
  }

  #answer(frame: Frame | undefined, compute: () => readonly Value[]): readonly Value[] {
    const outer = this.#frame;
    this.#frame = frame;
    const found = compute();
    this.#frame = outer;
    return found.length > 1 ? withinLimits([...new Set(found)], (value) => this.isSdkObject(value)) : found;
  }

  member(owners: readonly Value[], key: string): Value[] {
    const question = `.${key}`;
    return ofEach(owners, (owner) => this.ask(owner, question, () => memberOf(this, owner, key)));
  }

  elements(owners: readonly Value[]): Value[] {
    return ofEach(owners, (owner) => this.ask(owner, '[]', () => elementsOf(this, owner)));
  }

  /** The values of one library that a node may hold. An instance of a subclass counts as one of its base. */
  externals(node: Node, library: string): External[] {
    const values = this.sources(node);
    const withBases = values.some(({ kind }) => kind === 'instance')
      ? values.flatMap((value) => (value.kind === 'instance' ? basesOf(this, value.node) : value))
      : values;
    return withBases.filter((value): value is External => value.kind === 'external' && value.library === library);
  }

  /** Whether a value is one of the library's working objects, such as a server or a client. */
  isSdkObject(value: Value): boolean {
    return value.kind === 'external' && this.values.libraryOf(value)?.isObject?.(value.path) === true;
  }

  /** Whether a value is the library's own, and not the caller's data that it passes on. */
  isSdkValue(value: Value): boolean {
    return value.kind === 'external' && value.library === this.library.name && !this.library.isData?.test(value.path);
  }

  /** The nodes of these types, written in the repository, that a node may hold. */
  written<Type extends Node['type']>(node: Node, ...types: Type[]): NodeOf<Type>[] {
    const nodes = this.sources(node).flatMap((value) =>
      value.kind === 'written' && is(value.node, ...types) ? [value.node] : [],
    );
    return [...new Set(nodes)];
  }

  functions(node: Node): FunctionNode[] {
    return this.sources(node)
      .flatMap((value) => (value.kind === 'module' ? wholeExport(this, value.file) : value))
      .flatMap((value) => (value.kind === 'written' && isFunction(value.node) ? [value.node] : []));
  }

  /** The one string that a node always holds. */
  string(node: Node): string | undefined {
    const known = this.sources(node).filter((value) => value.kind !== 'described');
    const strings = new Set(known.map((value) => (value.kind === 'written' ? stringOf(value.node) : undefined)));
    return strings.size === 1 ? [...strings][0] : undefined;
  }
}

/**
 * A helper that is called from everywhere mixes thousands of values, most of them strings. Those hold nothing, and
 * the others mostly hold the same, so without this each step would multiply the work.
 */
function ofEach(owners: readonly Value[], held: (owner: Value) => readonly Value[]): Value[] {
  const only = owners.length === 1 ? owners[0] : undefined;
  if (only) return holdsNothing(only) ? [] : held(only).slice();
  const found = new Set<Value>();
  for (const owner of new Set(owners)) if (!holdsNothing(owner)) for (const value of held(owner)) found.add(value);
  return [...found];
}

const holdsNothing = (value: Value): boolean =>
  value.kind === 'written' && is(value.node, 'StringLiteral', 'NumericLiteral', 'BooleanLiteral');
