import { type Code, endOf, startOf } from '../../kit/edits.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { receiverIfCalled } from '../../kit/js/syntax/chains.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import {
  CALLS,
  type Call,
  is,
  isCall,
  isFunction,
  isWritten,
  keyOf,
  type Member,
  memberOn,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { declarerOfName } from '../../kit/js/syntax/variables.js';
import { errorFactoryCallsIn, type Replacement } from '../finders/error-factories.js';
import { helper, helperCall } from '../helpers/modules.js';
import { comparedWith } from '../model/conditions.js';
import { handleReads } from '../model/field-uses.js';
import { refusesUndefined } from '../model/narrowed-types.js';
import { entryOf, HANDLER } from '../model/schema.js';
import { callsOfExport, extensionsOf, holds, methodCalls } from '../model/shapes.js';
import { replaceCall, sdkName } from '../rewrite/edits.js';
import { ERRORS } from '../targets.js';

const CODES: Readonly<Record<string, number>> = { invalidParams: -32602, internalError: -32603 };

function messageCode(file: SourceFile, prefix: string | undefined, value: Node | undefined): Code {
  if (!value || !prefix) return value ?? file.quote(prefix ?? '');
  if (!is(value, 'StringLiteral', 'TemplateLiteral')) return ['`', prefix, '${', value, '}`'];
  return [file.text[startOf(value)] ?? '', prefix, { start: startOf(value) + 1, end: endOf(value) }];
}

function replaceWithCode(context: RuleContext, call: Call, args: readonly Code[]): void {
  replaceCall(context, call, helper(fileOf(call), 'createRpcError'), args);
}

function rewriteFactory(context: RuleContext, call: Call, name: string, replacement: Replacement): void {
  const file = fileOf(call);
  const [value, data] = call.arguments;
  const message = messageCode(file, replacement.text, value);
  if (typeof replacement.with === 'number' || data)
    replaceWithCode(context, call, [
      String(entryOf(CODES, name) ?? replacement.with),
      message,
      ...(data ? [data] : []),
    ]);
  else replaceCall(context, call, `new ${sdkName(file, ERRORS, replacement.with)}`, [message]);
}

const callsServer = (call: Call): boolean => holds(receiverOf(call), HANDLER, 'TaskStore', 'PushNotificationStore');

/** The code that was being run when a name's value was thrown: a `try` block, or the call before a `.catch`. */
function attemptOf(error: Node): Node | undefined {
  const holder = declarerOfName(error);
  const outer = holder && parentOf(holder);
  if (is(holder, 'CatchClause')) return is(outer, 'TryStatement') ? outer.block : undefined;
  return isFunction(holder) ? receiverIfCalled(outer, /^catch$/) : undefined;
}

/** A caught value of no known type, from a call of the SDK's server side: all that was awaited, or compared with one of A2A's codes. */
function isCaughtCode(read: Member): boolean {
  const [attempt, other] = [attemptOf(unwrap(read.object)), comparedWith(read)];
  if (!attempt || isWritten(read) || !within(attempt, ...CALLS).some(callsServer)) return false;
  if (other) return /^-32\d{3}$/.test(fileOf(read).textOf(other));
  const awaited = is(attempt, 'BlockStatement')
    ? within(attempt, 'AwaitExpression').map(({ argument }) => argument)
    : [attempt];
  return awaited.every((value) => isCall(value) && callsServer(value));
}

/** 0.3 clients put the code into an error's message, and code came to look for it there. */
function reportMessageTests(context: RuleContext, file: SourceFile): void {
  for (const text of file.find('StringLiteral', 'RegExpLiteral'))
    if (
      /Code: \W*(-32|\\d)|^.JSON-RPC error: /.test(file.textOf(text)) &&
      isCall(userOf(memberOn(text) ?? text)) &&
      !is(userOf(text), 'NewExpression')
    )
      context.report(
        text,
        'check',
        "A 1.x client's error has only the agent's own text as its message. Test `isJsonRpcError(error) && error.envelopeCode` instead.",
      );
}

export const errors = defineRule({
  id: 'a2a-v1/errors',
  title: 'Errors are classes in `/errors`',
  why: '`A2AError` has no static factories and no `code`, and its constructor takes only a message. Each rewrite keeps the code and the text that callers saw.',
  before: 'throw A2AError.taskNotFound(id);\nif (error.code === -32001) retry();',
  after: 'throw new TaskNotFoundError(`Task not found: ${id}`);\nif (toJsonRpcError(error).code === -32001) retry();',
  run(file, context) {
    for (const { call, name, replacement } of errorFactoryCallsIn(file))
      rewriteFactory(context, call, name, replacement);
    for (const call of callsOfExport(file, 'A2AError')) replaceWithCode(context, call, call.arguments.slice(0, 3));
    reportMessageTests(context, file);
    const converted = (error: Node): Code => [sdkName(file, ERRORS, 'toJsonRpcError'), '(', loose(error), ')'];
    const caught = file.members.filter((member) => keyOf(member) === 'code' && isCaughtCode(member));
    for (const read of new Set([...handleReads(file, ['A2AError'], 'code'), ...caught]))
      context.edit(read, [converted(read.object), '.code']);
    for (const call of methodCalls(file, ['A2AError'], 'toJSONRPCError')) {
      const error = receiverOf(call) ?? call;
      // 1.x may give `data` as a list, which a place that is typed for 0.3's errors does not take.
      const isTyped = file.typed && refusesUndefined(call);
      context.edit(call, isTyped ? helperCall(file, 'errorBodyOf', loose(error)) : converted(error));
    }
    for (const superClass of extensionsOf(file, 'A2AError'))
      context.report(
        superClass,
        'blocker',
        "`A2AError`'s constructor takes only a message now, and a subclass is sent as -32603. Extend `JsonRpcTransportError` to keep a code of your own.",
      );
  },
});
