import { type Code, code } from '../../kit/edits.js';
import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  type Call,
  calleeName,
  is,
  isFunction,
  isMember,
  type Node,
  propertyOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { messageOptionsOf, plainMessageOf } from '../zod/messages.js';
import { movingCalls, zodPlan } from '../zod/plan.js';
import { isZodAt } from '../zod/values.js';

const STRICTER = new Map([
  [
    'uuid',
    "zod 4's `.uuid()` refuses ids whose version or variant digits are not those of RFC 9562. If yours may be such, write `.guid()`.",
  ],
  [
    'datetime',
    "zod 4's `.datetime()` may refuse a time with no seconds, which zod 3 accepted. Check what your callers send.",
  ],
]);
/** Schemas that accepted a missing key, and that `.optional()` would no longer run for one. */
const RAN_WHEN_MISSING =
  /^(coerce\.(boolean|string)\(\)(\.describe\(\))?|(any|unknown)\(\)(\.describe\(\))?\.(transform|refine|superRefine)\(\)(\.describe\(\))?)$/;

export const zodBehaviour = defineRule({
  id: 'mcp-v2/zod-behaviour',
  title: 'Custom messages and stricter checks in zod 4',
  why: 'zod 4 ignores `required_error`, `invalid_type_error`, `errorMap` and `description`, so they are rewritten. A few checks refuse input that zod 3 accepted.',
  before: "z.string({ required_error: 'Name a city' })",
  after: "z.string({ error: (issue) => (issue.input === undefined ? 'Name a city' : undefined) })",
  runOnProject(project, context) {
    for (const call of movingCalls(project)) {
      rewriteOptions(context, call);
      const message = STRICTER.get(calleeName(call) ?? '');
      if (message && isMember(call.callee)) context.report(call.callee.property, 'check', message);
    }
    for (const { value } of [...zodPlan(project).moving].flatMap((file) => file.find('ObjectProperty'))) {
      if (!is(value, 'CallExpression') || !isZodAt(value, RAN_WHEN_MISSING)) continue;
      context.report(
        value,
        'check',
        'zod 4 requires this key; zod 3 ran the schema on `undefined` when it was left out. If callers omit it, add `.optional()` or a default.',
      );
    }
  },
});

function rewriteOptions(context: RuleContext, call: Call): void {
  const options = messageOptionsOf(call);
  if (!options?.inline) return;
  const [file, { object }] = [fileOf(call), options];
  const [description, ...messages] = ['description', 'required_error', 'invalid_type_error', 'errorMap'].map((key) =>
    propertyOf(object, key),
  );
  const [first, ...rest] = messages.flatMap((property) => property ?? []);
  const error = errorOf(object);
  // In zod 3 `message` won over the other two.
  const overruled = propertyOf(object, 'message') !== undefined;
  if (first && error && !overruled) context.edit(first, code`error: ${error}`);
  const dropped = [...(overruled && first ? [first] : []), ...rest, ...(description ? [description] : [])];
  if (dropped.length === object.properties.length) removeItems(context, object);
  else removeItems(context, ...dropped);
  const text = valueAt(object, 'description');
  if (text) context.edit(call, ['', call, `.describe(${file.textOf(text)})`]);
}

function errorOf(options: Node): Code | undefined {
  const file = fileOf(options);
  const errorMap = valueAt(options, 'errorMap');
  if (errorMap) {
    const message = isFunction(errorMap) ? plainMessageOf(errorMap) : undefined;
    return message && (is(message, 'StringLiteral', 'TemplateLiteral') ? message : code`() => ${message}`);
  }
  const [missing, mistyped] = ['required_error', 'invalid_type_error'].map((key) => {
    const value = valueAt(options, key);
    return value && file.textOf(value);
  });
  const wrongType = `issue.code === ${file.quote('invalid_type')}`;
  if (!missing) return `(issue) => (${wrongType} && issue.input !== undefined ? ${mistyped} : undefined)`;
  const otherwise = mistyped ? `${wrongType} ? ${mistyped} : undefined` : 'undefined';
  return `(issue) => (issue.input === undefined ? ${missing} : ${otherwise})`;
}
