import type * as t from '@babel/types';
import type { Value } from '../../kit/flow/values.js';
import type { Project } from '../../kit/project.js';
import { fileOf, perProject } from '../../kit/source-file.js';
import {
  ancestorsOf,
  calleeName,
  is,
  isCall,
  isNamed,
  isUndefined,
  keyOf,
  type Node,
  parentOf,
  stringOf,
  unwrap,
  valueAt,
} from '../../kit/syntax.js';
import { type Gap, gapsIn, holdsJson, isParsed } from './gaps.js';
import { A2A } from './library.js';
import { isNever } from './narrowed.js';
import { fieldOf, isData, itemsOf, KINDS, OTHER, PARTS, SCHEME_TYPES, type Shape } from './schema.js';
import { borrowedIn, claimOf, claimsIn, isForeignType } from './shapes.js';
import { expectedAt, typeAt } from './types.js';

// Walks back from a place where the SDK wants a value to the literals that end up there.

/** The keys that tell a shape from the others in its union, and from look-alikes, in a literal that leaves out `kind`. */
const TELLING_KEYS: readonly (readonly [readonly string[], Shape])[] = [
  [['text'], 'TextPart'],
  [['file'], 'FilePart'],
  [['data'], 'DataPart'],
  [['role', 'parts'], 'Message'],
  [['id', 'contextId', 'status'], 'Task'],
  [['taskId', 'contextId', 'artifact'], 'TaskArtifactUpdateEvent'],
  [['taskId', 'contextId', 'status', 'final'], 'TaskStatusUpdateEvent'],
];

export const isConstAssertion = (node: Node | undefined): boolean =>
  is(node, 'TSAsExpression') &&
  is(node.typeAnnotation, 'TSTypeReference') &&
  isNamed(node.typeAnnotation.typeName, 'const');

function shapeOfLiteral(literal: t.ObjectExpression, wanted: readonly Shape[]): Shape | undefined {
  const { flow } = fileOf(literal).project;
  const shapes = wanted.filter((shape) => isData(shape) && !shape.endsWith('[]'));
  for (const [key, tags] of [
    ['kind', KINDS],
    ['type', SCHEME_TYPES],
  ] as const) {
    const tag = valueAt(literal, key);
    const text = tag && shapes.some((shape) => tags[shape]) ? flow.string(tag) : undefined;
    if (text !== undefined) return shapes.find((shape) => tags[shape] === text);
  }
  if (shapes.length <= 1 && !wanted.includes(OTHER)) return shapes[0];
  const spread = literal.properties.flatMap((item) => (is(item, 'SpreadElement') ? typeAt(item.argument).shapes : []));
  if (spread.length === 1 && shapes.includes(spread[0] ?? '')) return spread[0];
  return TELLING_KEYS.find(
    ([keys, shape]) => shapes.includes(shape) && keys.every((key) => valueAt(literal, key)),
  )?.[1];
}

export const PARTIAL_MATCH = /^(toMatchObject|partialDeepStrictEqual)$/;

/** Whether a literal is part of what a test matches a value against, field by field. */
const isPattern = (literal: Node): boolean =>
  ancestorsOf(literal).some((at) => isCall(at) && PARTIAL_MATCH.test(calleeName(at) ?? ''));

/** Whether a literal adds to what it spreads only fields that are the same in 1.x. */
const onlyRelabels = ({ properties }: t.ObjectExpression): boolean =>
  properties.every((item) => is(item, 'SpreadElement') || /^(metadata|taskId|contextId)$/.test(keyOf(item) ?? ''));

function claimLiteral(literal: t.ObjectExpression, wanted: readonly Shape[], fragment: boolean): void {
  const { project, typed } = fileOf(literal);
  // A value that is used whole is whole, even if it is also spread into another.
  const known = claimOf(literal);
  if ((known && (fragment || !known.fragment)) || borrowedIn(project).has(literal)) return;
  const shape = shapeOfLiteral(literal, wanted);
  if (shape) claimsIn(project).set(literal, { shape, fragment });
  const isStray = !shape && !typed && !fragment && itemsOf(wanted).length === 0 && !wanted.includes(OTHER);
  if (isStray && !onlyRelabels(literal)) {
    const isPieced = valueAt(literal, 'kind') !== undefined && stringOf(valueAt(literal, 'kind')) === undefined;
    gapsIn(project).set(literal, { gap: isPieced ? 'pieced' : 'unrecognised', shape: wanted[0] ?? '' });
  }
  // What is spread into a new part need not be one, and the part is reported.
  if (shape && PARTS.includes(shape) && valueAt(literal, 'kind')) return claim(valueAt(literal, 'file'), ['File']);
  for (const property of literal.properties) {
    if (is(property, 'SpreadElement'))
      claim(property.argument, shape ? [shape] : wanted, fragment || shape !== undefined);
    else if (is(property, 'ObjectProperty'))
      claim(
        property.value,
        shape ? fieldOf([shape], keyOf(property) ?? '') : itemsOf(wanted),
        fragment && isPattern(literal),
      );
  }
}

