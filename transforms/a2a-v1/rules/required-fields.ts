import type * as t from '@babel/types';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { hasSpread, is, MEMBERS, type Node, parentOf, propertyOf, userOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { helperCall } from '../helpers/modules.js';
import { EMPTY, emptyValueRead } from '../model/empty-values.js';
import { entryOf, type Shape, STATUS_UPDATE } from '../model/schema.js';
import { literalShapeOf, sdkLiteralOf } from '../model/shapes.js';
import { editProperties, replaceLiteral } from '../rewrite/edits.js';
import type { Fields } from '../rewrite/missing-fields.js';
import { BUILDERS, type Builder, extendsWhole, fallBack, fillIn, isWhole } from '../rewrite/missing-fields.js';

function isBuilt(literal: Node | undefined): boolean {
  if (!is(literal, 'ObjectExpression') || sdkLiteralOf(literal)?.fragment !== false) return false;
  // JavaScript may leave out what the types require, and the SDK still needs its lists.
  return (isWhole(literal) || !fileOf(literal).typed) && !extendsWhole(literal);
}

/** JavaScript may set `status` or `artifact` later, and the builder reads it at once. */
function placeholders(literal: t.ObjectExpression, { needs }: Builder): string[] {
  const isBare = isBuilt(literal) && !hasSpread(literal);
  return needs
    .filter((key) => isBare && /^(status|artifact)$/.test(key) && !propertyOf(literal, key))
    .map((key) => `${key}: {}`);
}

function build(context: RuleContext, literal: t.ObjectExpression, shape: Shape, { name, inside = [] }: Builder): void {
  const outer = is(userOf(literal), 'ObjectProperty') ? parentOf(userOf(literal) ?? literal) : undefined;
  const outerShape = literalShapeOf(outer);
  if (!isBuilt(literal)) {
    for (const [key, empty] of Object.entries(EMPTY[shape] ?? {})) {
      const value = sdkLiteralOf(literal)?.fragment ? undefined : valueAt(literal, key);
      if (value) fallBack(context, value, empty);
    }
  } else if (!inside.includes(outerShape) || !isBuilt(outer) || parentOf(literal) !== userOf(literal))
    replaceLiteral(context, literal, helperCall(fileOf(literal), name, literal));
}

const SMALL: Readonly<Record<Shape, Fields>> = {
  TaskQueryParams: { tenant: "''" },
  TaskIdParams: { tenant: "''", metadata: 'undefined' },
  ResubscribeParams: { tenant: "''" },
};

export const requiredFields = defineRule({
  id: 'a2a-v1/required-fields',
  title: 'Fields that are required now are filled in',
  why: 'Most optional fields are required in 1.x, and `kind` is gone. A small helper for each type supplies the empty values, so that each place still says only what it means.',
  before: "const reply: Message = { kind: 'message', messageId, role, parts };\nawait client.getTask({ id });",
  after: "const reply: Message = createMessage({ messageId, role, parts });\nawait client.getTask({ id, tenant: '' });",
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = literalShapeOf(literal);
      const [builder, small] = [entryOf(BUILDERS, shape), entryOf(SMALL, shape)];
      if (builder) {
        const final = shape === STATUS_UPDATE ? propertyOf(literal, 'final') : undefined;
        editProperties(context, literal, [propertyOf(literal, 'kind'), final], placeholders(literal, builder));
        build(context, literal, shape, builder);
      } else if (small) {
        const metadata = 'metadata' in small ? undefined : propertyOf(literal, 'metadata');
        if (metadata)
          context.report(
            metadata,
            'check',
            'This request has no `metadata` in 1.x, so it was removed. If the agent reads it, send it in a header through `serviceParameters`.',
          );
        fillIn(context, literal, small, metadata);
      }
    }
    for (const { left, right, operator } of file.find('AssignmentExpression')) {
      const empty = operator === '=' && is(left, ...MEMBERS) ? emptyValueRead(left) : undefined;
      if (empty) fallBack(context, right, empty);
    }
  },
});
