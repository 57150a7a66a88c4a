import { isInTest } from '../../kit/js/analysis/origins.js';
import {
  annotationOf,
  closest,
  is,
  isFunction,
  isNamed,
  keyOf,
  type Node,
  parentOf,
  stringOf,
} from '../../kit/js/syntax/nodes.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { argumentsPassedTo } from './call-sites.js';
import { EVENTS, PARTS, type Shape, shapeOfKind } from './schema.js';
import { holds, shapesOf, shapesOfSources, shapesOfType } from './shapes.js';
import { itemType } from './syntax.js';

/** The part or event that a type such as `{ kind: 'text' }` picks out. */
function pickedBy(type: Node | undefined): Shape | undefined {
  const member = is(type, 'TSTypeLiteral') ? type.members.find((item) => keyOf(item) === 'kind') : undefined;
  const kind = member && annotationOf(member);
  return is(kind, 'TSLiteralType') ? shapeOfKind(stringOf(kind.literal)) : undefined;
}

/** The type that a `{ kind }` literal narrows, with the shapes of what it narrows. */
function narrowing(literal: Node): [whole: Node, from: Shape[]] | undefined {
  const parent = parentOf(literal);
  const outer = parent && parentOf(parent);
  if (is(parent, 'TSIntersectionType') && parent.types.length === 2)
    return [parent, parent.types.flatMap(shapesOfType)];
  if (is(parent, 'TSTypeParameterInstantiation') && is(outer, 'TSTypeReference') && isNamed(outer.typeName, 'Extract'))
    return [outer, shapesOfType(parent.params[0])];
  if (is(parent, 'TSAsExpression')) return [literal, shapesOf(parent.expression)];
  if (!is(outer, 'TSTypePredicate') || !is(outer.parameterName, 'Identifier')) return undefined;
  const { name } = outer.parameterName;
  const subject = functionOf(outer)?.params.find((param) => isNamed(param, name));
  return subject && holds(subject, ...PARTS, ...EVENTS) ? [literal, shapesOf(subject)] : undefined;
}

/** Whether a parameter's type is `{ kind: string; text?: string }`, or a list of that, and it is given only the SDK's parts. */
function spellsOutPart(literal: Node): boolean {
  const keys = is(literal, 'TSTypeLiteral') ? literal.members.map(keyOf).sort().join() : '';
  const parameter = keys === 'kind,text' && !pickedBy(literal) ? closest(literal, 'Identifier') : undefined;
  const type = parameter && annotationOf(parameter);
  const isGenericList = is(type, 'TSTypeReference') && isNamed(type.typeName, 'Array');
  const listed = isGenericList || is(type, 'TSArrayType') ? itemType(type) : type;
  if (!parameter || !isFunction(parentOf(parameter)) || listed !== literal) return false;
  const given = argumentsPassedTo(parameter) ?? [];
  const passed = given.filter((node) => !(isInTest(node) && is(node, 'ArrayExpression', 'ObjectExpression')));
  // Asking the checker would come back here for a value that has this very type.
  const isPart = (node: Node): boolean => {
    const shapes = shapesOfSources(node);
    return shapes.length > 0 && shapes.every((shape) => PARTS.includes(shape.replace('[]', '')));
  };
  return passed.length > 0 && passed.every(isPart);
}

/** The SDK type that a `{ kind: 'text' }` type stands for, with the whole type that says so; undefined for a look-alike. */
export function narrowedBy(literal: Node | undefined): { shape: Shape; whole: Node } | undefined {
  if (literal && spellsOutPart(literal)) return { shape: 'Part', whole: literal };
  const shape = pickedBy(literal);
  const [whole, from] = (shape && literal && narrowing(literal)) || [];
  return shape && whole && from?.includes(shape) ? { shape, whole } : undefined;
}
