import { type Code, code } from '../../kit/edits.js';
import { removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  type Call,
  is,
  isCall,
  isFunction,
  type Node,
  parentOf,
  propertyOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { messageOptionsOf, plainMessageOf } from '../zod/messages.js';
import { movingCalls, zodPlan } from '../zod/plan.js';

export const zodBehaviour = defineRule({
  id: 'mcp-v2/zod-behaviour',
  title: 'What may change in a schema that moves to zod 4',
  why: 'zod 4 ignores `required_error`, `invalid_type_error`, `errorMap` and `description`, so they are rewritten. With `zod: upgrade`, or where a schema has to move, whatever is not proven to behave the same is listed.',
  before: "z.string({ required_error: 'Name a city' })",
  after: "z.string({ error: (issue) => (issue.input === undefined ? 'Name a city' : undefined) })",
  runOnProject(project, context) {
    for (const call of movingCalls(project)) rewriteOptions(context, call);
    const { doubts, obstacles } = zodPlan(project);
    // An obstacle has a blocker of its own.
    const blocked = new Set(
      obstacles.flatMap(({ node }): Node | Node[] => (isCall(node) ? [node, node.callee] : node)),
    );
    const told = new Set<string>();
    for (const { node, reason } of doubts) {
      const key = `${fileOf(node).path} ${reason}`;
      if (told.has(key) || blocked.has(node) || blocked.has(parentOf(node) ?? node)) continue;
      told.add(key);
      context.report(node, 'check', `Check this and its like in this file: ${reason}.`);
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
