import { code } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { objectCode, renameMember } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import {
  CALLS,
  type Call,
  is,
  isMember,
  isNamed,
  isRepeatable,
  isWritten,
  type Node,
  unwrap,
  userOf,
} from '../../kit/syntax.js';
import { SCOPE } from '../../mcp/targets.js';
import { needsParentheses } from '../errors/comparisons.js';
import { classesOf } from '../errors/guards.js';
import { type FieldRead, readsOf } from '../errors/subjects.js';
import { exportNameOf } from '../sdk.js';

const OLD = 'StreamableHTTPError';
const clientName = (file: SourceFile, name: string): string => importsOf(file).name(`${SCOPE}client`, name);

export const httpStatus = defineRule({
  id: 'mcp-v2/http-status',
  title: 'An HTTP status moves from `code` to `status`',
  why: '`StreamableHTTPError` is now `SdkHttpError`, whose `code` is a string that says which step failed. A comparison of it with 404 would never match. `SseError` keeps its numeric `code`.',
  before: 'error instanceof StreamableHTTPError && error.code === 404',
  after: 'error instanceof SdkHttpError && error.status === 404',
  run(file) {
    for (const read of readsOf(file, 'code')) {
      const classes = classesOf(read.owner);
      if (classes.has(OLD)) moveRead(file, read, classes.size === 1);
    }
    for (const call of file.find(...CALLS)) {
      if ((is(call, 'NewExpression') || is(call.callee, 'Super')) && exportNameOf(call.callee) === OLD)
        reorder(file, call);
    }
    for (const { superClass, body } of file.find('ClassDeclaration', 'ClassExpression')) {
      const inherits = !body.body.some((member) => is(member, 'ClassMethod') && member.kind === 'constructor');
      if (superClass && inherits && exportNameOf(superClass) === OLD)
        file.followUp(superClass, 'blocker', NEW_ARGUMENTS);
    }
  },
});

const NEW_ARGUMENTS =
  '`SdkHttpError` is made with `(code, message, { status })`, where v1 took `(status, message)`. Pass the new arguments.';

function moveRead(file: SourceFile, { node, owner }: FieldRead, always: boolean): void {
  const user = userOf(node);
  if (is(user, 'BinaryExpression') && [user.left, user.right].some((side) => file.textOf(side) === '-1')) {
    file.followUp(
      node,
      'blocker',
      'A wrong content type is no longer an HTTP error with code -1. Test for `SdkError` and `SdkErrorCode.ClientHttpUnexpectedContent`.',
    );
  }
  if (always && is(node, 'ObjectProperty')) {
    if (node.shorthand) file.insert(node.start ?? 0, 'status: ');
    else file.replace(node.key, 'status');
  } else if (always && isMember(node) && !isWritten(node)) {
    renameMember(node, 'status');
  } else if (isMember(node) && !isWritten(node) && isRepeatable(owner)) {
    const error = file.textOf(unwrap(owner));
    const [open, close] = needsParentheses(node, '?') ? ['(', ')'] : ['', ''];
    file.wrap(node, `${open}${error} instanceof ${clientName(file, 'SdkHttpError')} ? ${error}.status : `, close);
  } else {
    file.followUp(
      node,
      'blocker',
      'Where this is an `SdkHttpError`, the HTTP status is now the read-only `status`, and `code` is a string.',
    );
  }
}

/** The code with which v2's transport reports a status. */
const codeFor = (status: Node): string =>
  (is(status, 'NumericLiteral') && { 401: 'ClientHttpAuthentication', 403: 'ClientHttpForbidden' }[status.value]) ||
  'ClientHttpNotImplemented';

function reorder(file: SourceFile, call: Call): void {
  const [status, message] = call.arguments;
  if (!status || !message || call.arguments.some((node) => is(node, 'SpreadElement'))) {
    file.followUp(call, 'blocker', NEW_ARGUMENTS);
    return;
  }
  const field = isNamed(status, 'status') ? 'status' : code`status: ${file.textOf(status)}`;
  file.replace(status, `${clientName(file, 'SdkErrorCode')}.${codeFor(status)}`);
  file.wrap(message, '', [', ', objectCode(file, [field])]);
}
