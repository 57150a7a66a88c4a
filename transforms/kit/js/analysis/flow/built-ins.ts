import {
  type Call,
  calleeName,
  callOf,
  is,
  isCall,
  isFunction,
  type Node,
  nameOf,
  parentOf,
  receiverOf,
  unwrap,
} from '../../syntax/nodes.js';
import { declarationOf, referencesTo } from '../../syntax/scope.js';
import { resultsOf } from './calls.js';
import type { Flow } from './flow.js';
import { iterated, pair } from './members.js';
import { instancesOf, typeValues } from './types.js';
import { UNKNOWN, type Value } from './values.js';

// What the language's own functions, and a few that every program uses, do with the values that they are given.

/** Calls that give back their first argument, or a copy of it. */
const PASS_THROUGH =
  /^(Promise\.(resolve|all)|Object\.(freeze|seal)|Array\.from|structuredClone|(vi|jest)\.mocked|__import(Star|Default)|__toESM)$/;
const SAME_ITEMS = /^(filter|slice|sort|toSorted|reverse|toReversed|values|concat|flat)$/;
const ONE_ITEM = /^(get|getStore|find|findLast|at|pop|shift)$/;

/** The name under which something is imported, or else its own. */
function originalNameOf(node: Node): string {
  const declaration = is(node, 'Identifier') ? declarationOf(node) : undefined;
  const entry = declaration && parentOf(declaration);
  return nameOf(is(entry, 'ImportSpecifier') ? entry.imported : node) ?? '';
}

export function builtInResult(flow: Flow, call: Call): readonly Value[] | undefined {
  const receiver = receiverOf(call);
  if (receiver && !is(receiver, 'Identifier')) return undefined;
  const name = receiver ? `${originalNameOf(receiver)}.${calleeName(call)}` : originalNameOf(unwrap(call.callee));
  const first = (): readonly Value[] => (call.arguments[0] ? flow.sources(call.arguments[0]) : []);
  if (PASS_THROUGH.test(name)) return first();
  switch (name) {
    case 'vi.fn':
    case 'jest.fn':
    case 'mock.fn':
      return [...first(), ...resultsOf(flow, flow.sources(call.callee), call)];
    case 'vi.hoisted':
      return resultsOf(flow, first(), call);
    case 'sinon.createStubInstance':
    case 'createStubInstance':
      return instancesOf(flow, first(), call);
    case 'Promise.race':
    case 'Promise.any': {
      const [list] = call.arguments;
      const listed = is(list, 'ArrayExpression') && !list.elements.some((item) => is(item, 'SpreadElement'));
      return listed ? list.elements.flatMap((item) => (item ? flow.sources(item) : [])) : flow.elements(first());
    }
    case 'Object.assign':
      return call.arguments.flatMap((argument) => flow.sources(argument));
    case 'Object.values':
      return [flow.values.collection(call, () => flow.elements(first()))];
    case 'JSON.parse': {
      const [text] = call.arguments;
      const isCopy = isCall(text) && calleeName(text) === 'stringify' && text.arguments.length === 1;
      return isCopy ? text.arguments.flatMap((original) => flow.sources(original)) : undefined;
    }
    case 'Object.fromEntries':
      return [
        flow.values.collection(call, () =>
          flow.member(call.arguments[0] ? iterated(flow, call.arguments[0]) : [], '1'),
        ),
      ];
    case 'Promise':
      return resolvedBy(flow, call.arguments[0]);
    case 'Promise.withResolvers':
      return [flow.values.described(call)];
    case 'Object.entries':
      return [flow.values.collection(call, () => [pair(flow, call, flow.elements(first()))])];
    case 'AsyncLocalStorage':
    case 'useRef':
    case 'useState':
    case 'shallowRef': {
      // A box for one value: every way of reading it gives that value.
      const type = call.typeParameters?.params[0];
      return [flow.values.collection(call, () => [...(type ? typeValues(flow, type) : []), ...first()])];
    }
    case 'Map':
    case 'WeakMap':
    case 'Set': {
      const type = call.typeParameters?.params.at(-1);
      const listed = (): Value[] => (call.arguments[0] ? iterated(flow, call.arguments[0]) : []);
      const given = (): Value[] => (name === 'Set' ? listed() : flow.member(listed(), '1'));
      return [
        flow.values.collection(call, () => [...(type ? typeValues(flow, type) : []), ...given()], name !== 'Set'),
      ];
    }
    default:
      return undefined;
  }
}

/** What a promise's executor gives to `resolve`. */
function resolvedBy(flow: Flow, executor: Node | undefined): readonly Value[] {
  const [resolve] = isFunction(executor) ? executor.params : [];
  if (!is(resolve, 'Identifier')) return UNKNOWN;
  return referencesTo(resolve).flatMap((use) => {
    const call = callOf(use);
    const given = call ? call.arguments.slice(0, 1) : flow.facts.storedIn(flow.values.described(resolve));
    return call || given.length > 0 ? given.flatMap((value) => flow.sources(value)) : UNKNOWN;
  });
}

/** Whether a path ends in a method that only picks from a list. */
export const picksItems = (path: string): boolean =>
  [SAME_ITEMS, ONE_ITEM].some((names) => names.test(path.split('.').at(-1) ?? ''));

export const isCollection = (value: Value): boolean =>
  value.kind === 'collection' || (value.kind === 'written' && is(value.node, 'ArrayExpression'));

/** The methods of functions, promises and collections that values pass through. */
export function methodResult(flow: Flow, call: Call): readonly Value[] | undefined {
  const [receiver, name = '', [first]] = [receiverOf(call), calleeName(call), call.arguments];
  if (!receiver) return undefined;
  const mapped = (): Value[] => (first ? resultsOf(flow, flow.sources(first), call) : []);
  if ((name === 'bind' && call.arguments.length === 1) || name === 'finally') return flow.sources(receiver);
  const bound = name === 'bind' ? flow.functions(receiver).map((fn) => flow.values.bound(fn, call)) : [];
  if (bound.length > 0) return bound;
  if (name === 'then') return mapped();
  if (name === 'reduce') return [...mapped(), ...call.arguments.slice(1).flatMap((start) => flow.sources(start))];
  if (!SAME_ITEMS.test(name) && !ONE_ITEM.test(name) && !/^(map|flatMap|entries|next)$/.test(name)) return undefined;

  const owners = flow.sources(receiver);
  if (name === 'map') return [flow.values.collection(call, mapped)];
  if (name === 'flatMap') return [flow.values.collection(call, () => flow.elements(mapped()))];
  if (!owners.some(isCollection)) return undefined;
  if (name === 'flat') {
    const items = (): Value[] =>
      flow
        .elements(flow.sources(receiver))
        .flatMap((item) => (item.kind === 'external' || isCollection(item) ? flow.elements([item]) : item));
    return [flow.values.collection(call, items)];
  }
  if (name === 'entries')
    return [flow.values.collection(call, () => [pair(flow, call, flow.elements(flow.sources(receiver)))])];
  if (name === 'values') return [flow.values.collection(call, () => flow.elements(flow.sources(receiver)))];
  if (name === 'concat') return [...owners, ...call.arguments.flatMap((argument) => flow.sources(argument))];
  return ONE_ITEM.test(name) ? flow.elements(owners) : owners;
}
