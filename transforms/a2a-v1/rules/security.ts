import type * as t from '@babel/types';
import { loose } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  is,
  isUndefined,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  propertyOf,
  valueAt,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { mayBeUndefined } from '../model/narrowed.js';
import { take, usesOf } from '../model/reads.js';
import { at, SCHEME_CASES, type Shape } from '../model/schema.js';
import { claimOf } from '../model/shapes.js';
import { expectedAt } from '../model/types.js';
import { replaceLink, replaceProperty, reshape, valueCode } from '../rewrite.js';
import { missingFields } from './required-fields.js';
import { rewriteSchemeReads } from './scheme-reads.js';

export const oauthFlows = defineRule({
  id: 'a2a-v1/oauth-flows',
  title: 'An OAuth scheme has one flow',
  why: '`flows` holds a single `flow` in 1.x. A scheme that offered several has to become several schemes, and the card has to accept each.',
  before: 'flows: { authorizationCode, clientCredentials }',
  after: "flows: { flow: { $case: 'authorizationCode', value: authorizationCode } } // and a second scheme",
});

const EMPTY_TEXT = "''";
const NEW_FIELDS: Readonly<Record<Shape, Readonly<Record<string, string>>>> = {
  HTTPAuthSecurityScheme: { bearerFormat: EMPTY_TEXT },
  OAuth2SecurityScheme: { oauth2MetadataUrl: EMPTY_TEXT },
};

/** The text that goes around the value of a one-of field. Where no type is asked for, its tag must not widen. */
function oneOf(literal: Node, field: string, tag: string): [string, string] {
  const file = fileOf(literal);
  const { pad } = file.style;
  const widens = file.typed && expectedAt(literal).shapes.length === 0;
  return [`${field}: {${pad}$case: ${file.quote(tag)}${widens ? ' as const' : ''}, value: `, `${pad}}`];
}

function rewriteScheme(file: SourceFile, literal: t.ObjectExpression, shape: Shape): void {
  const { pad } = file.style;
  const location = propertyOf(literal, 'in');
  if (is(location, 'ObjectProperty')) replaceProperty(location, 'location');
  reshape(
    literal,
    [propertyOf(literal, 'type')],
    missingFields(literal, { description: EMPTY_TEXT, ...NEW_FIELDS[shape] }),
  );
  const [open, close] = oneOf(literal, 'scheme', SCHEME_CASES[shape] ?? '');
  file.wrap(literal, `{${pad}${open}`, `${close}${pad}}`);
}

function rewriteFlows(file: SourceFile, literal: t.ObjectExpression): void {
  const [only, second] = literal.properties;
  if (!only) return;
  if (second || !is(only, 'ObjectProperty') || !is(only.value, 'ObjectExpression')) {
    const message =
      'A 1.x scheme has one flow, written `flow: { $case, value }`. Give each flow a scheme of its own, and list them as alternatives in `securityRequirements`.';
    return file.followUp(literal, 'blocker', message, oauthFlows);
  }
  const tag = keyOf(only) ?? '';
  reshape(
    only.value,
    [],
    missingFields(only.value, {
      refreshUrl: EMPTY_TEXT,
      ...(tag === 'authorizationCode' && { pkceRequired: 'false' }),
    }),
  );
  const [open, close] = oneOf(literal, 'flow', tag);
  file.replace(only, [open, only.value, close]);
}

function rewriteRequirements(file: SourceFile, property: t.ObjectProperty): void {
  const { value } = property;
  const { pad } = file.style;
  const alternatives = is(value, 'ArrayExpression') ? value.elements : undefined;
  const isPlain = alternatives?.every(
    (item) =>
      is(item, 'ObjectExpression') &&
      item.properties.every((scheme) => is(scheme, 'ObjectProperty') && !scheme.shorthand),
  );
  if (!isPlain)
    return replaceProperty(
      property,
      'securityRequirements',
      isUndefined(value) ? '[]' : [helper(file, 'toSecurityRequirements'), '(', valueCode(property), ')'],
    );
  replaceProperty(property, 'securityRequirements');
  for (const item of alternatives ?? []) {
    if (!is(item, 'ObjectExpression')) continue;
    file.wrap(item, `{${pad}schemes: `, `${pad}}`);
    for (const scheme of item.properties)
      if (is(scheme, 'ObjectProperty')) file.wrap(scheme.value, `{${pad}list: `, `${pad}}`);
  }
}

const OWNERS = ['AgentCard', 'AgentSkill'];

export const security = defineRule({
  id: 'a2a-v1/security-schemes',
  title: 'Security schemes and requirements',
  why: 'A scheme is `{ scheme: { $case, value } }`, with `in` renamed `location`, and `security` became `securityRequirements`, with each list of scopes wrapped.',
  before: "securitySchemes: { key: { type: 'apiKey', in: 'header', name } },\nsecurity: [{ key: [] }],",
  after:
    "securitySchemes: { key: { scheme: { $case: 'apiKeySecurityScheme', value: { location: 'header', name, description: '' } } } },\nsecurityRequirements: [{ schemes: { key: { list: [] } } }],",
  run(file) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = claimOf(literal)?.shape ?? '';
      const requirements = OWNERS.includes(shape) ? propertyOf(literal, 'security') : undefined;
      if (at(SCHEME_CASES, shape) && valueAt(literal, 'type')) rewriteScheme(file, literal, shape);
      if (shape === 'OAuthFlows') rewriteFlows(file, literal);
      if (is(requirements, 'ObjectProperty')) rewriteRequirements(file, requirements);
    }
    rewriteSchemeReads(file);
    for (const use of usesOf(file, OWNERS, 'security')) {
      const [user, next] = [parentOf(use), memberOn(use)];
      if (is(user, 'AssignmentExpression') && user.left === use && user.operator === '=') {
        file.replace(take(use), [use.object, '.securityRequirements']);
        file.wrap(user.right, `${helper(file, 'toSecurityRequirements')}(`, ')');
      } else if (!isWritten(use) && !/^(push|unshift|splice|pop|shift)$/.test(keyOf(next) ?? '')) {
        // A call is no reference, so what a test on the way showed has to be asserted.
        const known = file.typed && mayBeUndefined(use) === false;
        replaceLink(take(use), [helper(file, 'securityOf'), '(', loose(use.object), known ? ')!' : ')']);
      }
    }
  },
});
