import type * as t from '@babel/types';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import type { Project } from '../../kit/js/project/project.js';
import { is, isUndefined, keyOf, type Node, parentOf, unwrap, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { A2A } from './library.js';
import { isNever } from './narrowed-types.js';
import { fieldOf, isData, itemsOf, KINDS, OTHER, PARTS, type Shape } from './schema.js';
import { isForeignType, sdkLiteralOf, sdkLiteralsIn, unfollowedIn } from './shapes.js';
import { isConstAssertion, spreadInto } from './syntax.js';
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

function shapeOfLiteral(literal: t.ObjectExpression, wanted: readonly Shape[]): Shape | undefined {
  const { flow } = fileOf(literal).project;
  const shapes = wanted.filter((shape) => isData(shape) && !shape.endsWith('[]'));
  const tag = valueAt(literal, 'kind');
  const text = tag && shapes.some((shape) => KINDS[shape]) ? flow.string(tag) : undefined;
  if (text !== undefined) return shapes.find((shape) => KINDS[shape] === text);
  if (shapes.length <= 1 && !wanted.includes(OTHER)) return shapes[0];
  const spread = spreadInto(literal).flatMap((item) => typeAt(item).shapes);
  if (spread.length === 1 && shapes.includes(spread[0] ?? '')) return spread[0];
  return TELLING_KEYS.find(
    ([keys, shape]) => shapes.includes(shape) && keys.every((key) => valueAt(literal, key)),
  )?.[1];
}

/** Whether a literal adds to what it spreads only fields that are the same in 1.x. */
const onlyRelabels = ({ properties }: t.ObjectExpression): boolean =>
  properties.every((item) => is(item, 'SpreadElement') || /^(metadata|taskId|contextId)$/.test(keyOf(item) ?? ''));

function markLiteral(literal: t.ObjectExpression, wanted: readonly Shape[], fragment: boolean): void {
  const { project, typed } = fileOf(literal);
  // A value that is used whole is whole, even if it is also spread into another.
  const known = sdkLiteralOf(literal);
  if (known && (fragment || !known.fragment)) return;
  const shape = shapeOfLiteral(literal, wanted);
  if (shape) sdkLiteralsIn(project).set(literal, { shape, fragment });
  const isUnrecognised = !shape && !typed && !fragment && itemsOf(wanted).length === 0 && !wanted.includes(OTHER);
  if (isUnrecognised && !onlyRelabels(literal)) unfollowedIn(project).add(literal);
  // What is spread into a new part need not be one, and the part is reported.
  if (shape && PARTS.includes(shape) && valueAt(literal, 'kind'))
    return markAsSdkValue(valueAt(literal, 'file'), ['File']);
  for (const property of literal.properties) {
    if (is(property, 'SpreadElement'))
      markAsSdkValue(property.argument, shape ? [shape] : wanted, fragment || shape !== undefined);
    if (!is(property, 'ObjectProperty')) continue;
    const held = shape ? fieldOf([shape], keyOf(property) ?? '') : itemsOf(wanted);
    markAsSdkValue(property.value, held);
  }
}

/** Records that an expression is handed to the SDK as one of these shapes. */
export function markAsSdkValue(node: Node | null | undefined, wanted: readonly Shape[], fragment = false): void {
  if (!node || !wanted.some(isData) || isUndefined(node)) return;
  const each = (...nodes: Node[]): void => nodes.forEach((part) => void markAsSdkValue(part, wanted, fragment));
  if (is(node, 'ParenthesizedExpression', 'TSNonNullExpression', 'TSSatisfiesExpression')) return each(node.expression);
  if (is(node, 'TSAsExpression') && isConstAssertion(node)) return each(node.expression);
  if (is(node, 'AwaitExpression')) return each(node.argument);
  if (is(node, 'ConditionalExpression')) return each(node.consequent, node.alternate);
  if (is(node, 'LogicalExpression')) return node.operator === '&&' ? each(node.right) : each(node.left, node.right);
  if (is(node, 'ObjectExpression')) return markLiteral(node, wanted, fragment);
  if (!is(node, 'ArrayExpression')) return markSources(node, wanted, fragment);
  for (const element of node.elements) {
    if (is(element, 'SpreadElement')) each(element.argument);
    else markAsSdkValue(element, itemsOf(wanted), fragment);
  }
}

const visited = perProject(() => ({ whole: new Set<Node>(), fragment: new Set<Node>() }));

function markSources(node: Node, wanted: readonly Shape[], fragment: boolean): void {
  const { project, typed } = fileOf(node);
  const seen = visited(project)[fragment ? 'fragment' : 'whole'];
  if (seen.has(node) || isNever(node)) return;
  seen.add(node);
  const { shapes, literals, own, loose, record } = typeAt(node);
  const note = (): void => void unfollowedIn(project).add(node);
  const values = project.flow.sources(node);
  const isCast = is(node, 'TSAsExpression', 'TSTypeAssertion');
  // A cast on what has the SDK's type already hides nothing.
  if (isCast && typeAt(unwrap(node)).shapes.some((shape) => wanted.includes(shape))) return;
  if (typed && (loose || (record && shapes.length === 0))) return note();
  if (shapes.length === 0 && values.some(isForeignType)) return note();
  if (typed && own.length > 0 && shapes.length === 0) return fragment ? undefined : note();
  // What has an SDK type was marked where it got that type.
  if (shapes.length > 0 && typed && isCast) return;
  for (const literal of literals) markAsSdkValue(literal, wanted, fragment);
  // A test of `kind` may have given this its type, and the flow also brings what failed the test.
  const isFilteredByKind = own.length > 0 || (typed && shapes.some((shape) => KINDS[shape]));
  const isLost = markValues(project, values, isFilteredByKind ? [...wanted, OTHER] : wanted, fragment);
  if (isLost && shapes.length === 0 && literals.length === 0) note();
}

/** Whether a literal is written under `any`, a cast or a type of the repository's own. The place that undoes that is reported. */
function isHidden(literal: Node): boolean {
  if (!fileOf(literal).typed) return false;
  const { shapes, own, loose, record } = expectedAt(literal);
  if (shapes.length > 0) return false;
  const parent = parentOf(literal);
  if (loose || record || own.length > 0) return true;
  const outer = is(parent, 'ObjectProperty') ? parentOf(parent) : parent;
  return is(outer, 'ObjectExpression', 'ArrayExpression') && isHidden(outer);
}

/** Marks the literals among some values. True if another of them comes from where it cannot be rewritten. */
function markValues(project: Project, values: readonly Value[], wanted: readonly Shape[], fragment: boolean): boolean {
  const items = itemsOf(wanted);
  let isLost = false;
  for (const value of values) {
    const isLiteral = value.kind === 'written' && is(value.node, 'ObjectExpression', 'ArrayExpression');
    if (isLiteral && isHidden(value.node)) continue;
    if (isLiteral) markAsSdkValue(value.node, wanted, fragment);
    if (value.kind === 'unknown' || (value.kind === 'external' && value.library !== A2A)) isLost = true;
    if (value.kind === 'collection' && items.length > 0)
      isLost = markValues(project, project.flow.elements([value]), items, fragment) || isLost;
    if (!isLiteral) continue;
    // What is pushed or assigned later belongs to the value too.
    for (const item of items.length > 0 ? project.flow.facts.storedIn(value) : []) markAsSdkValue(item, items);
  }
  return isLost;
}
