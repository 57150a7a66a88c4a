import type * as t from '@babel/types';
import {
  type Call,
  CLASSES,
  calleeName,
  type FunctionNode,
  is,
  isCall,
  isClass,
  isFunction,
  isMember,
  isNamed,
  keyOf,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
} from '../../syntax/nodes.js';
import { declarationOf } from '../../syntax/scope.js';
import { perText, type SourceFile } from '../../syntax/source-file.js';
import { isCollection } from './built-ins.js';
import { argumentAt } from './calls.js';
import { deliveries } from './emitters.js';
import { ANY_KEY, type Caller } from './facts.js';
import type { Flow } from './flow.js';
import { basesOf, constructorOf } from './members.js';
import { wholeExport } from './modules.js';
import { givenOutside, subscribers } from './outside.js';
import { type External, type Handoff, UNKNOWN, type Value } from './values.js';

/** Each round follows values one indirect call further. */
const MAX_ROUNDS = 10;
const ITERATES = /^(forEach|map|flatMap|filter|find|findLast|findIndex|findLastIndex|some|every)$/;
const STORES = /^(push|unshift|add|set|run|enterWith)$/;

/** The methods that `readBuiltInCall` knows. */
const BUILT_INS = [ITERATES, STORES, /^(reduce(Right)?|sort|toSorted|then|call|bind|apply|assign)$/];

export const isPrimitive = (node: Node): boolean => /Literal$|^(Binary|Unary)Expression$/.test(unwrap(node).type);

/** The calls that are given anything that could be followed, with the name of the method, if they call one. */
const callsIn = perText((file) =>
  file.calls
    .filter((call) => !call.arguments.every(isPrimitive))
    .map((call) => {
      const method = receiverOf(call) && calleeName(call);
      return { call, method, isBuiltIn: method !== undefined && BUILT_INS.some((names) => names.test(method)) };
    }),
);

/** Facts lead to more facts, so this repeats until a round adds none. */
export function gatherFacts(flow: Flow, files: readonly SourceFile[]): void {
  const { facts } = flow;
  const central = new Set(files);
  const keys = new Set(['default', ...files.flatMap(keysIn)]);
  // As a question with no answer, a node is read again only once a new fact may change what it says.
  const read = <Read extends Node>(node: Read, reader: (flow: Flow, node: Read) => void, question: string): unknown =>
    flow.ask(node, question, () => {
      reader(flow, node);
      return [];
    });
  for (let round = 0, before = -1; round < MAX_ROUNDS && before !== facts.count; round++) {
    before = facts.count;
    for (const file of flow.project.parsed) {
      // A file that is only passed through, such as a generic wrapper, matters for the callbacks that it calls.
      const calls = central.has(file) ? callsIn(file) : callsIn(file).filter(({ call }) => callsParameter(call));
      for (const { call, method, isBuiltIn } of calls) {
        if (isBuiltIn) read(call, readBuiltInCall, 'facts of a built-in');
        if (!method || keys.has(method) || flow.library.takesCallbacks?.test(method)) read(call, readCall, 'facts');
      }
      for (const assignment of file.find('AssignmentExpression')) read(assignment, readAssignment, 'facts');
      for (const node of file.find(...CLASSES)) read(node, readInheritance, 'facts');
    }
    for (const { listener, caller } of deliveries(flow, files)) flow.facts.addCaller(listener, caller);
    // This asks about most expressions, so it waits until the other facts are in.
    if (before === facts.count) {
      const given = givenOutside(flow, files);
      for (const [name, nodes] of given) for (const node of nodes) facts.addGivenOutside(name, node);
      for (const { listener, caller } of subscribers(flow, files, given)) facts.addCaller(listener, caller);
    }
    flow.memo.forgetOutdated();
  }
}