/** Records that an expression is handed to the SDK as one of these shapes. */
export function claim(node: Node | null | undefined, wanted: readonly Shape[], fragment = false): void {
  if (!node || !wanted.some(isData) || isUndefined(node)) return;
  const each = (...nodes: Node[]): void => nodes.forEach((part) => void claim(part, wanted, fragment));
  if (is(node, 'ParenthesizedExpression', 'TSNonNullExpression', 'TSSatisfiesExpression')) return each(node.expression);
  if (is(node, 'TSAsExpression') && isConstAssertion(node)) return each(node.expression);
  if (is(node, 'AwaitExpression')) return each(node.argument);
  if (is(node, 'ConditionalExpression')) return each(node.consequent, node.alternate);
  if (is(node, 'LogicalExpression')) return node.operator === '&&' ? each(node.right) : each(node.left, node.right);
  if (is(node, 'ObjectExpression')) return claimLiteral(node, wanted, fragment);
  if (!is(node, 'ArrayExpression')) return claimIndirect(node, wanted, fragment);
  for (const element of node.elements) {
    if (is(element, 'SpreadElement')) each(element.argument);
    else claim(element, itemsOf(wanted), fragment);
  }
}

const visited = perProject(() => ({ whole: new Set<Node>(), fragment: new Set<Node>() }));

function claimIndirect(node: Node, wanted: readonly Shape[], fragment: boolean): void {
  const { project, typed } = fileOf(node);
  const seen = visited(project)[fragment ? 'fragment' : 'whole'];
  if (seen.has(node) || isNever(node)) return;
  seen.add(node);
  const { shapes, literals, own, loose, record } = typeAt(node);
  const note = (gap: Gap): void => void gapsIn(project).set(node, { gap, shape: wanted[0] ?? '' });
  const values = project.flow.sources(node);
  const isCast = is(node, 'TSAsExpression', 'TSTypeAssertion');
  // A cast on what has the SDK's type already hides nothing.
  if (isCast && typeAt(unwrap(node)).shapes.some((shape) => wanted.includes(shape))) return;
  if (typed && (loose || (record && shapes.length === 0))) return note(holdsJson(node) ? 'parsed' : 'any');
  if (shapes.length === 0 && values.some(isForeignType)) return note('own-type');
  if (typed && own.length > 0 && shapes.length === 0) return fragment ? undefined : note('own-type');
  // What has an SDK type was claimed where it got that type.
  if (shapes.length > 0 && typed && isCast) return;
  for (const literal of literals) claim(literal, wanted, fragment);
  // A test of `kind` may have given this its type, and the flow also brings what failed the test.
  const isSifted = own.length > 0 || (typed && shapes.some((shape) => KINDS[shape]));
  const gap = claimValues(project, values, isSifted ? [...wanted, OTHER] : wanted, fragment);
  if (gap && shapes.length === 0 && literals.length === 0) note(gap);
}

/** Whether a literal is written under `any`, a cast or a type of the repository's own. The place that undoes that is reported. */
function isHidden(literal: Node): boolean {
  if (!fileOf(literal).typed) return false;
  const { shapes, own, loose, record } = expectedAt(literal);
  if (shapes.length > 0) return false;
  const parent = parentOf(literal);
  const outer = is(parent, 'ObjectProperty') ? parentOf(parent) : is(parent, 'ArrayExpression') ? parent : undefined;
  return loose || record || own.length > 0 || (outer !== undefined && isHidden(outer));
}

function claimValues(
  project: Project,
  values: readonly Value[],
  wanted: readonly Shape[],
  fragment: boolean,
): Gap | undefined {
  let gap: Gap | undefined;
  for (const value of values) {
    const isLiteral = value.kind === 'written' && is(value.node, 'ObjectExpression', 'ArrayExpression');
    if (isLiteral && isHidden(value.node)) continue;
    if (isLiteral) claim(value.node, wanted, fragment);
    if (value.kind === 'unknown') gap ??= 'untraced';
    if (value.kind === 'external' && value.library !== A2A) gap = isParsed(value) ? 'parsed' : 'outside';
    if (value.kind === 'collection' && itemsOf(wanted).length > 0)
      gap = claimValues(project, project.flow.elements([value]), itemsOf(wanted), fragment) ?? gap;
    if (!isLiteral) continue;
    // What is pushed or assigned later belongs to the value too.
    const { facts } = project.flow;
    for (const item of itemsOf(wanted).length > 0 ? facts.storedIn(value) : []) claim(item, itemsOf(wanted));
  }
  return gap;
}
