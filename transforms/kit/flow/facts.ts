import type * as t from '@babel/types';
import { declarationOf } from '../scope.js';
import type { SourceFile } from '../source-file.js';
import {
  CALLS,
  type Call,
  CLASSES,
  calleeName,
  type FunctionNode,
  is,
  isClass,
  isFunction,
  isMember,
  keyOf,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
} from '../syntax.js';
import { isCollection } from './built-ins.js';
import { argumentAt } from './calls.js';
import { deliveries } from './emitters.js';
import type { Flow } from './flow.js';
import { basesOf, constructorOf } from './members.js';
import { wholeExport } from './modules.js';
import { type External, type Handoff, UNKNOWN, type Value } from './values.js';

/** Each round follows values one indirect call further. */
const MAX_ROUNDS = 10;
const ITERATES = /^(forEach|map|flatMap|filter|find|findLast|findIndex|findLastIndex|some|every)$/;
const STORES = /^(push|unshift|add|set|run|enterWith)$/;
const ANY_KEY = '[]';

export interface Caller {
  /** The call or the assignment that leads to the function being run. */
  readonly site: Node;
  /** Set when a library does the calling. */
  readonly handoff?: Handoff;
  passes(index: number): readonly Value[];
}

const isPrimitive = (node: Node): boolean => /Literal$|^(Binary|Unary)Expression$/.test(unwrap(node).type);

/** What cannot be found by walking back from an expression: a function's callers, and writes to an object. */
export class Facts {
  readonly #callers = new Map<Node, Map<Node, Caller>>();
  readonly #stored = new Map<Value, Map<string, Set<Node>>>();
  readonly #subclasses = new Map<Node, Set<t.Class>>();
  #count = 0;

  constructor(private readonly flow: Flow) {}

