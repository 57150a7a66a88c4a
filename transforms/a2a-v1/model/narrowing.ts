import { typeValues } from '../../kit/flow/types.js';
import { fileOf } from '../../kit/source-file.js';
import { annotationOf, closest, is, isNamed, keyOf, type Node, parentOf, stringOf } from '../../kit/syntax.js';
import { EVENTS, PARTS, type Shape, shapeOfKind } from './schema.js';
import { holds, shapesOf, shapesOfValue } from './shapes.js';

export function shapesOfType(type: Node | undefined): Shape[] {
  if (!type) return [];
  const { project } = fileOf(type);
  return typeValues(project.flow, type).flatMap((value) => shapesOfValue(project, value));
}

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
  const subject = closest(
    outer,
    'ArrowFunctionExpression',
    'FunctionDeclaration',
    'FunctionExpression',
    'ClassMethod',
  )?.params.find((param) => isNamed(param, name));
  return subject && holds(subject, ...PARTS, ...EVENTS) ? [literal, shapesOf(subject)] : undefined;
}

/** The SDK type that a `{ kind: 'text' }` type stands for, with the whole type that says so; undefined for a look-alike. */
export function narrowedBy(literal: Node | undefined): { shape: Shape; whole: Node } | undefined {
  const shape = pickedBy(literal);
  const [whole, from] = (shape && literal && narrowing(literal)) || [];
  return shape && whole && from?.includes(shape) ? { shape, whole } : undefined;
}
