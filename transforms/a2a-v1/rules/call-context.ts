import type { Code } from '../../kit/edits.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import type { FunctionNode } from '../../kit/js/syntax/nodes.js';
import {
  ancestorsOf,
  annotationOf,
  type Call,
  calleeName,
  hasSpread,
  is,
  isFunction,
  keyOf,
  type Node,
  parametersOf,
  receiverOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { helperCall } from '../helpers/modules.js';
import { methodsOf } from '../model/implementers.js';
import { isUnknown, mayBeUndefined } from '../model/narrowed-types.js';
import { HANDLER, signatureOf } from '../model/schema.js';
import { callsOfExport, constructorCallsOf, holds, literalsOf, methodCalls } from '../model/shapes.js';
import { isGiven } from '../model/syntax.js';
import { addSecondParameter, bareContext, contextNameIn } from '../rewrite/context-parameter.js';
import {
  asOperand,
  callCode,
  inFileStyle,
  propertyCode,
  replaceCall,
  replaceLiteral,
  sdkName,
} from '../rewrite/edits.js';
import { SERVER } from '../targets.js';

function contextCode(file: SourceFile, given: Node | undefined): Code {
  if (!isGiven(given)) return bareContext(file);
  return mayBeUndefined(given) && keyOf(given) !== 'context' ? [asOperand(given), ` ?? ${bareContext(file)}`] : given;
}

/** Makes sure that a call passes a context at a position. */
function requireContext(context: RuleContext, file: SourceFile, call: Call, index: number): void {
  const given = call.arguments[index];
  if (hasSpread(call)) return;
  if (!given) return appendItems(context, call, bareContext(file));
  const code = contextCode(file, given);
  if (code !== given) context.edit(given, code);
}

/** A store that wraps or extends another hands on the caller's context, or the inner one would file the task under nobody. */
function passOnContext(context: RuleContext, file: SourceFile, call: Call): boolean {
  const methods = methodsOf(file.project, 'TaskStore', 'save', 'load');
  const method = ancestorsOf(call).find((at): at is FunctionNode => isFunction(at) && methods.includes(at));
  const [first, second] = method ? parametersOf(method) : [];
  if (!method || !first || call.arguments.length !== 1 || is(call.arguments[0], 'SpreadElement')) return false;
  if (is(second, 'Identifier'))
    appendItems(context, call, file.typed && second.optional ? `${second.name} ?? ${bareContext(file)}` : second.name);
  if (second) return is(second, 'Identifier');
  const name = contextNameIn(method);
  // The repository's own callers may go on leaving it out.
  const parameter = annotationOf(first) || !file.typed ? `${name} = ${bareContext(file)}` : name;
  addSecondParameter(context, method, first, parameter);
  appendItems(context, call, name);
  return true;
}

function rewriteCallContext(context: RuleContext, file: SourceFile, call: Call): void {
  const entries = ['requestedExtensions', 'user'].flatMap((key, index): Code[] => {
    const value = call.arguments[index];
    return isGiven(value) ? [propertyCode(key, value)] : [];
  });
  const name = { start: call.start, end: call.callee.end };
  if (call.arguments.length > 0)
    replaceCall(context, call, name, entries.length > 0 ? [objectCode(file, entries)] : []);
}

function requestContextCode(file: SourceFile, replaced: Node, name: Code, given: readonly (Node | undefined)[]): Code {
  const [message, taskId = '', contextId = '', task, references, forCall] = given;
  const request = helperCall(file, 'createSendRequest', objectCode(file, [propertyCode('message', message)]));
  const optional = [task, references];
  const rest = optional.slice(0, optional.findLastIndex(isGiven) + 1).map((node) => node ?? 'undefined');
  const kept = given.flatMap((node) => node ?? []);
  return callCode(name, [request, taskId, contextId, contextCode(file, forCall), ...rest], replaced, kept);
}

const REQUEST_KEYS = ['userMessage', 'taskId', 'contextId', 'task', 'referenceTasks', 'context'];

export const callContext = defineRule({
  id: 'a2a-v1/call-context',
  title: 'Call contexts are required',
  why: '`ServerCallContext` takes an options object (given the old arguments it loses the user), handlers and stores need one on every call, and `RequestContext` starts from the whole request.',
  before: 'await handler.getTask(params);\nconst context = new ServerCallContext(undefined, user);',
  after: 'await handler.getTask(params, new ServerCallContext());\nconst context = new ServerCallContext({ user });',
  run(file, context) {
    for (const call of constructorCallsOf(file, 'ServerCallContext')) rewriteCallContext(context, file, call);
    for (const call of callsOfExport(file, 'RequestContext'))
      context.edit(call, requestContextCode(file, call, { start: call.start, end: call.callee.end }, call.arguments));
    for (const literal of literalsOf(file, 'RequestContext')) {
      const given = REQUEST_KEYS.map((key) => valueAt(literal, key));
      const isPlain = given.slice(0, 3).every(Boolean) && given.filter(Boolean).length === literal.properties.length;
      if (!isPlain || !file.typed) continue;
      const name = `new ${sdkName(file, SERVER, 'RequestContext')}`;
      replaceLiteral(context, literal, requestContextCode(file, literal, name, given));
    }
    for (const call of file.calls) {
      const name = calleeName(call) ?? '';
      if (name === 'getAgentCard' || !signatureOf(HANDLER, name) || !holds(receiverOf(call), HANDLER)) continue;
      const [given] = call.arguments;
      if (name !== 'getAuthenticatedExtendedAgentCard') requireContext(context, file, call, 1);
      else context.edit(call, [call.callee, inFileStyle(file, "({ tenant: '' }, "), contextCode(file, given), ')']);
    }
    for (const call of methodCalls(file, ['TaskStore'], 'save', 'load'))
      if (!passOnContext(context, file, call)) requireContext(context, file, call, 1);
    for (const call of methodCalls(file, ['JsonRpcTransportHandler'], 'handle')) {
      const [body] = call.arguments;
      // 0.3 took `any` here.
      if (body && file.typed && isUnknown(body)) context.edit(body, ['', body, ' as Record<string, unknown>']);
      requireContext(context, file, call, 1);
    }
    for (const call of callsOfExport(file, 'ResultManager')) requireContext(context, file, call, 1);
  },
});