  callersOf(fn: FunctionNode): Caller[] {
    return [...(this.#callers.get(fn)?.values() ?? [])];
  }

  /** The expressions assigned to one key of a value; with no key, to any. */
  storedIn(owner: Value, key?: string): Node[] {
    const byKey = this.#stored.get(this.flow.values.unbound(owner));
    if (!byKey) return [];
    return (key === undefined ? [...byKey.values()] : [byKey.get(key), byKey.get(ANY_KEY)]).flatMap((nodes) => [
      ...(nodes ?? []),
    ]);
  }

  subclassesOf(node: t.Class): t.Class[] {
    return [...(this.#subclasses.get(node) ?? [])];
  }

  /** Facts lead to more facts, so this repeats until a round adds none. */
  gather(files: readonly SourceFile[]): void {
    const central = new Set(files);
    const keys = new Set(['default', ...files.flatMap(keysIn)]);
    const worthFollowing = (call: Call): boolean => {
      const name = receiverOf(call) && calleeName(call);
      return !name || keys.has(name) || this.flow.libraries.some(({ takesCallbacks }) => takesCallbacks?.test(name));
    };
    for (let round = 0, before = -1; round < MAX_ROUNDS && before !== this.#count; round++) {
      before = this.#count;
      for (const file of this.flow.project.parsed) {
        // A file that is only passed through, such as a generic wrapper, matters for the callbacks that it calls.
        const calls = file.find(...CALLS).filter((call) => central.has(file) || callsParameter(call));
        for (const call of calls) {
          if (call.arguments.every(isPrimitive)) continue;
          this.#builtInCall(call);
          if (worthFollowing(call)) this.#call(call);
        }
        for (const assignment of file.find('AssignmentExpression')) this.#assignment(assignment);
        for (const node of file.find(...CLASSES)) this.#inheritance(node);
      }
      for (const { listener, caller } of this.flow.followsData ? deliveries(this.flow, files) : [])
        this.#addCaller(listener, caller);
      this.flow.memo.clear();
    }
  }

  #call(call: Call): void {
    const { flow } = this;
    for (const callee of this.#targets(flow.sources(call.callee), new Set())) {
      if ('type' in callee)
        this.#addCaller(callee, { site: call, passes: (index) => argumentAt(flow, call.arguments, index) });
      else if (flow.values.libraryOf(callee)?.parameter) this.#handOver(callee, call);
    }
  }

  /** The functions that run, or the library that is entered, when these values are called or constructed. */
  #targets(callees: readonly Value[], seen: Set<Value>): (FunctionNode | External)[] {
    return callees.flatMap((callee) => {
      if (seen.has(callee)) return [];
      seen.add(callee);
      if (callee.kind === 'external') return [callee];
      if (callee.kind === 'module') return this.#targets(wholeExport(this.flow, callee.file), seen);
      if (callee.kind !== 'written') return [];
      const { node } = callee;
      if (!isClass(node)) return isFunction(node) ? [node] : [];
      return constructorOf(node) ?? this.#targets(node.superClass ? this.flow.sources(node.superClass) : [], seen);
    });
  }

  #handOver(target: External, call: Call): void {
    if (this.flow.values.libraryOf(target)?.callsBack?.test(target.path) === false) return;
    for (const [argument, node] of call.arguments.entries()) {
      this.#addCallback(node, call, { target, call, argument });
      for (const property of this.flow.written(node, 'ObjectExpression').flatMap(({ properties }) => properties)) {
        const value = is(property, 'ObjectProperty') ? property.value : property;
        this.#addCallback(value, call, { target, call, argument, key: keyOf(property) });
      }
      for (const member of this.#callbackMembers(target, node)) {
        const value = is(member, 'ClassProperty') ? member.value : member;
        if (value) this.#addCallback(value, call, { target, call, argument, key: keyOf(member) });
      }
    }
  }

  /** The members that a library calls on an instance that it is given. */
  #callbackMembers(target: External, argument: Node): Node[] {
    const { flow } = this;
    const names = flow.values.libraryOf(target)?.callsMethods;
    const instances = names ? flow.sources(argument).filter((value) => value.kind === 'instance') : [];
    return instances
      .flatMap((instance) => [instance, ...basesOf(flow, instance.node)])
      .flatMap((value) => (value.kind === 'instance' ? value.node.body.body : []))
      .filter((member) => names?.test(keyOf(member) ?? ''));
  }

