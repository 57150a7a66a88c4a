import { code } from '../../kit/edits.js';
import { type FieldRead, readBehind, readsOf } from '../../kit/js/analysis/bindings.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { shippedFiles } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { renameKey, wrapInOperation } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isConstruction } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  hasSpread,
  is,
  isMember,
  isNamed,
  isRepeatable,
  isWritten,
  type Node,
  unwrap,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { SCOPE } from '../../mcp/targets.js';
import { adapt, clientsOf } from '../compat/peers.js';
import { classesOf } from '../errors/guards.js';
import { statusReads } from '../errors/statuses.js';
import { v1 } from '../sdk.js';

const OLD = 'StreamableHTTPError';
const FORBIDDEN = 403;
const clientName = (file: SourceFile, name: string): string => importsOf(file).name(`${SCOPE}client`, name);

export const httpStatus = defineRule({
  id: 'mcp-v2/http-status',
  title: 'An HTTP status moves from `code` to `status`',
  why: '`StreamableHTTPError` is now `SdkHttpError`, whose `code` is a string that says which step failed. A comparison of it with 404 would never match. `SseError` keeps its numeric `code`. A 403 for a missing scope, and an answer that is neither JSON nor a stream (-1), are no longer HTTP errors, so the client is made to raise them as such where code could tell.',
  before: 'error instanceof StreamableHTTPError && error.code === 404',
  after: 'error instanceof SdkHttpError && error.status === 404',
  runOnProject(project, context) {
    const tests = shippedFiles(project)
      .flatMap((file) => file.match('BinaryExpression', { operator: 'instanceof' }))
      .filter((test) => v1.exportNameOf(test.right) === OLD && !asksForStatus(test));
    const reads = shippedFiles(project)
      .flatMap(statusReads)
      .filter(({ status }) => status === undefined || status === FORBIDDEN);
    if (tests.length + reads.length > 0 && makesClients(project))
      for (const client of clientsOf(project)) adapt(context, client, 'keepHttpErrors');
  },
  run(file, context) {
    for (const read of readsOf(file, 'code')) {
      const classes = classesOf(read.owner);
      if (classes.has(OLD)) moveRead(context, file, read, classes.size === 1);
    }
    for (const call of file.calls.filter(isConstruction)) {
      if (v1.exportNameOf(call.callee) === OLD) rewriteConstruction(context, file, call);
    }
    for (const { superClass, body } of file.find('ClassDeclaration', 'ClassExpression')) {
      const inherits = !body.body.some((member) => is(member, 'ClassMethod') && member.kind === 'constructor');
      if (superClass && inherits && v1.exportNameOf(superClass) === OLD)
        context.report(superClass, 'blocker', NEW_ARGUMENTS);
    }
  },
});

const makesClients = (project: Project): boolean => !clientsOf(project).every(isInTest);

/** Whether a class test only holds together with a status that v2 always reports as one. */
function asksForStatus(test: Node): boolean {
  const isStatus = (node: Node): boolean => {
    const part = unwrap(node);
    if (is(part, 'LogicalExpression')) return isStatus(part.left) && isStatus(part.right);
    return (
      is(part, 'BinaryExpression') &&
      is(part.right, 'NumericLiteral') &&
      (/^===?$/.test(part.operator)
        ? part.right.value !== FORBIDDEN
        : /^>/.test(part.operator) && part.right.value > FORBIDDEN) &&
      readBehind(part.left, 'code') !== undefined
    );
  };
  const user = userOf(test);
  if (!is(user, 'LogicalExpression')) return false;
  return (user.operator === '&&' && isStatus(user.right)) || asksForStatus(user);
}

const NEW_ARGUMENTS =
  '`SdkHttpError` is made with `(code, message, { status })`, where v1 took `(status, message)`. Pass the new arguments.';

function moveRead(context: RuleContext, file: SourceFile, { node, owner }: FieldRead, always: boolean): void {
  const user = userOf(node);
  const meansContent =
    is(user, 'BinaryExpression') && [user.left, user.right].some((side) => file.textOf(side) === '-1');
  if (meansContent && (isInTest(node) || !makesClients(file.project))) {
    context.report(
      node,
      'blocker',
      'A wrong content type is no longer an HTTP error with code -1. Test for `SdkError` and `SdkErrorCode.ClientHttpUnexpectedContent`.',
    );
  }
  if (always && !isWritten(node)) {
    renameKey(context, node, 'status');
  } else if (isMember(node) && !isWritten(node) && isRepeatable(owner)) {
    const error = file.textOf(unwrap(owner));
    wrapInOperation(
      context,
      node,
      '?',
      `${error} instanceof ${clientName(file, 'SdkHttpError')} ? ${error}.status : `,
      '',
    );
  } else {
    context.report(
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

function rewriteConstruction(context: RuleContext, file: SourceFile, call: Call): void {
  const [status, message] = call.arguments;
  if (!status || !message || hasSpread(call)) {
    context.report(call, 'blocker', NEW_ARGUMENTS);
    return;
  }
  const field = isNamed(status, 'status') ? 'status' : code`status: ${file.textOf(status)}`;
  context.edit(status, `${clientName(file, 'SdkErrorCode')}.${codeFor(status)}`);
  context.edit(message, ['', message, [', ', objectCode(file, [field])]]);
}
