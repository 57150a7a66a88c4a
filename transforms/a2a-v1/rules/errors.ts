import { type Code, endOf, startOf } from '../../kit/edits.js';
import { loose } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  CALLS,
  type Call,
  CLASSES,
  calleeName,
  is,
  isCall,
  isFunction,
  isWritten,
  keyOf,
  MEMBERS,
  type Member,
  memberOn,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
  userOf,
  within,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { comparedWith } from '../model/conditions.js';
import { refusesUndefined } from '../model/narrowed.js';
import { takeReads } from '../model/reads.js';
import { at, HANDLER } from '../model/schema.js';
import { callsOfExport, exportNameOf, holds, methodCalls } from '../model/shapes.js';
import { callCode, sdkName } from '../rewrite.js';
import { ERRORS } from '../targets.js';

export const errorData = defineRule({
  id: 'a2a-v1/error-data',
  title: "An error's `data` does not reach 1.0 callers",
  why: 'Protocol 1.0 uses `data` for typed error details, and the SDK drops any other. The code and the message still arrive.',
  before: "throw new A2AError(-32050, 'Over quota', { retryAfter: 30 });",
  after: "throw createRpcError(-32050, 'Over quota; retry in 30 s');",
});

interface Replacement {
  /** A class of `/errors`, or the JSON-RPC code of an error that has none. */
  readonly with: string | number;
  /** What 0.3 wrote before the argument, or instead of one. */
  readonly text?: string;
}

const FACTORIES: Readonly<Record<string, Replacement>> = {
  taskNotFound: { with: 'TaskNotFoundError', text: 'Task not found: ' },
  taskNotCancelable: { with: 'TaskNotCancelableError', text: 'Task not cancelable: ' },
  unsupportedOperation: { with: 'UnsupportedOperationError', text: 'Unsupported operation: ' },
  invalidParams: { with: 'RequestMalformedError' },
  internalError: { with: 'A2AError' },
  pushNotificationNotSupported: {
    with: 'PushNotificationNotSupportedError',
    text: 'Push Notification is not supported',
  },
  authenticatedExtendedCardNotConfigured: {
    with: 'ExtendedAgentCardNotConfiguredError',
    text: 'Extended card not configured.',
  },
  parseError: { with: -32700 },
  invalidRequest: { with: -32600 },
  methodNotFound: { with: -32601, text: 'Method not found: ' },
};
const CODES: Readonly<Record<string, number>> = { invalidParams: -32602, internalError: -32603 };

function messageCode(file: SourceFile, prefix: string | undefined, value: Node | undefined): Code {
  if (!value || !prefix) return value ?? file.quote(prefix ?? '');
  if (!is(value, 'StringLiteral', 'TemplateLiteral')) return ['`', prefix, '${', value, '}`'];
  return [file.text[startOf(value)] ?? '', prefix, { start: startOf(value) + 1, end: endOf(value) }];
}

function replaceWithCode(file: SourceFile, call: Call, args: readonly Code[], data: Node | undefined): void {
  file.replace(
    call,
    callCode(file, helper(file, 'createRpcError'), [...args, ...(data ? [data] : [])], call, call.arguments),
  );
  if (data)
    file.followUp(
      data,
      'check',
      'This `data` is not sent to callers on protocol 1.0. Put what they need into the message.',
      errorData,
    );
}

function rewriteFactory(file: SourceFile, call: Call, name: string, replacement: Replacement): void {
  const [value, data] = call.arguments;
  const message = messageCode(file, replacement.text, value);
  if (typeof replacement.with === 'number' || data)
    return replaceWithCode(file, call, [String(at(CODES, name) ?? replacement.with), message], data);
  file.replace(call, callCode(file, `new ${sdkName(file, ERRORS, replacement.with)}`, [message], call, call.arguments));
}

const callsServer = (call: Call): boolean => holds(receiverOf(call), HANDLER, 'TaskStore', 'PushNotificationStore');

/** The code that was being run when a name's value was thrown: a `try` block, or the call before a `.catch`. */
function attemptOf(error: Node): Node | undefined {
  const holder = is(error, 'Identifier') ? parentOf(declarationOf(error) ?? error) : undefined;
  const outer = holder && parentOf(holder);
  if (is(holder, 'CatchClause')) return is(outer, 'TryStatement') ? outer.block : undefined;
  return isFunction(holder) && isCall(outer) && calleeName(outer) === 'catch' ? receiverOf(outer) : undefined;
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
function reportMessageTests(file: SourceFile): void {
  for (const text of file.find('StringLiteral', 'RegExpLiteral'))
    if (
      /Code: \W*(-32|\\d)|^.JSON-RPC error: /.test(file.textOf(text)) &&
      isCall(userOf(memberOn(text) ?? text)) &&
      !is(userOf(text), 'NewExpression')
    )
      file.followUp(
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
  run(file) {
    for (const call of file.find('CallExpression')) {
      const name = keyOf(call.callee) ?? '';
      const replacement = at(FACTORIES, name);
      if (replacement && exportNameOf(call.callee) === `A2AError.${name}`)
        rewriteFactory(file, call, name, replacement);
    }
    for (const call of callsOfExport(file, 'A2AError'))
      replaceWithCode(file, call, call.arguments.slice(0, 2), call.arguments[2]);
    reportMessageTests(file);
    const converted = (error: Node): Code => [sdkName(file, ERRORS, 'toJsonRpcError'), '(', loose(error), ')'];
    const caught = file.find(...MEMBERS).filter((member) => keyOf(member) === 'code' && isCaughtCode(member));
    for (const read of new Set([...takeReads(file, ['A2AError'], 'code'), ...caught]))
      file.replace(read, [converted(read.object), '.code']);
    for (const call of methodCalls(file, ['A2AError'], 'toJSONRPCError')) {
      const error = receiverOf(call) ?? call;
      // 1.x may give `data` as a list, which a place that is typed for 0.3's errors does not take.
      const isTyped = file.typed && refusesUndefined(call);
      file.replace(call, isTyped ? [helper(file, 'errorBodyOf'), '(', loose(error), ')'] : converted(error));
    }
    for (const { superClass } of file.find(...CLASSES))
      if (superClass && exportNameOf(superClass) === 'A2AError')
        file.followUp(
          superClass,
          'blocker',
          "`A2AError`'s constructor takes only a message now, and a subclass is sent as -32603. Extend `JsonRpcTransportError` to keep a code of your own.",
        );
  },
});
