import type * as t from '@babel/types';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  is,
  isNamed,
  keyOf,
  type Node,
  nameOf,
  parentOf,
  stringOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { helper } from '../helpers/modules.js';
import { isCastToReadText } from '../model/casts.js';
import { listenerParameters } from '../model/executors.js';
import { narrowedBy } from '../model/kind-types.js';
import { partialTypesIn } from '../model/overrides.js';
import { checksUndefined } from '../model/package-config.js';
import { ENDPOINTS, EVENTS, fieldOf, KINDS, PARTS, type Shape, unique } from '../model/schema.js';
import { exportNameOf, shapesOfType } from '../model/shapes.js';
import { dropCast } from '../rewrite/edits.js';
import { SDK } from '../targets.js';

const typeName = (file: SourceFile, shape: Shape): string =>
  PARTS.includes(shape) ? helper(file, shape, 'type') : importsOf(file).name(SDK, shape, 'type');

function rewriteIndexed(context: RuleContext, file: SourceFile, type: t.TSIndexedAccessType): void {
  const key = is(type.indexType, 'TSLiteralType') ? (stringOf(type.indexType.literal) ?? '') : '';
  if (key === 'kind') return rewriteKindType(context, file, type);
  const owners = /^(status|artifact|capabilities|message|security)$/.test(key) ? shapesOfType(type.objectType) : [];
  const [shape] = fieldOf(owners, key);
  if (shape === 'Security') context.edit(type, helper(file, 'Security', 'type'));
  else if (shape && !owners.includes('TaskStatus') && checksUndefined(file))
    context.edit(type, ['NonNullable<', type, '>']);
}

const coversOnly = (shapes: readonly Shape[], family: readonly Shape[]): boolean =>
  shapes.length > 0 && shapes.every((shape) => family.includes(shape));

/** `Part['kind']` is the old words, which `partKind` and `eventKind` give. */
function rewriteKindType(context: RuleContext, file: SourceFile, type: t.TSIndexedAccessType): void {
  const shapes = unique(shapesOfType(type.objectType));
  const family = [PARTS, EVENTS].find((candidate) => coversOnly(shapes, candidate));
  if (!family) return;
  if (shapes.length === family.length)
    return context.edit(type, helper(file, family === PARTS ? 'PartKind' : 'EventKind', 'type'));
  const words = shapes.map((shape) => file.quote(KINDS[shape] ?? '')).join(' | ');
  const isInList = shapes.length > 1 && is(parentOf(type), 'TSArrayType', 'TSIntersectionType');
  context.edit(type, isInList ? `(${words})` : words);
}

/** `Extract<Part, { kind: Kind }>`, where the kind is a type parameter or several words. */
function rewriteExtract(context: RuleContext, file: SourceFile, type: t.TSTypeReference): void {
  const [subject, filter] = isNamed(type.typeName, 'Extract') ? (type.typeParameters?.params ?? []) : [];
  const [member, second] = is(filter, 'TSTypeLiteral') && !narrowedBy(filter) ? filter.members : [];
  const kind = member && !second && keyOf(member) === 'kind' ? annotationOf(member) : undefined;
  const family = kind && [PARTS, EVENTS].find((candidate) => coversOnly(shapesOfType(subject), candidate));
  if (kind && family)
    context.edit(type, [helper(file, family === PARTS ? 'PartsByKind' : 'EventsByKind', 'type'), '[', kind, ']']);
}

/** A key in `Pick<Client, …>` follows its method's new name. */
function rewritePickedMethod(context: RuleContext, file: SourceFile, type: t.TSTypeReference): void {
  const [subject, keys] = type.typeParameters?.params ?? [];
  const renamed = keys
    ? within(keys, 'StringLiteral').find(({ value }) => value === 'setTaskPushNotificationConfig')
    : undefined;
  if (renamed && coversOnly(shapesOfType(subject), ENDPOINTS))
    context.edit(renamed, file.quote('createTaskPushNotificationConfig'));
}

