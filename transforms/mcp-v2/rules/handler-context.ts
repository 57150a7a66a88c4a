import { objectsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  type Call,
  is,
  isNamed,
  isWritten,
  keyOf,
  type Member,
  type Node,
  stringOf,
} from '../../kit/js/syntax/nodes.js';
import { declarationOf } from '../../kit/js/syntax/scope.js';
import { membersNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { CONTEXT } from '../../mcp/library.js';
import { MOVED, newPathOf } from '../context/fields.js';
import { holdingOf, isDouble, isTypedAsContext } from '../context/holders.js';
import { regroup } from '../context/regroup.js';
import { retypeContext, retypeSignatures, rewriteContextTypes } from '../context/retype.js';
import { anyVersion } from '../sdk.js';

export const handlerContext = defineRule({
  id: 'mcp-v2/handler-context',
  title: 'Handler context fields move under `mcpReq` and `http`',
  why: "A handler's last argument is no longer flat. In JavaScript the old fields read as `undefined`, with no error. The context is followed into helpers, patterns and test doubles.",
  before: 'async (args, extra) => work(extra.signal, extra.authInfo)',
  after: 'async (args, extra) => work(extra.mcpReq.signal, extra.http?.authInfo)',
  run(file, context) {
    for (const member of membersNamed(file, ...MOVED.keys())) {
      const holding = holdingOf(member.object);
      if (holding === 'context' && !isWritten(member)) {
        moveRead(context, file, member);
        reshapeSources(context, member.object);
      } else if (holding !== 'other') reportUnmovedField(context, member);
    }
    for (const pattern of file.find('ObjectPattern')) {
      const fields = pattern.properties.filter(isMovedField);
      const holding = fields.length > 0 ? holdingOf(pattern) : 'other';
      const hasRest = pattern.properties.some((item) => is(item, 'RestElement'));
      if (holding === 'unclear' || (holding === 'context' && hasRest))
        for (const field of fields) reportUnmovedField(context, field);
      else if (holding === 'context') {
        regroup(context, pattern, anyVersion);
        reshapeSources(context, pattern);
      }
    }
    for (const test of file.match('BinaryExpression', { operator: 'in' })) {
      if (MOVED.has(stringOf(test.left) ?? '') && holdingOf(test.right) !== 'other')
        reportUnmovedField(context, test.left);
    }
    for (const object of file.find('ObjectExpression').filter(({ properties }) => properties.some(isMovedField))) {
      if (isTypedAsContext(object, anyVersion)) regroup(context, object, anyVersion);
    }
    for (const call of file.calls) {
      for (const [index, argument] of call.arguments.entries()) {
        if (!is(argument, 'Identifier') || !anyVersion.mayBe(argument, CONTEXT) || holdingOf(argument) !== 'context')
          continue;
        if (takesOptions(call)) context.edit(argument, objectCode(file, [`signal: ${argument.name}.mcpReq.signal`]));
        else retypeSignatures(context, call, index);
      }
    }
    rewriteContextTypes(context, file);
  },
});

const isMovedField = (node: Node): boolean => MOVED.has(keyOf(node) ?? '');

const SENDS =
  /^((Client|Server|Protocol)#\.(request|ping|complete|call|list|read|get|create|elicit|subscribe|unsubscribe)\w*|RequestHandlerExtra#\.sendRequest)$/;

/** v1's context could stand in for the options of a request, as both had a `signal`. */
function takesOptions({ callee }: Call): boolean {
  const fetches = isNamed(callee, 'fetch') && is(callee, 'Identifier') && !declarationOf(callee);
  return fetches || anyVersion.mayBe(callee, SENDS);
}

function reportUnmovedField(context: RuleContext, node: Node): void {
  const key = keyOf(node) ?? stringOf(node) ?? '';
  context.report(
    node,
    'blocker',
    `Where this is a handler's context, \`${key}\` is now \`${newPathOf(key)}\`. It was left alone because it is not a plain read of a value that is always the context.`,
  );
}

function moveRead(context: RuleContext, file: SourceFile, member: Member): void {
  const path = newPathOf(keyOf(member) ?? '');
  if (!member.computed) context.edit(member.property, path);
  else context.edit(file.at({ start: member.object.end, end: member.end }), `${member.optional ? '?' : ''}.${path}`);
}

/** What reaches a rewritten read has to take the new shape too: doubles, and types that spell out the old one. */
function reshapeSources(context: RuleContext, node: Node): void {
  for (const object of objectsOf(node).filter(isDouble)) regroup(context, object, anyVersion);
  for (const value of sourcesOf(node)) if (value.kind === 'described') retypeContext(context, value.node);
}
