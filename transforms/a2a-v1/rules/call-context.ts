import { type Code, endOf, startOf } from '../../kit/edits.js';
import { appendItems, objectCode } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  annotationOf,
  CALLS,
  type Call,
  calleeName,
  is,
  isFunction,
  isNamed,
  isUndefined,
  keyOf,
  type Node,
  parametersOf,
  receiverOf,
  valueAt,
  within,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { implementersOf, methodOf } from '../model/implementers.js';
import { isUnknown, mayBeUndefined } from '../model/narrowed.js';
import { HANDLER, signatureOf } from '../model/schema.js';
import { callsOfExport, claimOf, exportNameOf, holds, methodCalls } from '../model/shapes.js';
import { callCode, replaceLiteral, sdkName, styled, tight } from '../rewrite.js';
import { SERVER } from '../targets.js';

export const bareContext = (file: SourceFile): string => `new ${sdkName(file, SERVER, 'ServerCallContext')}()`;

function contextCode(file: SourceFile, given: Node | undefined): Code {
  if (!given || isUndefined(given)) return bareContext(file);
  return mayBeUndefined(given) && keyOf(given) !== 'context' ? [tight(given), ` ?? ${bareContext(file)}`] : given;
}

/** Makes sure that a call passes a context at a position. */
function requireContext(file: SourceFile, call: Call, index: number): void {
  const given = call.arguments[index];
  if (call.arguments.some((argument) => is(argument, 'SpreadElement'))) return;
  if (!given) return appendItems(call, bareContext(file));
  const code = contextCode(file, given);
  if (code !== given) file.replace(given, code);
}

/** A store that wraps or extends another hands on the caller's context, or the inner one would file the task under nobody. */
function passOnContext(file: SourceFile, call: Call): boolean {
  const methods: Node[] = implementersOf(file.project, 'TaskStore').flatMap(({ node }) =>
    ['save', 'load'].flatMap((name) => methodOf(node, name) ?? []),
  );
  const method = ancestorsOf(call)
    .filter(isFunction)
    .find((fn) => methods.includes(fn));
  const [first, second] = method ? parametersOf(method) : [];
  if (!method || !first || call.arguments.length !== 1 || is(call.arguments[0], 'SpreadElement')) return false;
  if (second) {
    if (is(second, 'Identifier'))
      appendItems(call, file.typed && second.optional ? `${second.name} ?? ${bareContext(file)}` : second.name);
    return is(second, 'Identifier');
  }
  const name = within(method, 'Identifier').some((id) => isNamed(id, 'context')) ? 'callContext' : 'context';
  // The repository's own callers may go on leaving it out.
  const parameter = annotationOf(first) || !file.typed ? `${name} = ${bareContext(file)}` : name;
  if (startOf(first) === startOf(method)) file.wrap(first, '(', `, ${parameter})`);
  else file.insert(endOf(first), `, ${parameter}`);
  appendItems(call, name);
  return true;
}

function rewriteCallContext(file: SourceFile, call: Call): void {
  const entries = ['requestedExtensions', 'user'].flatMap((key, index): Code[] => {
    const value = call.arguments[index];
    return value && !isUndefined(value) ? [isNamed(value, key) ? key : [key, ': ', value]] : [];
  });
  const name = { start: call.start, end: call.callee.end };
  if (call.arguments.length > 0)
    file.replace(
      call,
      callCode(file, name, entries.length > 0 ? [objectCode(file, entries)] : [], call, call.arguments),
    );
}

function requestContextCode(file: SourceFile, replaced: Node, name: Code, given: readonly (Node | undefined)[]): Code {
  const [message, taskId = '', contextId = '', task, references, context] = given;
  const request = [
    helper(file, 'createSendRequest'),
    '(',
    objectCode(file, [isNamed(message, 'message') ? 'message' : ['message: ', message ?? '']]),
    ')',
  ];
  const rest =
    references && !isUndefined(references)
      ? [task ?? 'undefined', references]
      : task && !isUndefined(task)
        ? [task]
        : [];
  return callCode(
    file,
    name,
    [request, taskId, contextId, contextCode(file, context), ...rest],
    replaced,
    given.flatMap((node) => node ?? []),
  );
}

const REQUEST_KEYS = ['userMessage', 'taskId', 'contextId', 'task', 'referenceTasks', 'context'];

export const callContext = defineRule({
  id: 'a2a-v1/call-context',
  title: 'Call contexts are required',
  why: '`ServerCallContext` takes an options object (given the old arguments it loses the user), handlers and stores need one on every call, and `RequestContext` starts from the whole request.',
  before: 'await handler.getTask(params);\nconst context = new ServerCallContext(undefined, user);',
  after: 'await handler.getTask(params, new ServerCallContext());\nconst context = new ServerCallContext({ user });',
  run(file) {
    const supers = file
      .find('CallExpression')
      .filter(({ callee }) => is(callee, 'Super') && exportNameOf(callee) === 'ServerCallContext');
    for (const call of [...callsOfExport(file, 'ServerCallContext'), ...supers]) rewriteCallContext(file, call);
    for (const call of callsOfExport(file, 'RequestContext'))
      file.replace(call, requestContextCode(file, call, { start: call.start, end: call.callee.end }, call.arguments));
    for (const literal of file.find('ObjectExpression').filter((node) => claimOf(node)?.shape === 'RequestContext')) {
      const given = REQUEST_KEYS.map((key) => valueAt(literal, key));
      const isPlain = given.slice(0, 3).every(Boolean) && given.filter(Boolean).length === literal.properties.length;
      if (isPlain && file.typed)
        replaceLiteral(
          literal,
          requestContextCode(file, literal, `new ${sdkName(file, SERVER, 'RequestContext')}`, given),
        );
    }
    for (const call of file.find(...CALLS)) {
      const name = calleeName(call) ?? '';
      if (name === 'getAgentCard' || !signatureOf(HANDLER, name) || !holds(receiverOf(call), HANDLER)) continue;
      const [context] = call.arguments;
      if (name !== 'getAuthenticatedExtendedAgentCard') requireContext(file, call, 1);
      else file.replace(call, [call.callee, styled(file, "({ tenant: '' }, "), contextCode(file, context), ')']);
    }
    for (const call of methodCalls(file, ['TaskStore'], 'save', 'load'))
      if (!passOnContext(file, call)) requireContext(file, call, 1);
    for (const call of methodCalls(file, ['JsonRpcTransportHandler'], 'handle')) {
      const [body] = call.arguments;
      // 0.3 took `any` here.
      if (body && file.typed && isUnknown(body)) file.wrap(body, '', ' as Record<string, unknown>');
      requireContext(file, call, 1);
    }
    for (const call of callsOfExport(file, 'ResultManager')) requireContext(file, call, 1);
  },
});
