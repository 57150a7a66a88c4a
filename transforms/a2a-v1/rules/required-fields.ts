import type * as t from '@babel/types';
import { type Code, startOf } from '../../kit/edits.js';
import { startsLine } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  is,
  isUndefined,
  MEMBERS,
  type Node,
  parentOf,
  propertyOf,
  unwrap,
  userOf,
  valueAt,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { EMPTY, emptyValueRead } from '../model/empty.js';
import { mayBeUndefined } from '../model/narrowed.js';
import { isOverrides } from '../model/overrides.js';
import { ARTIFACT_UPDATE, at, type Shape, STATUS_UPDATE } from '../model/schema.js';
import { claimOf, holds } from '../model/shapes.js';
import { expectedAt, typeAt } from '../model/types.js';
import { replaceLiteral, replaceValue, reshape, styled, tight } from '../rewrite.js';
import { checksUndefined } from '../settings.js';

interface Builder {
  readonly name: string;
  /** The fields that 0.3 required. A literal without them is a piece of a value, and gets no others. */
  readonly needs: readonly string[];
  /** Its required fields beyond those with an empty value. */
  readonly unset?: Readonly<Record<string, string>>;
  /** The builders that fill this shape in when it is written inside theirs. */
  readonly inside?: readonly Shape[];
}

const NO_METADATA = { metadata: 'undefined' };

const BUILDERS: Readonly<Record<Shape, Builder>> = {
  Message: { name: 'createMessage', unset: NO_METADATA, needs: ['messageId', 'role', 'parts'] },
  Task: { name: 'createTask', unset: NO_METADATA, needs: ['id', 'contextId', 'status'] },
  TaskStatus: {
    name: 'createStatus',
    unset: { message: 'undefined', timestamp: 'undefined' },
    needs: ['state'],
    inside: ['Task', STATUS_UPDATE],
  },
  Artifact: { name: 'createArtifact', unset: NO_METADATA, needs: ['artifactId', 'parts'], inside: [ARTIFACT_UPDATE] },
  [STATUS_UPDATE]: { name: 'createStatusUpdate', unset: NO_METADATA, needs: ['taskId', 'contextId', 'status'] },
  [ARTIFACT_UPDATE]: { name: 'createArtifactUpdate', unset: NO_METADATA, needs: ['taskId', 'contextId', 'artifact'] },
  MessageSendParams: { name: 'createSendRequest', needs: ['message'] },
  MessageSendConfiguration: { name: 'createSendConfiguration', needs: [], inside: ['MessageSendParams'] },
  PushNotificationConfig: { name: 'createPushConfig', needs: ['url'] },
  AgentSkill: {
    name: 'createSkill',
    unset: { securityRequirements: '[]' },
    needs: ['id', 'name', 'description', 'tags'],
  },
};

/** Whether a literal starts from a whole value of its own shape, and so has every field already. */
export function extendsWhole(literal: t.ObjectExpression): boolean {
  const shape = claimOf(literal)?.shape ?? '';
  const { flow } = fileOf(literal).project;
  // A test of `kind` narrows a value, and the flow does not see tests.
  const isOtherShape = (source: Node): boolean => (claimOf(source)?.shape ?? shape) !== shape;
  return literal.properties.some(
    (item) =>
      is(item, 'SpreadElement') &&
      holds(item.argument, shape) &&
      !typeAt(item.argument).partial &&
      !isOverrides(item.argument) &&
      !typeAt(item.argument).keys &&
      flow
        .written(item.argument, 'ObjectExpression')
        .every((source) => source === literal || isWhole(source) || isOtherShape(source)),
  );
}

function isWhole(literal: t.ObjectExpression): boolean {
  const { shape = '', fragment = true } = claimOf(literal) ?? {};
  const needs = shape === 'AgentCard' ? ['name', 'url'] : (at(BUILDERS, shape)?.needs ?? []);
  const pieced = literal.properties.some((item) => is(item, 'SpreadElement'));
  return !fragment && (pieced || needs.every((key) => propertyOf(literal, key)));
}

function isBuilt(literal: Node | undefined): boolean {
  if (!is(literal, 'ObjectExpression') || claimOf(literal)?.fragment !== false) return false;
  // JavaScript may leave out what the types require, and the SDK still needs its lists.
  return (isWhole(literal) || !fileOf(literal).typed) && !extendsWhole(literal);
}

/** Gives a value that may be `undefined` the field's empty value. */
function fallBack(value: Node, empty: string): void {
  const file = fileOf(value);
  if (isUndefined(value)) replaceValue(value, styled(file, empty));
  else if (
    checksUndefined(file) &&
    mayBeUndefined(value) &&
    (is(value, 'OptionalMemberExpression') || !emptyValueRead(value))
  )
    replaceValue(value, [tight(value), ` ?? ${styled(file, empty)}`]);
}

