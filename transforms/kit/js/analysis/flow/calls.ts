import { endOf, startOf } from '../../../edits.js';
import {
  annotationOf,
  type Call,
  calleeName,
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  isFunction,
  isNamed,
  type Node,
  returnsOf,
  stringOf,
  within,
} from '../../syntax/nodes.js';
import { fileOf } from '../../syntax/source-file.js';
import { builtInResult, methodResult, picksItems } from './built-ins.js';
import type { Flow } from './flow.js';
import { frameAround, reopened } from './frames.js';
import { iterated } from './members.js';
import { computedModule, moduleValue, wholeExport } from './modules.js';
import { givenBackBy, isOutside } from './outside.js';
import { instancesOf, typeValues } from './types.js';
import { UNKNOWN, type Value } from './values.js';

/** A call that may run more functions than this is a dispatcher's, and reading each for its arguments is slow. */
const MAX_FRAMED_CALLEES = 4;

/** A longer function makes data of its own, rather than wrapping or collecting its caller's. */
const LONGEST_WRAPPER = 800;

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
  if (callees.some((callee) => callee.kind === 'external' && flow.library.returnsArgument?.(callee)))
    return argumentAt(flow, call.arguments, 0);
  const givenBack = callees.some((callee) => isOutside(flow, callee)) ? givenBackBy(flow, call) : [];
  if (givenBack.length > 0) return givenBack;
  return is(call, 'NewExpression') ? instancesOf(flow, callees, call) : resultsOf(flow, callees, call, call);
}

/** What calling each value returns. `call` gives the arguments, where they are written out. */
export function resultsOf(flow: Flow, callees: readonly Value[], site: Node, call?: Call): Value[] {
  const given = callees.length <= MAX_FRAMED_CALLEES ? call : undefined;
  return callees.flatMap((callee) => {
    if (callee.kind === 'external')
      return flow.values.step(
        callee,
        '()',
        picksItems(callee.path) && callee.origin?.type === 'TSTypeReference' ? callee.origin : site,
      );
    if (callee.kind === 'unknown') return callee;
    if (callee.kind === 'module')
      return resultsOf(
        flow,
        wholeExport(flow, callee.file).filter(({ kind }) => kind !== 'module'),
        site,
        call,
      );
    if (callee.kind === 'written' && isFunction(callee.node))
      return returnedAt(flow, callee.node, callee.bound ? undefined : given);
    const signature =
      callee.kind === 'described' && is(callee.node, 'TSFunctionType', 'TSMethodSignature')
        ? annotationOf(callee.node)
        : undefined;
    return signature ? typeValues(flow, signature) : UNKNOWN;
  });
}

function returnedAt(flow: Flow, fn: FunctionNode, call: Call | undefined): readonly Value[] {
  const frame = call && flow.frameFor(fn, call);
  return frame ? flow.inFrame(frame, () => returned(flow, fn)) : returnedBy(flow, fn);
}

/** What a function returns to any of its callers. */
export function returnedBy(flow: Flow, fn: FunctionNode): readonly Value[] {
  return flow.ask(fn, 'returns', () => returned(flow, fn));
}

function returned(flow: Flow, fn: FunctionNode): Value[] {
  const declared = is(fn.returnType, 'TSTypeAnnotation') ? typeValues(flow, fn.returnType.typeAnnotation) : [];
  const { frame } = flow;
  const yielded = (): Value[] =>
    within(fn, 'YieldExpression')
      .filter((step) => closest(step, ...FUNCTIONS) === fn)
      .flatMap(
        ({ argument, delegate }) => (argument && (delegate ? iterated(flow, argument) : flow.sources(argument))) ?? [],
      );
  const stream = (): Value =>
    frame
      ? flow.values.within(frame, fn, { kind: 'collection', items: () => flow.inFrame(reopened(frame), yielded) })
      : flow.values.collection(fn, yielded);
  // A helper's `[error, value]`, or the list that it fills, holds what this call put there.
  const isShared =
    frame !== undefined && endOf(fn) - startOf(fn) <= LONGEST_WRAPPER && flow.facts.callersOf(fn).length > 1;
  const bound = (value: Value): Value =>
    isShared &&
    value.kind === 'written' &&
    !value.frame &&
    is(value.node, 'ObjectExpression', 'ArrayExpression') &&
    frameAround(value.node, frame) === frame
      ? flow.values.within(frame, value.node, { ...value, frame })
      : value;
  const resultOfCall = (node: Node): readonly Value[] => flow.sources(node).map(bound);
  return [
    ...declared.filter(({ kind }) => kind !== 'unknown'),
    ...(fn.generator ? [stream()] : returnsOf(fn).flatMap(resultOfCall)),
  ];
}

export function argumentAt(flow: Flow, list: readonly Node[], index: number): readonly Value[] {
  const spreadAt = list.findIndex((node) => is(node, 'SpreadElement'));
  const spread = list[spreadAt];
  if (is(spread, 'SpreadElement') && index >= spreadAt)
    return flow.member(flow.sources(spread.argument), String(index - spreadAt));
  const argument = list[index];
  return argument ? flow.sources(argument) : [];
}
