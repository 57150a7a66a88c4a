import type * as t from '@babel/types';
import { defineRule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, is, keyOf, memberOn, type Node, parentOf, stringOf, userOf } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { comparedWith } from '../model/conditions.js';
import { isNever } from '../model/narrowed.js';
import { take } from '../model/reads.js';
import { at, CLIENTS, HANDLER } from '../model/schema.js';
import { methodCalls } from '../model/shapes.js';
import { prependStatement, replaceValue } from '../rewrite.js';

const CASES: Readonly<Record<string, string>> = {
  message: 'message',
  task: 'task',
  'status-update': 'statusUpdate',
  'artifact-update': 'artifactUpdate',
};

/** The loop that is a stream's only reader. */
function loopOver(call: Call): t.ForOfStatement | undefined {
  const parent = parentOf(call);
  const id =
    is(parent, 'VariableDeclarator') && is(parent.id, 'Identifier') && !parent.id.typeAnnotation
      ? parent.id
      : undefined;
  const [only, second] = id ? referencesTo(id) : [call];
  const loop = only && !second ? parentOf(only) : undefined;
  return is(loop, 'ForOfStatement') ? loop : undefined;
}

/** The literals that a `kind` is tested against; undefined where it is used in any other way. */
function testedKinds(read: Node): Node[] | undefined {
  const user = userOf(read);
  const tests = is(user, 'SwitchStatement')
    ? user.cases.flatMap(({ test }) => test ?? [])
    : [comparedWith(read) ?? read];
  return tests.every((test) => at(CASES, stringOf(test))) ? tests : undefined;
}

/** Reads the wrappers in a loop that only tells its events apart by `kind`. False if the loop does anything else with it. */
function unwrapInLoop({ left, body }: t.ForOfStatement): boolean {
  const id = is(left, 'VariableDeclaration') && left.kind === 'const' ? left.declarations[0]?.id : undefined;
  if (!is(id, 'Identifier')) return false;
  const file = fileOf(id);
  const uses = referencesTo(id).map((use) => ({
    use,
    kind: keyOf(parentOf(use)) === 'kind' ? memberOn(use) : undefined,
  }));
  const tests = uses.flatMap(({ kind }) => (kind ? [testedKinds(kind)] : []));
  if (tests.length === 0 || tests.includes(undefined)) return false;
  const { pad, semicolon } = file.style;
  file.replace(id, `{${pad}${id.name === 'payload' ? '' : 'payload: '}${id.name}${pad}}`);
  prependStatement(body, `if (!${id.name}) continue${semicolon}`);
  for (const { use, kind } of uses) {
    if (kind) file.replace(take(kind), `${id.name}.$case`);
    else if (!file.typed || !isNever(use)) replaceValue(use, `${id.name}.value`);
  }
  for (const test of tests.flat()) if (test) file.replace(test, file.quote(CASES[stringOf(test) ?? ''] ?? ''));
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
  run(file) {
    for (const call of methodCalls(
      file,
      [...CLIENTS, HANDLER],
      'sendMessageStream',
      'resubscribeTask',
      'resubscribe',
    )) {
      const loop = loopOver(call);
      if (!loop || !unwrapInLoop(loop)) file.wrap(call, `${helper(file, 'streamEvents')}(`, ')');
    }
  },
});
