import type * as t from '@babel/types';
import { append, type FunctionNode, type Node } from '../../syntax/nodes.js';
import { fileOf, type SourceFile } from '../../syntax/source-file.js';
import type { Flow } from './flow.js';
import type { Handoff, Value } from './values.js';

export const ANY_KEY = '[]';

export interface Caller {
  /** The call or the assignment that leads to the function being run. */
  readonly site: Node;
  /** Set when a library does the calling. */
  readonly handoff?: Handoff;
  /** What `call()`, `apply()` or `bind()` gives it as `this`. */
  readonly self?: Node;
  passes(index: number): readonly Value[];
}

/** What cannot be found by walking back from an expression: a function's callers, and writes to an object. */
export class Facts {
  readonly #callers = new Map<Node, Map<Node, Caller>>();
  readonly #stored = new Map<Value, Map<string, Set<Node>>>();
  readonly #mixedIn = new Map<Value, Set<Node>>();
  readonly #subclasses = new Map<Node, Set<t.Class>>();
  readonly #givenOutside = new Map<string | undefined, Set<Node>>();
  count = 0;

  constructor(private readonly flow: Flow) {}

  callersOf(fn: FunctionNode): Caller[] {
    return [...(this.#read(this.#callers, fn)?.values() ?? [])];
  }

  /** The expressions assigned to one key of a value; with no key, to any. */
  storedIn(owner: Value, key?: string): Node[] {
    const byKey = this.#read(this.#stored, this.flow.values.unbound(owner));
    if (!byKey) return [];
    return (key === undefined ? [...byKey.values()] : [byKey.get(key), byKey.get(ANY_KEY)]).flatMap((nodes) => [
      ...(nodes ?? []),
    ]);
  }

  /** For each file, the expressions that are stored in the objects that it makes. */
  storedByFile(): Map<SourceFile, Node[]> {
    const byFile = new Map<SourceFile, Node[]>();
    for (const owner of new Set([...this.#stored.keys(), ...this.#mixedIn.keys()])) {
      const maker = 'node' in owner ? owner.node : 'origin' in owner && owner.origin;
      if (!maker) continue;
      for (const node of [...this.storedIn(owner), ...this.mixedInto(owner)]) append(byFile, fileOf(maker), node);
    }
    return byFile;
  }

  get givesOutside(): boolean {
    return this.#givenOutside.size > 0;
  }

  /** What outside code is given under a name, if an object of the SDK is among it. */
  givenOutside(name: string | undefined): Value[] {
    return [...(this.#read(this.#givenOutside, name) ?? [])].flatMap((node) => this.flow.sources(node));
  }

  /** The arguments of `Object.assign()` whose members a value is given. */
  mixedInto(owner: Value): Node[] {
    return [...(this.#read(this.#mixedIn, this.flow.values.unbound(owner)) ?? [])];
  }

  subclassesOf(node: t.Class): t.Class[] {
    return [...(this.#read(this.#subclasses, node) ?? [])];
  }

  mixIn(owner: Value, source: Node): void {
    this.#add(this.#mixedIn, this.flow.values.unbound(owner), source);
  }

  addSubclass(base: t.Class, subclass: t.Class): void {
    this.#add(this.#subclasses, base, subclass);
  }

  addGivenOutside(name: string, node: Node): void {
    this.#add(this.#givenOutside, name, node);
  }

  addCaller(fn: FunctionNode, caller: Caller): void {
    const callers = this.#callers.get(fn) ?? new Map<Node, Caller>();
    if (callers.has(caller.site)) return;
    this.#callers.set(fn, callers.set(caller.site, caller));
    this.#added(fn);
  }

  store(held: Value, key: string, value: Node): void {
    const owner = this.flow.values.unbound(held);
    // A tuple is made anew each time it is asked for, so nothing could read from it again.
    if (owner.kind === 'collection' && owner.slots) return;
    const byKey = this.#stored.get(owner) ?? new Map<string, Set<Node>>();
    this.#stored.set(owner, byKey);
    this.#add(byKey, key, value, owner);
  }

  #add<Key, Item>(sets: Map<Key, Set<Item>>, key: Key, item: Item, subject: unknown = key): void {
    const set = sets.get(key) ?? new Set<Item>();
    if (set.has(item)) return;
    sets.set(key, set.add(item));
    this.#added(subject);
  }

  #added(subject: unknown): void {
    this.count++;
    this.flow.memo.hasNewFact(subject);
  }

  #read<Subject, Known>(facts: ReadonlyMap<Subject, Known>, subject: Subject): Known | undefined {
    this.flow.memo.readsFactsOf(subject);
    return facts.get(subject);
  }
}
