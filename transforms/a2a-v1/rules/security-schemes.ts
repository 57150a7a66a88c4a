import type * as t from '@babel/types';
import type { Code } from '../../kit/edits.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import {
  is,
  isUndefined,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  propertyOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { soleFlowOf } from '../finders/single-choices.js';
import { helperCall } from '../helpers/modules.js';
import { markHandled, usesOf } from '../model/field-uses.js';
import { mayBeUndefined } from '../model/narrowed-types.js';
import { entryOf, SCHEME_CASES, type Shape } from '../model/schema.js';
import { literalShapeOf } from '../model/shapes.js';
import { propertyAt, valueAssignedAt } from '../model/syntax.js';
import { expectedAt } from '../model/types.js';
import { replaceLink, replaceProperty, valueCode } from '../rewrite/edits.js';
import type { Fields } from '../rewrite/missing-fields.js';
import { fillIn } from '../rewrite/missing-fields.js';
import { rewriteSchemeReads } from '../rewrite/scheme-reads.js';

const EMPTY_TEXT = "''";
const NEW_FIELDS: Readonly<Record<Shape, Fields>> = {
  HTTPAuthSecurityScheme: { bearerFormat: EMPTY_TEXT },
  OAuth2SecurityScheme: { oauth2MetadataUrl: EMPTY_TEXT },
};

/** A one-of field. Where no type is asked for, its tag must not widen. */
function oneOf(literal: Node, field: string, tag: string, value: Node): Code {
  const file = fileOf(literal);
  const widens = file.typed && expectedAt(literal).shapes.length === 0;
  return [
    `${field}: `,
    objectCode(file, [`$case: ${file.quote(tag)}${widens ? ' as const' : ''}`, ['value: ', value]]),
  ];
}

function rewriteScheme(context: RuleContext, file: SourceFile, literal: t.ObjectExpression, shape: Shape): void {
  const location = propertyAt(literal, 'in');
  if (location) replaceProperty(context, location, 'location');
  fillIn(context, literal, { description: EMPTY_TEXT, ...NEW_FIELDS[shape] }, propertyOf(literal, 'type'));
  context.edit(literal, objectCode(file, [oneOf(literal, 'scheme', SCHEME_CASES[shape] ?? '', literal)]));
}

function rewriteFlows(context: RuleContext, literal: t.ObjectExpression): void {
  const [only, flow] = soleFlowOf(literal) ?? [];
  if (!only || !flow) return;
  const tag = keyOf(only) ?? '';
  fillIn(context, flow, { refreshUrl: EMPTY_TEXT, ...(tag === 'authorizationCode' && { pkceRequired: 'false' }) });
  context.edit(only, oneOf(literal, 'flow', tag, flow));
}

function rewriteRequirements(context: RuleContext, file: SourceFile, property: t.ObjectProperty): void {
  const { value } = property;
  const alternatives = is(value, 'ArrayExpression') ? value.elements : undefined;
  const isPlain = alternatives?.every(
    (item) =>
      is(item, 'ObjectExpression') &&
      item.properties.every((scheme) => is(scheme, 'ObjectProperty') && !scheme.shorthand),
  );
  if (!isPlain) {
    const converted = isUndefined(value) ? '[]' : helperCall(file, 'toSecurityRequirements', valueCode(property));
    return replaceProperty(context, property, 'securityRequirements', converted);
  }
  replaceProperty(context, property, 'securityRequirements');
  for (const item of alternatives ?? []) {
    if (!is(item, 'ObjectExpression')) continue;
    context.edit(item, objectCode(file, [['schemes: ', item]]));
    for (const scheme of item.properties)
      if (is(scheme, 'ObjectProperty')) context.edit(scheme.value, objectCode(file, [['list: ', scheme.value]]));
  }
}

const OWNERS = ['AgentCard', 'AgentSkill'];

export const securitySchemes = defineRule({
  id: 'a2a-v1/security-schemes',
  title: 'Security schemes and requirements',
  why: 'A scheme is `{ scheme: { $case, value } }`, with `in` renamed `location`, and `security` became `securityRequirements`, with each list of scopes wrapped.',
  before: "securitySchemes: { key: { type: 'apiKey', in: 'header', name } },\nsecurity: [{ key: [] }],",
  after:
    "securitySchemes: { key: { scheme: { $case: 'apiKeySecurityScheme', value: { location: 'header', name, description: '' } } } },\nsecurityRequirements: [{ schemes: { key: { list: [] } } }],",
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = literalShapeOf(literal);
      const requirements = OWNERS.includes(shape) ? propertyAt(literal, 'security') : undefined;
      if (entryOf(SCHEME_CASES, shape) && valueAt(literal, 'type')) rewriteScheme(context, file, literal, shape);
      if (shape === 'OAuthFlows') rewriteFlows(context, literal);
      if (requirements) rewriteRequirements(context, file, requirements);
    }
    rewriteSchemeReads(context, file);
    for (const use of usesOf(file, OWNERS, 'security')) {
      const [value, next] = [valueAssignedAt(use), memberOn(use)];
      if (value) {
        context.edit(markHandled(use), [use.object, '.securityRequirements']);
        context.edit(value, helperCall(file, 'toSecurityRequirements', value));
      } else if (!isWritten(use) && !/^(push|unshift|splice|pop|shift)$/.test(keyOf(next) ?? '')) {
        // A call is no reference, so what a test on the way showed has to be asserted.
        const known = file.typed && mayBeUndefined(use) === false;
        replaceLink(context, markHandled(use), [helperCall(file, 'securityOf', loose(use.object)), known ? '!' : '']);
      }
    }
  },
});