/** An interface that narrows a part's content describes a field that is gone. */
function reportNarrowedContent(context: RuleContext, type: t.TSInterfaceDeclaration): void {
  const member = type.body.body.find((item) => /^(kind|text|data|file)$/.test(keyOf(item) ?? ''));
  if (member && type.extends?.some((base) => coversOnly(shapesOfType(base), PARTS)))
    context.report(
      member,
      'blocker',
      `A 1.x part has no \`${keyOf(member)}\`. Narrow its \`content: { $case, value }\` instead.`,
    );
}

/** `Omit<AgentCard, 'url'> & { url: string }` and its halves: a card's URL is in its interfaces now. */
function rewriteCardUrl(context: RuleContext, file: SourceFile, type: t.TSTypeReference): void {
  const [subject, keys] = type.typeParameters?.params ?? [];
  if (!/^(Omit|Pick)$/.test(nameOf(type.typeName) ?? '') || !keys || !shapesOfType(subject).includes('AgentCard'))
    return;
  for (const key of within(keys, 'StringLiteral'))
    if (key.value === 'url') context.edit(key, file.quote('supportedInterfaces'));
  const whole = parentOf(type);
  for (const member of is(whole, 'TSIntersectionType') ? within(whole, 'TSPropertySignature') : []) {
    const annotation = keyOf(member) === 'url' ? annotationOf(member) : undefined;
    if (!annotation) continue;
    context.edit(member.key, 'supportedInterfaces');
    context.edit(annotation, `${typeName(file, 'AgentInterface')}[]`);
  }
}

/** A 1.x part may be none of the three kinds, so only `Part` takes every part. */
function joinParts(context: RuleContext, file: SourceFile, union: t.TSUnionType): void {
  const isPart = (type: Node): boolean =>
    is(type, 'TSTypeReference') && PARTS.includes(exportNameOf(type.typeName) ?? '');
  const parts = union.types.filter(isPart);
  if (parts.length !== PARTS.length) return;
  const others = union.types.filter((type) => !isPart(type)).map((type) => [' | ', type]);
  context.edit(union, [typeName(file, 'Part'), others]);
}

export const types = defineRule({
  id: 'a2a-v1/types',
  title: 'Types built on 0.3 fields',
  why: 'A type that narrows by `kind`, or indexes a field that has changed, no longer describes anything. `AgentExecutionEvent` is a wrapper now, and the event is its `data`.',
  before: "type Text = Extract<Part, { kind: 'text' }>;\nconst seen: AgentExecutionEvent[] = [];",
  after: "type Text = TextPart;\nconst seen: AgentExecutionEvent['data'][] = [];",
  run(file, context) {
    for (const literal of file.find('TSTypeLiteral')) {
      const narrowed = narrowedBy(literal);
      if (narrowed) context.edit(narrowed.whole, typeName(file, narrowed.shape));
    }
    for (const type of file.find('TSIndexedAccessType')) rewriteIndexed(context, file, type);
    for (const cast of file.find('TSAsExpression').filter(isCastToReadText)) dropCast(context, cast);
    for (const union of file.find('TSUnionType')) joinParts(context, file, union);
    for (const type of file.find('TSInterfaceDeclaration')) reportNarrowedContent(context, type);
    for (const type of file.find('TSTypeReference')) {
      rewriteCardUrl(context, file, type);
      rewriteExtract(context, file, type);
      rewritePickedMethod(context, file, type);
      if (partialTypesIn(file.project).has(type)) context.edit(type, ['Partial<', type, '>']);
      const name = exportNameOf(type.typeName);
      if (name === 'TransportProtocol') context.edit(type, 'string');
      if (name === 'AgentExecutionEvent' && !isListenerParameter(type))
        context.edit(type, ['', type, `[${file.quote('data')}]`]);
    }
  },
});

/** The `publish` rule unwraps these parameters, so their type is the wrapper's. */
function isListenerParameter(type: Node): boolean {
  const parameter = parentOf(parentOf(type) ?? type);
  return parameter !== undefined && listenerParameters(fileOf(type).project).includes(parameter);
}