function readCall(flow: Flow, call: Call): void {
  addCall(flow, call.callee, call, (index) => argumentAt(flow, call.arguments, index));
  const [first] = call.arguments;
  for (const callee of flow.sources(call.callee)) {
    // A promise's `resolve` has no value but the name or the call that it comes from.
    if (first && callee.kind === 'described' && is(callee.node, 'Identifier')) flow.facts.store(callee, ANY_KEY, first);
    if (first && callee.kind === 'described' && isCall(callee.node)) flow.facts.store(callee, 'promise', first);
  }
}

/** Records a call of whatever an expression holds. */
function addCall(flow: Flow, callee: Node, site: Call, passes: Caller['passes'], self?: Node): void {
  for (const value of flow.sources(callee)) {
    const early = (value.kind === 'written' && value.bound?.arguments.slice(1)) || [];
    const passesAll = (index: number): readonly Value[] =>
      index < early.length ? argumentAt(flow, early, index) : passes(index - early.length);
    for (const target of targetsOf(flow, [value], new Set())) {
      if ('type' in target) flow.facts.addCaller(target, { site, self, passes: passesAll });
      else if (callee === site.callee && callsBack(flow, target)) handOver(flow, target, site);
    }
  }
}

/** The functions that run, or the library that is entered, when these values are called or constructed. */
function targetsOf(flow: Flow, callees: readonly Value[], seen: Set<Value>): (FunctionNode | External)[] {
  return callees.flatMap((callee) => {
    if (seen.has(callee)) return [];
    seen.add(callee);
    if (callee.kind === 'external') return [callee];
    if (callee.kind === 'module') return targetsOf(flow, wholeExport(flow, callee.file), seen);
    if (callee.kind !== 'written') return [];
    const { node } = callee;
    if (!isClass(node)) return isFunction(node) ? [node] : [];
    return constructorOf(node) ?? targetsOf(flow, node.superClass ? flow.sources(node.superClass) : [], seen);
  });
}

const callsBack = (flow: Flow, target: External): boolean =>
  flow.values.libraryOf(target)?.parameter !== undefined ||
  flow.library.isHost?.(target) === true ||
  flow.values.providesToCallback(target);

function handOver(flow: Flow, target: External, call: Call): void {
  if (flow.values.libraryOf(target)?.callsBack?.test(target.path) === false) return;
  for (const [argument, node] of call.arguments.entries()) {
    addCallback(flow, node, call, { target, call, argument });
    for (const property of flow.written(node, 'ObjectExpression').flatMap(({ properties }) => properties)) {
      const value = is(property, 'ObjectProperty') ? property.value : property;
      addCallback(flow, value, call, { target, call, argument, key: keyOf(property) });
    }
    for (const member of callbackMembers(flow, target, node)) {
      const value = is(member, 'ClassProperty') ? member.value : member;
      if (value) addCallback(flow, value, call, { target, call, argument, key: keyOf(member) });
    }
  }
}

/** The members that a library calls on an instance that it is given. */
function callbackMembers(flow: Flow, target: External, argument: Node): Node[] {
  const names = flow.values.libraryOf(target)?.callsMethods;
  const instances = names ? flow.sources(argument).filter((value) => value.kind === 'instance') : [];
  return instances
    .flatMap((instance) => [instance, ...basesOf(flow, instance.node)])
    .flatMap((value) => (value.kind === 'instance' ? value.node.body.body : []))
    .filter((member) => names?.test(keyOf(member) ?? ''));
}

function addCallback(flow: Flow, callback: Node, site: Node, handoff: Handoff): void {
  const passes = (index: number): readonly Value[] => {
    const { target, argument, key } = handoff;
    const provided =
      key === undefined && flow.values.providedAt(target.specifier, `${target.path}(${argument})(${index})`, site);
    if (provided) return [provided];
    const hosted = flow.library.hosted?.(handoff, index, flow);
    if (hosted)
      return [flow.values.external({ kind: 'external', library: flow.library.name, ...hosted, origin: site })];
    const path = flow.values.libraryOf(handoff.target)?.parameter?.(handoff, index, flow);
    return path === undefined ? UNKNOWN : [flow.values.external({ ...handoff.target, path, origin: site })];
  };
  for (const fn of flow.functions(callback)) flow.facts.addCaller(fn, { site, handoff, passes });
}

