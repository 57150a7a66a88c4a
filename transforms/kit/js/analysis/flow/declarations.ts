import { contains } from '../../../edits.js';
import {
  annotationOf,
  closest,
  type FunctionNode,
  is,
  isCall,
  isFunction,
  isNamed,
  keyOf,
  type Node,
  nameOf,
  parametersOf,
  parentOf,
  userOf,
  wrapped,
} from '../../syntax/nodes.js';
import { referencesTo, type Space } from '../../syntax/scope.js';
import { fileOf } from '../../syntax/source-file.js';
import { argumentAt } from './calls.js';
import type { Caller } from './facts.js';
import type { Flow } from './flow.js';
import { frameAround } from './frames.js';
import { iterated } from './members.js';
import { exportOf, moduleValue } from './modules.js';
import { typeValues } from './types.js';
import { TOO_MIXED, UNKNOWN, type Value } from './values.js';

/** All that a declared name is given: by its declaration, its annotation and later assignments. */
export function declaredValues(flow: Flow, id: Node, space: Space = 'value'): readonly Value[] {
  const parent = parentOf(id);
  if (!parent || !is(id, 'Identifier')) return UNKNOWN;
  const module = (): readonly Value[] =>
    moduleValue(flow, fileOf(id), closest(id, 'ImportDeclaration')?.source.value ?? '');
  const named = (name: string): Value[] =>
    module().flatMap((from) =>
      from.kind === 'module' ? exportOf(flow, from.file, name, space) : flow.member([from], name),
    );

  if (is(parent, 'ImportNamespaceSpecifier')) return module();
  if (is(parent, 'ImportDefaultSpecifier')) return named('default');
  if (is(parent, 'ImportSpecifier')) return named(nameOf(parent.imported) ?? '');
  if (is(parent, 'TSImportEqualsDeclaration')) {
    const from = parent.moduleReference;
    return is(from, 'TSExternalModuleReference')
      ? moduleValue(flow, fileOf(id), from.expression.value)
      : flow.sources(from);
  }
  if ('id' in parent && parent.id === id && !is(parent, 'VariableDeclarator')) return [flow.values.written(parent)];

  const constant = is(parent, 'VariableDeclarator') && closest(id, 'VariableDeclaration')?.kind === 'const';
  const assigned = constant ? [] : referencesTo(id).filter(isAssigned);
  return [id, ...assigned].flatMap((target) => patternValues(flow, target));
}

function isAssigned(name: Node): boolean {
  const parent = parentOf(name);
  if (is(parent, 'ObjectProperty')) return is(parentOf(parent), 'ObjectPattern') && parent.value === name;
  return (
    is(parent, 'ArrayPattern') || (is(parent, 'AssignmentExpression', 'AssignmentPattern') && parent.left === name)
  );
}

/** What arrives at a name or a pattern that is declared, assigned to, or a parameter. */
export function patternValues(flow: Flow, target: Node): readonly Value[] {
  const annotation = annotationOf(target);
  const arriving = arrivingAt(flow, target);
  if (!annotation) return arriving;
  const declared = typeValues(flow, annotation);
  // A type says what an untraceable value is; a traced value says what `any` is.
  const known = [...declared, ...arriving].filter((value) => value.kind !== 'unknown' || value === TOO_MIXED);
  const settled = [declared, arriving].some(
    (found) => found.length > 0 && found.every(({ kind }) => kind !== 'unknown'),
  );
  return settled ? known : [...known, ...UNKNOWN];
}

function arrivingAt(flow: Flow, target: Node): readonly Value[] {
  const parent = parentOf(target);
  if (isResolve(target)) return [flow.values.described(target)];
  if (isFunction(parent)) return parameterValues(flow, parent, parametersOf(parent).indexOf(target));
  switch (parent?.type) {
    case 'VariableDeclarator': {
      const declaration = parentOf(parent);
      const loop = declaration && parentOf(declaration);
      if (is(loop, 'ForOfStatement') && loop.left === declaration) return iterated(flow, loop.right);
      if (is(loop, 'ForInStatement') && loop.left === declaration) return [flow.values.described(loop)];
      return parent.init ? flow.sources(parent.init) : [];
    }
    case 'AssignmentExpression':
      return flow.sources(parent.right);
    case 'AssignmentPattern':
      return [...patternValues(flow, parent), ...flow.sources(parent.right)];
    case 'TSParameterProperty':
      return arrivingAt(flow, parent);
    case 'ObjectProperty': {
      const [pattern, key] = [parentOf(parent), keyOf(parent)];
      const owners = pattern ? flow.sources(pattern) : [];
      return key === undefined ? flow.elements(owners) : flow.member(owners, key);
    }
    case 'ArrayPattern':
      return flow.member(flow.sources(parent), String((parent.elements as (Node | null)[]).indexOf(target)));
    case 'RestElement':
      return restValues(flow, parent);
    default:
      return UNKNOWN;
  }
}

/** Whether a name is the first parameter of a promise's executor. It may be kept, and called from anywhere. */
function isResolve(name: Node): boolean {
  const executor = parentOf(name);
  const call = isFunction(executor) && executor.params[0] === name ? parentOf(executor) : undefined;
  return is(name, 'Identifier') && is(call, 'NewExpression') && isNamed(call.callee, 'Promise');
}

function restValues(flow: Flow, rest: Node): readonly Value[] {
  const holder = parentOf(rest);
  if (!isFunction(holder)) return holder ? flow.sources(holder) : UNKNOWN;
  const first = parametersOf(holder).indexOf(rest);
  const slots = [0, 1, 2, 3, 4].map((offset) => parameterValues(flow, holder, first + offset));
  return [{ kind: 'collection', slots, items: () => slots.flat() }];
}

/** What every caller passes at one position. A function that nothing is seen to call could be given anything. */
function parameterValues(flow: Flow, fn: FunctionNode, index: number): readonly Value[] {
  const { frame } = flow;
  if (frame?.fn === fn) return flow.inFrame(frame.outer, () => argumentAt(flow, frame.call.arguments, index));
  const passed = (): readonly Value[] => {
    const callers = flow.facts.callersOf(fn);
    const given = flow.library.recognises?.(fn, index);
    const recognised = given ? [flow.values.external({ kind: 'external', library: flow.library.name, ...given })] : [];
    if (callers.length + recognised.length === 0) return UNKNOWN;
    return [...recognised, ...callers.flatMap((caller) => passedBy(flow, caller, fn, index))];
  };
  return frameAround(fn, frame) ? passed() : flow.ask(fn, `(${index})`, passed);
}

/** A callback that is written in a call of a helper gets what the helper passes it in that call, and in no other. */
function passedBy(flow: Flow, caller: Caller, callback: FunctionNode, index: number): readonly Value[] {
  const call = userOf(callback);
  const isGiven = isCall(call) && call !== caller.site && call.callee !== wrapped(callback);
  const helpers = isGiven ? flow.functions(call.callee) : [];
  const helper = helpers.find((fn) => contains(fn, caller.site) && fileOf(fn) === fileOf(caller.site));
  const frame = isGiven && helper ? flow.frameFor(helper, call) : undefined;
  return frame ? flow.inFrame(frame, () => caller.passes(index)) : caller.passes(index);
}
