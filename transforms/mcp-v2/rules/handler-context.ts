import { objectCode } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf, followUp, type SourceFile } from '../../kit/source-file.js';
import {
  CALLS,
  type Call,
  is,
  isNamed,
  isWritten,
  keyOf,
  MEMBERS,
  type Member,
  type Node,
  stringOf,
} from '../../kit/syntax.js';
import { CONTEXT } from '../../mcp/library.js';
import { MOVED, newPathOf } from '../context/fields.js';
import { holdingOf, isDouble, isTypedAsContext } from '../context/holders.js';
import { regroup } from '../context/regroup.js';
import { retypeContext, retypeSignatures, rewriteContextTypes } from '../context/retype.js';
import { pathsOf } from '../sdk.js';

export const handlerContext = defineRule({
  id: 'mcp-v2/handler-context',
  title: 'Handler context fields move under `mcpReq` and `http`',
  why: "A handler's last argument is no longer flat. In JavaScript the old fields read as `undefined`, with no error. The context is followed into helpers, patterns and test doubles.",
  before: 'async (args, extra) => work(extra.signal, extra.authInfo)',
  after: 'async (args, extra) => work(extra.mcpReq.signal, extra.http?.authInfo)',
  readsNewSdk: true,
  run(file) {
    for (const member of file.find(...MEMBERS).filter(isMovedField)) {
      const holding = holdingOf(member.object);
      if (holding === 'context' && !isWritten(member)) {
        moveRead(file, member);
        reshapeSources(member.object);
      } else if (holding !== 'other') report(member);
    }
    for (const pattern of file.find('ObjectPattern')) {
      const fields = pattern.properties.filter(isMovedField);
      const holding = fields.length > 0 ? holdingOf(pattern) : 'other';
      if (
        holding === 'unclear' ||
        (holding === 'context' && pattern.properties.some((item) => is(item, 'RestElement')))
      )
        fields.forEach(report);
      else if (holding === 'context') {
        regroup(pattern);
        reshapeSources(pattern);
      }
    }
    for (const test of file.match('BinaryExpression', { operator: 'in' })) {
      if (MOVED.has(stringOf(test.left) ?? '') && holdingOf(test.right) !== 'other') report(test.left);
    }
    for (const object of file.find('ObjectExpression').filter(({ properties }) => properties.some(isMovedField))) {
      if (isTypedAsContext(object)) regroup(object);
    }
    for (const call of file.find(...CALLS)) {
      for (const [index, argument] of call.arguments.entries()) {
        if (!is(argument, 'Identifier') || !pathsOf(argument).includes(CONTEXT) || holdingOf(argument) !== 'context')
          continue;
        if (takesOptions(call)) file.replace(argument, objectCode(file, [`signal: ${argument.name}.mcpReq.signal`]));
        else retypeSignatures(call, index);
      }
    }
    rewriteContextTypes(file);
  },
});

const isMovedField = (node: Node): boolean => MOVED.has(keyOf(node) ?? '');

const SENDS =
  /^((Client|Server|Protocol)#\.(request|ping|complete|call|list|read|get|create|elicit|subscribe|unsubscribe)\w*|RequestHandlerExtra#\.sendRequest)$/;

/** v1's context could stand in for the options of a request, as both had a `signal`. */
function takesOptions({ callee }: Call): boolean {
  const fetches = isNamed(callee, 'fetch') && is(callee, 'Identifier') && !declarationOf(callee);
  return fetches || pathsOf(callee).some((path) => SENDS.test(path));
}

function report(node: Node): void {
  const key = keyOf(node) ?? stringOf(node) ?? '';
  followUp(
    node,
    'blocker',
    `Where this is a handler's context, \`${key}\` is now \`${newPathOf(key)}\`. It was left alone because it is not a plain read of a value that is always the context.`,
  );
}

function moveRead(file: SourceFile, member: Member): void {
  const path = newPathOf(keyOf(member) ?? '');
  if (!member.computed) file.replace(member.property, path);
  else file.replace({ start: member.object.end, end: member.end }, `${member.optional ? '?' : ''}.${path}`);
}

/** What reaches a rewritten read has to take the new shape too: doubles, and types that spell out the old one. */
function reshapeSources(node: Node): void {
  const { flow } = fileOf(node).project;
  for (const object of flow.written(node, 'ObjectExpression').filter(isDouble)) regroup(object);
  for (const value of flow.sources(node)) if (value.kind === 'described') retypeContext(value.node);
}