function readBuiltInCall(flow: Flow, call: Call): void {
  const [receiver, name = '', [first]] = [receiverOf(call), calleeName(call), call.arguments];
  if (!receiver || !first) return;
  const calls = (callee: Node, passes: Caller['passes']): void =>
    addCall(flow, callee, call, passes, callee === receiver ? first : undefined);
  if (ITERATES.test(name)) calls(first, (index) => (index === 0 ? flow.elements(flow.sources(receiver)) : UNKNOWN));
  else if (/^reduce(Right)?$/.test(name))
    calls(first, (index) => {
      if (index === 0) return flow.sources(call);
      return index === 1 ? flow.elements(flow.sources(receiver)) : UNKNOWN;
    });
  else if (/^(sort|toSorted)$/.test(name)) calls(first, () => flow.elements(flow.sources(receiver)));
  else if (name === 'then') calls(first, () => flow.sources(receiver));
  else if (name === 'call') calls(receiver, (index) => argumentAt(flow, call.arguments, index + 1));
  else if (name === 'bind' && !is(first, 'ThisExpression')) calls(receiver, () => []);
  else if (name === 'apply')
    calls(receiver, (index) => flow.member(argumentAt(flow, call.arguments, 1), String(index)));
  else if (name === 'assign' && isNamed(receiver, 'Object')) {
    for (const owner of flow.sources(first).filter(({ kind }) => kind === 'instance' || kind === 'written'))
      for (const source of call.arguments.slice(1)) flow.facts.mixIn(owner, source);
  } else if (STORES.test(name)) {
    const items = call.arguments
      .slice(name === 'set' ? 1 : 0, name === 'run' ? 1 : undefined)
      .filter((item) => !isPrimitive(item));
    const owners = flow.sources(receiver).filter(isCollection);
    // A literal can be told apart for each call of its function. The type that it is declared with cannot.
    const isOnlyType = (owner: Value): boolean =>
      owner.kind === 'collection' && owner.origin?.type.startsWith('TS') === true;
    const hasLiteral = owners.some(({ kind }) => kind === 'written');
    for (const owner of owners.filter((value) => !(hasLiteral && isOnlyType(value))))
      for (const item of items) flow.facts.store(owner, ANY_KEY, item);
  }
}

function readAssignment(flow: Flow, assignment: t.AssignmentExpression): void {
  const [target, { right }] = [unwrap(assignment.left), assignment];
  if (!isMember(target) || isPrimitive(right)) return;
  const key = keyOf(target);
  for (const owner of flow.sources(target.object)) {
    if (owner.kind === 'unknown' || (owner.kind === 'external' && !owner.origin)) continue;
    flow.facts.store(owner, key ?? ANY_KEY, right);
    const bases = owner.kind === 'instance' ? basesOf(flow, owner.node) : [owner];
    for (const base of bases) {
      if (base.kind !== 'external' || key === undefined || !flow.values.libraryOf(base)?.takesCallbacks?.test(key))
        continue;
      addCallback(flow, right, assignment, { target: { ...base, path: `${base.path}.${key}` } });
    }
  }
}

function readInheritance(flow: Flow, node: t.Class): void {
  for (const base of basesOf(flow, node)) {
    if (base.kind === 'instance') flow.facts.addSubclass(base.node, node);
  }
}

/** The names under which a file may hold a function. A method call by any other name is not one of the repository's. */
const keysIn = perText((file): string[] => {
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
});

function callsParameter(call: Call): boolean {
  const callee = /^(call|apply)$/.test(calleeName(call) ?? '') ? receiverOf(call) : call.callee;
  const declaration = is(callee, 'Identifier') ? declarationOf(callee) : undefined;
  return declaration !== undefined && isFunction(parentOf(declaration));
}
