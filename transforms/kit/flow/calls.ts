import { declarationOf } from '../scope.js';
import { fileOf } from '../source-file.js';
import {
  annotationOf,
  type Call,
  calleeName,
  type FunctionNode,
  is,
  isFunction,
  isNamed,
  type Node,
  nameOf,
  parentOf,
  receiverOf,
  returnsOf,
  stringOf,
} from '../syntax.js';
import type { Flow } from './flow.js';
import { frameFor } from './frames.js';
import { computedModule, moduleValue, wholeExport } from './modules.js';
import { instancesOf, typeValues } from './types.js';
import { UNKNOWN, type Value } from './values.js';

/** Calls that give back their first argument, or a copy of it. */
const PASS_THROUGH =
  /^(Promise\.(resolve|all)|Object\.(freeze|seal)|Array\.from|structuredClone|(vi|jest)\.mocked|__import(Star|Default)|__toESM)$/;
const SAME_ITEMS = /^(filter|slice|sort|toSorted|reverse|toReversed|values|concat|flat)$/;
const ONE_ITEM = /^(get|getStore|find|findLast|at|pop|shift)$/;

/** A call that may run more functions than this is a dispatcher's, and reading each for its arguments is slow. */
const MAX_FRAMED_CALLEES = 4;

/** The module that a call loads: `require('x')`, or a test runner's way to the real module. */
export function requiredBy(call: Call): string | undefined {
  const loads = isNamed(call.callee, 'require') || /^(requireActual|importActual)$/.test(calleeName(call) ?? '');
  return loads ? stringOf(call.arguments[0]) : undefined;
}

export function resultOf(flow: Flow, call: Call): readonly Value[] {
  const specifier = requiredBy(call);
  if (specifier !== undefined) return moduleValue(flow, fileOf(call), specifier);
  if (isNamed(call.callee, 'require')) return computedModule(flow, fileOf(call));
  const built = builtInResult(flow, call) ?? methodResult(flow, call);
  if (built) return built;
  const callees = flow.sources(call.callee);
  return is(call, 'NewExpression') ? instancesOf(flow, callees, call) : resultsOf(flow, callees, call, call);
}

/** The name that a call goes by, or the one that it is imported from. */
function originalNameOf(call: Call): string {
  const declaration = is(call.callee, 'Identifier') ? declarationOf(call.callee) : undefined;
  const entry = declaration && parentOf(declaration);
  return (is(entry, 'ImportSpecifier') ? nameOf(entry.imported) : calleeName(call)) ?? '';
}

function builtInResult(flow: Flow, call: Call): readonly Value[] | undefined {
  const receiver = receiverOf(call);
  if (receiver && !is(receiver, 'Identifier')) return undefined;
  const name = receiver ? `${receiver.name}.${calleeName(call)}` : originalNameOf(call);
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
      const given = (): Value[] => (name === 'Set' ? flow.elements(first()) : flow.member(flow.elements(first()), '1'));
      return [flow.values.collection(call, () => [...(type ? typeValues(flow, type) : []), ...given()])];
    }
    default:
      return undefined;
  }
}

function pair(flow: Flow, origin: Node, second: readonly Value[]): Value {
  return { kind: 'collection', slots: [[flow.values.described(origin)], second], items: () => second };
}

export const isCollection = (value: Value): boolean =>
  value.kind === 'collection' || (value.kind === 'written' && is(value.node, 'ArrayExpression'));

/** The methods of functions, promises and collections that values pass through. */
function methodResult(flow: Flow, call: Call): readonly Value[] | undefined {
  const [receiver, name = '', [first]] = [receiverOf(call), calleeName(call), call.arguments];
  if (!receiver) return undefined;
  const mapped = (): Value[] => (first ? resultsOf(flow, flow.sources(first), call) : []);
  if ((name === 'bind' && call.arguments.length === 1) || name === 'finally') return flow.sources(receiver);
  if (name === 'then') return mapped();
  if (!SAME_ITEMS.test(name) && !ONE_ITEM.test(name) && !/^(map|flatMap|entries)$/.test(name)) return undefined;

  const owners = flow.sources(receiver);
  if (name === 'map') return [flow.values.collection(call, mapped)];
  if (name === 'flatMap') return [flow.values.collection(call, () => flow.elements(mapped()))];
  if (!owners.some(isCollection)) return undefined;
  if (name === 'flat') {
    const items = (): Value[] =>
      flow
        .elements(owners)
        .flatMap((item) => (item.kind === 'external' || isCollection(item) ? flow.elements([item]) : item));
    return [flow.values.collection(call, items)];
  }
  if (name === 'entries') return [flow.values.collection(call, () => [pair(flow, call, flow.elements(owners))])];
  if (name === 'concat') return [...owners, ...call.arguments.flatMap((argument) => flow.sources(argument))];
  return ONE_ITEM.test(name) ? flow.elements(owners) : owners;
}

/** What calling each value returns. `call` gives the arguments, where they are written out. */
export function resultsOf(flow: Flow, callees: readonly Value[], site: Node, call?: Call): Value[] {
  const given = callees.length <= MAX_FRAMED_CALLEES ? call : undefined;
  return callees.flatMap((callee) => {
    if (callee.kind === 'external') return flow.values.step(callee, '()', site);
    if (callee.kind === 'unknown') return callee;
    if (callee.kind === 'module')
      return resultsOf(
        flow,
        wholeExport(flow, callee.file).filter(({ kind }) => kind !== 'module'),
        site,
        call,
      );
    if (callee.kind === 'written' && isFunction(callee.node)) return returnedAt(flow, callee.node, given);
    const signature =
      callee.kind === 'described' && is(callee.node, 'TSFunctionType', 'TSMethodSignature')
        ? annotationOf(callee.node)
        : undefined;
    return signature ? typeValues(flow, signature) : UNKNOWN;
  });
}

function returnedAt(flow: Flow, fn: FunctionNode, call: Call | undefined): readonly Value[] {
  const frame = call && frameFor(fn, call, flow.frame);
  return frame ? flow.inFrame(frame, () => returned(flow, fn)) : returnedBy(flow, fn);
}

/** What a function returns to any of its callers. */
export function returnedBy(flow: Flow, fn: FunctionNode): readonly Value[] {
  return flow.ask(fn, 'returns', () => returned(flow, fn));
}

function returned(flow: Flow, fn: FunctionNode): Value[] {
  const declared = is(fn.returnType, 'TSTypeAnnotation') ? typeValues(flow, fn.returnType.typeAnnotation) : [];
  return [...declared.filter(({ kind }) => kind !== 'unknown'), ...returnsOf(fn).flatMap((node) => flow.sources(node))];
}

export function argumentAt(flow: Flow, list: readonly Node[], index: number): readonly Value[] {
  const spreadAt = list.findIndex((node) => is(node, 'SpreadElement'));
  const spread = list[spreadAt];
  if (is(spread, 'SpreadElement') && index >= spreadAt)
    return flow.member(flow.sources(spread.argument), String(index - spreadAt));
  const argument = list[index];
  return argument ? flow.sources(argument) : [];
}
