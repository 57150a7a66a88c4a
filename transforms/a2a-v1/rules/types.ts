import type * as t from '@babel/types';
import { typeValues } from '../../kit/flow/types.js';
import { importsOf } from '../../kit/imports/editor.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  annotationOf,
  closest,
  is,
  isNamed,
  keyOf,
  type Node,
  nameOf,
  parentOf,
  stringOf,
  within,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { listenerParameters } from '../model/executors.js';
import { EVENTS, fieldOf, PARTS, type Shape, shapeOfKind } from '../model/schema.js';
import { exportNameOf, holds, shapesOf, shapesOfValue } from '../model/shapes.js';
import { checksUndefined } from '../settings.js';
import { SDK } from '../targets.js';

function shapesOfType(type: Node | undefined): Shape[] {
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

const typeName = (file: SourceFile, shape: Shape): string =>
  PARTS.includes(shape) ? helper(file, shape, 'type') : importsOf(file).name(SDK, shape, 'type');

function rewriteIndexed(file: SourceFile, type: Extract<Node, { type: 'TSIndexedAccessType' }>): void {
  const key = is(type.indexType, 'TSLiteralType') ? (stringOf(type.indexType.literal) ?? '') : '';
  const owners = /^(status|artifact|capabilities|message|security)$/.test(key) ? shapesOfType(type.objectType) : [];
  const [shape] = fieldOf(owners, key);
  if (shape === 'Security') file.replace(type, helper(file, 'Security', 'type'));
  else if (shape && !owners.includes('TaskStatus') && checksUndefined(file)) file.wrap(type, 'NonNullable<', '>');
}

/** `Omit<AgentCard, 'url'> & { url: string }` and its halves: a card's URL is in its interfaces now. */
function rewriteCardUrl(file: SourceFile, type: t.TSTypeReference): void {
  const [subject, keys] = type.typeParameters?.params ?? [];
  if (!/^(Omit|Pick)$/.test(nameOf(type.typeName) ?? '') || !keys || !shapesOfType(subject).includes('AgentCard'))
    return;
  for (const key of within(keys, 'StringLiteral'))
    if (key.value === 'url') file.replace(key, file.quote('supportedInterfaces'));
  const whole = parentOf(type);
  for (const member of is(whole, 'TSIntersectionType') ? within(whole, 'TSPropertySignature') : []) {
    const annotation = keyOf(member) === 'url' ? annotationOf(member) : undefined;
    if (!annotation) continue;
    file.replace(member.key, 'supportedInterfaces');
    file.replace(annotation, `${importsOf(file).name(SDK, 'AgentInterface', 'type')}[]`);
  }
}

export const types = defineRule({
  id: 'a2a-v1/types',
  title: 'Types built on 0.3 fields',
  why: 'A type that narrows by `kind`, or indexes a field that has changed, no longer describes anything. `AgentExecutionEvent` is a wrapper now, and the event is its `data`.',
  before: "type Text = Extract<Part, { kind: 'text' }>;\nconst seen: AgentExecutionEvent[] = [];",
  after: "type Text = TextPart;\nconst seen: AgentExecutionEvent['data'][] = [];",
  run(file) {
    for (const literal of file.find('TSTypeLiteral')) {
      const shape = pickedBy(literal);
      const [whole, from] = (shape && narrowing(literal)) || [];
      if (shape && whole && from?.includes(shape)) file.replace(whole, typeName(file, shape));
    }
    for (const type of file.find('TSIndexedAccessType')) rewriteIndexed(file, type);
    if (!file.project.mentioning.has(file.path)) return;
    for (const type of file.find('TSTypeReference')) {
      rewriteCardUrl(file, type);
      const name = exportNameOf(type.typeName);
      if (name === 'TransportProtocol') file.replace(type, 'string');
      if (name === 'AgentExecutionEvent' && !isListenerParameter(type)) file.wrap(type, '', `[${file.quote('data')}]`);
    }
  },
});

/** The `publish` rule unwraps these parameters, so their type is the wrapper's. */
function isListenerParameter(type: Node): boolean {
  const parameter = parentOf(parentOf(type) ?? type);
  return parameter !== undefined && listenerParameters(fileOf(type).project).includes(parameter);
}
