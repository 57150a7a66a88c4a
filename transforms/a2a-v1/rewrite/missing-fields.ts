import type * as t from '@babel/types';
import { type Code, startOf } from '../../kit/edits.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { gapBefore } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { hasSpread, is, isUndefined, type Node, propertyOf, unwrap, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { emptyValueRead } from '../model/empty-values.js';
import { mayBeUndefined } from '../model/narrowed-types.js';
import { checksUndefined } from '../model/package-config.js';
import { ARTIFACT_UPDATE, entryOf, type Shape, STATUS_UPDATE } from '../model/schema.js';
import { holds, literalShapeOf, literalsBehind, sdkLiteralOf } from '../model/shapes.js';
import { spreadInto } from '../model/syntax.js';
import { typeAt } from '../model/types.js';
import { asOperand, editProperties, inFileStyle } from './edits.js';

/** The empty value of each field, as code. */
export type Fields = Readonly<Record<string, string>>;

export interface Builder {
  readonly name: string;
  /** The fields that 0.3 required. A literal without them is a piece of a value, and gets no others. */
  readonly needs: readonly string[];
  /** The builders that fill this shape in when it is written inside theirs. */
  readonly inside?: readonly Shape[];
}

export const BUILDERS: Readonly<Record<Shape, Builder>> = {
  Message: { name: 'createMessage', needs: ['messageId', 'role', 'parts'] },
  Task: { name: 'createTask', needs: ['id', 'contextId', 'status'] },
  TaskStatus: { name: 'createStatus', needs: ['state'], inside: ['Task', STATUS_UPDATE] },
  Artifact: { name: 'createArtifact', needs: ['artifactId', 'parts'], inside: [ARTIFACT_UPDATE] },
  [STATUS_UPDATE]: { name: 'createStatusUpdate', needs: ['taskId', 'contextId', 'status'] },
  [ARTIFACT_UPDATE]: { name: 'createArtifactUpdate', needs: ['taskId', 'contextId', 'artifact'] },
  MessageSendParams: { name: 'createSendRequest', needs: ['message'] },
  MessageSendConfiguration: { name: 'createSendConfiguration', needs: [], inside: ['MessageSendParams'] },
  AgentSkill: { name: 'createSkill', needs: ['id', 'name', 'description', 'tags'] },
};

/** Whether a literal starts from a whole value of its own shape, and so has every field already. */
export function extendsWhole(literal: t.ObjectExpression): boolean {
  const shape = literalShapeOf(literal);
  // A test of `kind` narrows a value, and the flow does not see tests.
  const isOtherShape = (source: Node): boolean => (sdkLiteralOf(source)?.shape ?? shape) !== shape;
  return spreadInto(literal).some((base) => {
    if (!holds(base, shape) || typeAt(base).partial) return false;
    return literalsBehind(base).every((source) => source === literal || isWhole(source) || isOtherShape(source));
  });
}

export function isWhole(literal: t.ObjectExpression): boolean {
  const { shape = '', fragment = true } = sdkLiteralOf(literal) ?? {};
  const needs = shape === 'AgentCard' ? ['name', 'url'] : (entryOf(BUILDERS, shape)?.needs ?? []);
  return !fragment && (hasSpread(literal) || needs.every((key) => propertyOf(literal, key)));
}

/** Gives a value that may be `undefined` the field's empty value. */
export function fallBack(context: RuleContext, value: Node, empty: string): void {
  const file = fileOf(value);
  if (isUndefined(value)) replaceValue(context, value, inFileStyle(file, empty));
  else if (
    checksUndefined(file) &&
    mayBeUndefined(value) &&
    (is(value, 'OptionalMemberExpression') || !emptyValueRead(value))
  )
    replaceValue(context, value, [asOperand(value), ` ?? ${inFileStyle(file, empty)}`]);
}

/** Adds what a literal lacks of these fields, and gives the empty value to those that it has but may leave undefined. */
export function missingFields(context: RuleContext, literal: t.ObjectExpression, fields: Fields): Code[] {
  const file = fileOf(literal);
  const fills = sdkLiteralOf(literal)?.fragment !== true && !extendsWhole(literal);
  const missing = Object.entries(fields).flatMap(([key, empty]) => {
    const value = valueAt(literal, key);
    if (value && empty !== 'undefined') fallBack(context, value, empty);
    return value || !fills || isSpreadIn(literal, key) ? [] : [`${key}: ${inFileStyle(file, empty)}`];
  });
  const [first] = literal.properties;
  if (!first || missing.length === 0 || !hasSpread(literal)) return missing;
  // What is spread in has to win over an empty value.
  const separator = `,${gapBefore(first)}`;
  context.edit(file.at(startOf(first)), missing.join(separator) + separator);
  return [];
}

/** Gives a literal the fields that it lacks, and takes a property out of it. */
export function fillIn(context: RuleContext, literal: t.ObjectExpression, fields: Fields, removed?: Node): void {
  editProperties(context, literal, [removed], missingFields(context, literal, fields));
}

/** Whether a literal that is always spread into this one has a key. */
function isSpreadIn(literal: t.ObjectExpression, key: string): boolean {
  return spreadInto(literal).some((base) => {
    const sources = is(unwrap(base), 'LogicalExpression') ? [] : literalsBehind(base);
    return sources.length > 0 && sources.every((source) => propertyOf(source, key));
  });
}
