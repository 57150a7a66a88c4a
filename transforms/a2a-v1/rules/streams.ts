import type * as t from '@babel/types';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, is, keyOf, memberOn, type Node, parentOf, stringOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { variableOf } from '../../kit/js/syntax/variables.js';
import { helperCall } from '../helpers/modules.js';
import { testedAgainst } from '../model/conditions.js';
import { markHandled } from '../model/field-uses.js';
import { isNever } from '../model/narrowed-types.js';
import { ENDPOINTS, EVENT_CASES, entryOf, shapeOfKind } from '../model/schema.js';
import { methodCalls } from '../model/shapes.js';
import { prependStatement } from '../rewrite/edits.js';

const caseOf = (kind: Node): string | undefined => entryOf(EVENT_CASES, shapeOfKind(stringOf(kind)));

/** The loop that is a stream's only reader. */
function loopOver(call: Call): t.ForOfStatement | undefined {
  const id = variableOf(parentOf(call));
  const [only, second] = id && !id.typeAnnotation ? referencesTo(id) : [call];
  const loop = only && !second ? parentOf(only) : undefined;
  return is(loop, 'ForOfStatement') ? loop : undefined;
}

/** Reads the wrappers in a loop that only tells its events apart by `kind`. False if the loop does anything else with it. */
function unwrapInLoop(context: RuleContext, { left, body }: t.ForOfStatement): boolean {
  const id = is(left, 'VariableDeclaration') && left.kind === 'const' ? left.declarations[0]?.id : undefined;
  if (!is(id, 'Identifier')) return false;
  const file = fileOf(id);
  const uses = referencesTo(id).map((use) => ({
    use,
    kind: keyOf(parentOf(use)) === 'kind' ? memberOn(use) : undefined,
  }));
  const tests = uses.flatMap(({ kind }) => (kind ? testedAgainst(kind) : []));
  if (!uses.some(({ kind }) => kind) || !tests.every(caseOf)) return false;
  const { pad, semicolon } = file.style;
  context.edit(id, `{${pad}${id.name === 'payload' ? '' : 'payload: '}${id.name}${pad}}`);
  prependStatement(context, body, `if (!${id.name}) continue${semicolon}`);
  for (const { use, kind } of uses) {
    if (kind) context.edit(markHandled(kind), `${id.name}.$case`);
    else if (!file.typed || !isNever(use)) replaceValue(context, use, `${id.name}.value`);
  }
  for (const test of tests) context.edit(test, file.quote(caseOf(test) ?? ''));
  return true;
}

export const streams = defineRule({
  id: 'a2a-v1/streams',
  title: 'Stream items are wrapped',
  why: 'Each item is `{ payload: { $case, value } }`, and the two updates are named `statusUpdate` and `artifactUpdate`. A stream that is handed on is unwrapped once, where it starts.',
  before:
    "for await (const event of client.sendMessageStream(params)) {\n  if (event.kind === 'status-update') show(event.status);\n}",
  after:
    "for await (const { payload: event } of client.sendMessageStream(params)) {\n  if (!event) continue;\n  if (event.$case === 'statusUpdate') show(event.value.status);\n}",
  run(file, context) {
    for (const call of methodCalls(file, ENDPOINTS, 'sendMessageStream', 'resubscribeTask', 'resubscribe')) {
      const loop = loopOver(call);
      if (!loop || !unwrapInLoop(context, loop)) context.edit(call, helperCall(file, 'streamEvents', call));
    }
  },
});
