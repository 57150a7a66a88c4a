import {
  ancestorsOf,
  CLASSES,
  closest,
  is,
  isCall,
  isClass,
  isFunction,
  isMember,
  keyOf,
  type Member,
  type Node,
  parentOf,
  stringOf,
} from '../../syntax/nodes.js';
import { declarationOf, spaceOf } from '../../syntax/scope.js';
import { fileOf } from '../../syntax/source-file.js';
import { resultOf } from './calls.js';
import { declaredValues, patternValues } from './declarations.js';
import type { Flow } from './flow.js';
import { computedModule, exportOf, moduleValue } from './modules.js';
import { instancesOf, typeValues } from './types.js';
import { UNKNOWN, type Value } from './values.js';

/** The declaration, for a use of a variable: its uses are the most asked about, and all hold what it does. */
export function standsFor(node: Node): Node {
  if (node.type !== 'Identifier') return node;
  const declaration = declarationOf(node);
  return declaration?.type === 'Identifier' && spaceOf(node) === 'value' ? declaration : node;
}

export function evaluate(flow: Flow, node: Node): readonly Value[] {
  const { values } = flow;
  const all = (...nodes: (Node | null | undefined)[]): Value[] =>
    nodes.flatMap((part) => (part ? flow.sources(part) : []));
  switch (node.type) {
    case 'Identifier': {
      const declaration = declarationOf(node);
      if (declaration === node) return declaredValues(flow, node);
      if (is(declaration, 'TSTypeParameter')) return [values.written(declaration)];
      if (declaration) return declaredValues(flow, declaration, 'type');
      if (node.name === 'undefined') return [];
      return flow.member([values.imported('global')], node.name);
    }
    case 'ObjectPattern':
    case 'ArrayPattern':
      return patternValues(flow, node);
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return read(flow, node);
    case 'TSQualifiedName':
      return all(node.left).flatMap((owner) =>
        owner.kind === 'module'
          ? exportOf(flow, owner.file, node.right.name, spaceOf(node))
          : flow.member([owner], node.right.name),
      );
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      return resultOf(flow, node);
    case 'ImportExpression': {
      const specifier = stringOf(node.source);
      return specifier === undefined ? computedModule(flow, fileOf(node)) : moduleValue(flow, fileOf(node), specifier);
    }
    case 'ThisExpression':
      return thisValues(flow, node);
    case 'Super': {
      const base = all(closest(node, ...CLASSES)?.superClass);
      return is(parentOf(node), 'CallExpression') ? base : instancesOf(flow, base, node);
    }
    case 'TSAsExpression':
    case 'TSTypeAssertion':
    case 'TSSatisfiesExpression':
      return [
        ...all(node.expression),
        ...typeValues(flow, node.typeAnnotation).filter(({ kind }) => kind !== 'unknown'),
      ];
    case 'ParenthesizedExpression':
    case 'TSNonNullExpression':
    case 'TSInstantiationExpression':
      return all(node.expression);
    case 'AwaitExpression':
      return all(node.argument);
    case 'ConditionalExpression':
      return all(node.consequent, node.alternate);
    case 'LogicalExpression':
      return node.operator === '&&' ? all(node.right) : all(node.left, node.right);
    case 'SequenceExpression':
      return all(node.expressions.at(-1));
    case 'AssignmentExpression':
      return node.operator === '=' ? all(node.right) : all(node.left, node.right);
    case 'NullLiteral':
      return [];
    case 'BinaryExpression':
    case 'UnaryExpression':
    case 'UpdateExpression':
      return [values.described(node)];
    default: {
      const literal = /Literal$|^(Object|Array)Expression$|^JSX/.test(node.type) || isFunction(node) || isClass(node);
      if (literal) return [values.written(node)];
      return is(node, 'TSTypeAnnotation') ? typeValues(flow, node.typeAnnotation) : UNKNOWN;
    }
  }
}

function read(flow: Flow, node: Member): readonly Value[] {
  const owners = flow.sources(node.object);
  const key = keyOf(node) ?? flow.string(node.property);
  return key === undefined ? flow.elements(owners) : flow.member(owners, key);
}

function thisValues(flow: Flow, node: Node): readonly Value[] {
  const holder = ancestorsOf(node).find(
    (ancestor) =>
      (isFunction(ancestor) && !is(ancestor, 'ArrowFunctionExpression')) || is(parentOf(ancestor), 'ClassBody'),
  );
  const parent = holder && parentOf(holder);
  const owner = is(parent, 'ClassBody', 'ObjectProperty') ? parentOf(parent) : parent;
  if (is(owner, 'ObjectExpression')) {
    const call = parentOf(owner);
    const isMixedIn = isCall(call) && fileOf(call).textOf(call.callee) === 'Object.assign';
    return isMixedIn ? flow.sources(call) : [flow.values.written(owner)];
  }
  if (is(parent, 'AssignmentExpression') && isMember(parent.left) && keyOf(parent.left.object) === 'prototype')
    return flow.sources(parent.left.object);
  if (is(holder, 'FunctionDeclaration') && /^[A-Z]/.test(holder.id?.name ?? '')) return [flow.values.described(holder)];
  if (!holder || !isClass(owner)) {
    const given = isFunction(holder) ? flow.facts.callersOf(holder).flatMap(({ self }) => self ?? []) : [];
    return given.length > 0 ? given.flatMap((self) => flow.sources(self)) : UNKNOWN;
  }
  return ['static' in holder && holder.static ? flow.values.written(owner) : flow.values.instance(owner)];
}