  #addCallback(callback: Node, site: Node, handoff: Handoff): void {
    const { flow } = this;
    const passes = (index: number): readonly Value[] => {
      const path = flow.values.libraryOf(handoff.target)?.parameter?.(handoff, index, flow);
      return path === undefined ? UNKNOWN : [flow.values.external({ ...handoff.target, path, origin: site })];
    };
    for (const fn of flow.functions(callback)) this.#addCaller(fn, { site, handoff, passes });
  }

  #builtInCall(call: Call): void {
    const { flow } = this;
    const [receiver, name = '', [first]] = [receiverOf(call), calleeName(call), call.arguments];
    if (!receiver || !first) return;
    const calls = (callee: Node, passes: Caller['passes']): void => {
      for (const fn of flow.functions(callee)) this.#addCaller(fn, { site: call, passes });
    };
    if (ITERATES.test(name)) calls(first, (index) => (index === 0 ? flow.elements(flow.sources(receiver)) : UNKNOWN));
    else if (/^reduce(Right)?$/.test(name))
      calls(first, (index) =>
        index === 1 ? flow.elements(flow.sources(receiver)) : index === 0 ? flow.sources(call) : UNKNOWN,
      );
    else if (/^(sort|toSorted)$/.test(name)) calls(first, () => flow.elements(flow.sources(receiver)));
    else if (name === 'then') calls(first, () => flow.sources(receiver));
    else if (name === 'call') calls(receiver, (index) => argumentAt(flow, call.arguments, index + 1));
    else if (name === 'apply')
      calls(receiver, (index) => flow.member(argumentAt(flow, call.arguments, 1), String(index)));
    else if (STORES.test(name)) {
      const items = call.arguments
        .slice(name === 'set' ? 1 : 0, name === 'run' ? 1 : undefined)
        .filter((item) => !isPrimitive(item));
      const owners = flow.sources(receiver).filter(isCollection);
      // A literal can be told apart for each call of its function. The type that it is declared with cannot.
      const isOnlyType = (owner: Value): boolean =>
        owner.kind === 'collection' && owner.origin?.type.startsWith('TS') === true;
      const hasLiteral = owners.some(({ kind }) => kind === 'written');
      for (const owner of owners.filter((value) => !(hasLiteral && isOnlyType(value))))
        for (const item of items) this.#store(owner, ANY_KEY, item);
    }
  }

  #assignment(assignment: t.AssignmentExpression): void {
    const [target, { right }] = [unwrap(assignment.left), assignment];
    if (!isMember(target) || isPrimitive(right)) return;
    const key = keyOf(target);
    for (const owner of this.flow.sources(target.object)) {
      if (owner.kind === 'unknown' || (owner.kind === 'external' && !owner.origin)) continue;
      this.#store(owner, key ?? ANY_KEY, right);
      const bases = owner.kind === 'instance' ? basesOf(this.flow, owner.node) : [owner];
      for (const base of bases) {
        if (
          base.kind !== 'external' ||
          key === undefined ||
          !this.flow.values.libraryOf(base)?.takesCallbacks?.test(key)
        )
          continue;
        this.#addCallback(right, assignment, { target: { ...base, path: `${base.path}.${key}` } });
      }
    }
  }

  #inheritance(node: t.Class): void {
    for (const base of basesOf(this.flow, node)) {
      if (base.kind === 'instance') this.#add(this.#subclasses, base.node, node);
    }
  }

  #addCaller(fn: FunctionNode, caller: Caller): void {
    const callers = this.#callers.get(fn) ?? new Map<Node, Caller>();
    if (callers.has(caller.site)) return;
    this.#callers.set(fn, callers.set(caller.site, caller));
    this.#count++;
  }

  #store(held: Value, key: string, value: Node): void {
    const owner = this.flow.values.unbound(held);
    // A tuple is made anew each time it is asked for, so nothing could read from it again.
    if (owner.kind === 'collection' && owner.slots) return;
    const byKey = this.#stored.get(owner) ?? new Map<string, Set<Node>>();
    this.#stored.set(owner, byKey);
    this.#add(byKey, key, value);
  }

  #add<Key, Item>(sets: Map<Key, Set<Item>>, key: Key, item: Item): void {
    const set = sets.get(key) ?? new Set<Item>();
    if (set.has(item)) return;
    sets.set(key, set.add(item));
    this.#count++;
  }
}

/** The names under which a file may hold a function. A method call by any other name is not one of the repository's. */
function keysIn(file: SourceFile): string[] {
  const members = file.find(
    'ObjectProperty',
    'ObjectMethod',
    'ClassMethod',
    'ClassPrivateMethod',
    'ClassProperty',
    'ClassPrivateProperty',
  );
  const declared = file.find('FunctionDeclaration', 'ClassDeclaration', 'VariableDeclarator').map(({ id }) => id);
  const parameters = file.find('TSParameterProperty').map(({ parameter }) => parameter);
  const assigned = file.find('AssignmentExpression').map(({ left }) => left);
  return [...members, ...assigned, ...declared, ...parameters].flatMap((node) =>
    is(node, 'Identifier') ? node.name : (keyOf(node) ?? []),
  );
}

function callsParameter(call: Call): boolean {
  const callee = /^(call|apply)$/.test(calleeName(call) ?? '') ? receiverOf(call) : call.callee;
  const declaration = is(callee, 'Identifier') ? declarationOf(callee) : undefined;
  return declaration !== undefined && isFunction(parentOf(declaration));
}