/** Adds what a literal lacks of these fields, and gives the empty value to those that it has but may leave undefined. */
export function missingFields(literal: t.ObjectExpression, fields: Readonly<Record<string, string>>): Code[] {
  const file = fileOf(literal);
  const fills = claimOf(literal)?.fragment !== true && !extendsWhole(literal);
  const { keys } = expectedAt(literal);
  const missing = Object.entries(fields).flatMap(([key, empty]) => {
    if (keys && !keys.includes(oldName(key))) return [];
    const value = valueAt(literal, key);
    if (value && empty !== 'undefined') fallBack(value, empty);
    return value || !fills || isSpreadIn(literal, key) ? [] : [`${key}: ${styled(file, empty)}`];
  });
  const [first] = literal.properties;
  if (!first || missing.length === 0 || !literal.properties.some((item) => is(item, 'SpreadElement'))) return missing;
  // What is spread in has to win over an empty value.
  const separator = startsLine(file, first) ? `,\n${file.indentAt(first)}` : ', ';
  file.insert(startOf(first), missing.join(separator) + separator);
  return [];
}

const oldName = (key: string): string => (key === 'securityRequirements' ? 'security' : key);

/** Whether a literal that is always spread into this one has a key. */
function isSpreadIn(literal: t.ObjectExpression, key: string): boolean {
  const { flow } = fileOf(literal).project;
  const oldKey = oldName(key);
  return literal.properties.some((item) => {
    if (is(item, 'SpreadElement') && typeAt(item.argument).keys?.includes(oldKey)) return true;
    const sources =
      is(item, 'SpreadElement') && !is(unwrap(item.argument), 'LogicalExpression')
        ? flow.written(item.argument, 'ObjectExpression')
        : [];
    return sources.length > 0 && sources.every((source) => propertyOf(source, oldKey));
  });
}

/** JavaScript may set `status` or `artifact` later, and the builder reads it at once. */
function placeholders(literal: t.ObjectExpression, { needs }: Builder): string[] {
  const isBare = isBuilt(literal) && !literal.properties.some((item) => is(item, 'SpreadElement'));
  return needs
    .filter((key) => isBare && /^(status|artifact)$/.test(key) && !propertyOf(literal, key))
    .map((key) => `${key}: {}`);
}

function build(file: SourceFile, literal: t.ObjectExpression, shape: Shape, { name, inside = [] }: Builder): void {
  const outer = is(userOf(literal), 'ObjectProperty') ? parentOf(userOf(literal) ?? literal) : undefined;
  const outerShape = claimOf(outer)?.shape ?? '';
  if (shape === 'PushNotificationConfig' && outerShape === 'TaskPushNotificationConfig') return;
  if (!isBuilt(literal)) {
    for (const [key, empty] of Object.entries(EMPTY[shape] ?? {})) {
      const value = claimOf(literal)?.fragment ? undefined : valueAt(literal, key);
      if (value) fallBack(value, empty);
    }
  } else if (!inside.includes(outerShape) || !isBuilt(outer) || parentOf(literal) !== userOf(literal))
    replaceLiteral(literal, [helper(file, name), '(', literal, ')']);
}

const SMALL: Readonly<Record<Shape, Readonly<Record<string, string>>>> = {
  TaskQueryParams: { tenant: "''" },
  TaskIdParams: { tenant: "''", metadata: 'undefined' },
  ResubscribeParams: { tenant: "''" },
  AgentExtension: { description: "''", required: 'false', params: 'undefined' },
};

export const requiredFields = defineRule({
  id: 'a2a-v1/required-fields',
  title: 'Fields that are required now are filled in',
  why: 'Most optional fields are required in 1.x, and `kind` is gone. A small helper for each type supplies the empty values, so that each place still says only what it means.',
  before: "const reply: Message = { kind: 'message', messageId, role, parts };\nawait client.getTask({ id });",
  after: "const reply: Message = createMessage({ messageId, role, parts });\nawait client.getTask({ id, tenant: '' });",
  run(file) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = claimOf(literal)?.shape ?? '';
      const [builder, small] = [at(BUILDERS, shape), at(SMALL, shape)];
      if (builder) {
        const removed = [
          propertyOf(literal, 'kind'),
          shape === STATUS_UPDATE ? propertyOf(literal, 'final') : undefined,
        ];
        const { keys, partial } = expectedAt(literal);
        // No builder fits a type that picks or omits fields.
        const isCut = keys !== undefined && !partial && !isWhole(literal);
        reshape(
          literal,
          removed,
          isCut ? missingFields(literal, { ...EMPTY[shape], ...builder.unset }) : placeholders(literal, builder),
        );
        if (!isCut) build(file, literal, shape, builder);
      } else if (small) {
        const metadata = 'metadata' in small ? undefined : propertyOf(literal, 'metadata');
        if (metadata)
          file.followUp(
            metadata,
            'check',
            'This request has no `metadata` in 1.x, so it was removed. If the agent reads it, send it in a header through `serviceParameters`.',
          );
        reshape(literal, [metadata], missingFields(literal, small));
      }
    }
    for (const { left, right, operator } of file.find('AssignmentExpression')) {
      const empty = operator === '=' && is(left, ...MEMBERS) ? emptyValueRead(left) : undefined;
      if (empty) fallBack(right, empty);
    }
  },
});
