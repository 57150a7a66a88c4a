import { usesOf } from '../../kit/js/analysis/forward-uses.js';
import { objectsOf, sourcesOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import { appendItems, objectCode, renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, callOf, closest, is, keyOf, type Node, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf, membersNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { updateContext } from '../doubles/contexts.js';
import { v1 } from '../sdk.js';

const STORED_HANDLER = /#\._requestHandlers\.get\(\)$/;
const STORED_TOOL = 'RegisteredTool#';
const TOOL_HANDLER =
  /(^RegisteredTool#|#\._registeredResource(Template)?s(\.[^.]+|\[\]))\.(handler|callback|readCallback)$/;
/** The methods whose stored handlers ask the context for its state. */
const STATEFUL = /^(tools\/call|prompts\/get|resources\/read)$/;
const NO_STATE = 'requestState: () => undefined';

export const fakeInternals = defineRule({
  id: 'mcp-v2/fake-internals',
  title: 'A test calls a handler that a real server has stored',
  why: "v2 keeps `_requestHandlers` and `_registeredTools`. The handlers there take v2's context, some ask it for `requestState()`, and a tool's `callback` is named `handler`.",
  before: "await server._requestHandlers.get('tools/call')(request, {});",
  after: "await server._requestHandlers.get('tools/call')(request, { mcpReq: { requestState: () => undefined } });",
  run(file, context) {
    if (!isTestFile(file.path)) return;
    renameCallbacks(context, file);
    // Once a test has typed the handlers as a `Map`, the flow knows an item only by that type.
    const stored = file.calls
      .filter(({ callee }) => v1.mayBe(callee, /#\._requestHandlers\.get$/))
      .flatMap((lookUp) => usesOf(lookUp));
    for (const call of file.calls) {
      const given = call.arguments[1];
      if (v1.mayBe(call.callee, TOOL_HANDLER))
        for (const object of objectsOf(given && call.arguments.at(-1))) updateContext(context, object, file);
      if (!v1.mayBe(call.callee, STORED_HANDLER) && !stored.some((use) => callOf(use) === call)) continue;
      const needed = isStateful(call) ? [NO_STATE] : [];
      if (!given && needed.length > 0) addContext(context, call);
      for (const object of objectsOf(given)) updateContext(context, object, file, needed);
    }
  },
});

function renameCallbacks(context: RuleContext, file: SourceFile): void {
  const readsOf = (key: string): ReturnType<typeof membersNamed> =>
    membersNamed(file, key).filter(({ object }) => v1.mayBe(object, STORED_TOOL));
  // `tool.handler ?? tool.callback` is right as it is.
  const old = readsOf('handler').length > 0 ? [] : readsOf('callback');
  for (const member of old) renameMember(context, member, 'handler');
  const typed = old.length > 0 ? file.find('TSPropertySignature').filter((field) => keyOf(field) === 'callback') : [];
  for (const { key } of typed) context.edit(key, 'handler');
}

function isStateful({ arguments: [request] }: Call): boolean {
  const methods = objectsOf(request).map((object) => stringHeldBy(valueAt(object, 'method')));
  return methods.length === 0 || methods.some((method) => method === undefined || STATEFUL.test(method));
}

/** A type that the test gave the handler has to allow the new argument. */
function addContext(context: RuleContext, call: Call): void {
  const file = fileOf(call);
  appendItems(context, call, objectCode(file, [['mcpReq: ', objectCode(file, [NO_STATE])]]));
  for (const type of file.find('TSFunctionType').filter((found) => describesHandler(found, call))) {
    const [only, second] = type.parameters;
    if (only && !second && !is(only, 'RestElement')) context.edit(file.at(only.end ?? 0), ', context?: unknown');
  }
}

function describesHandler(type: Node, call: Call): boolean {
  if (sourcesOf(call.callee).some((value) => value.kind === 'described' && value.node === type)) return true;
  return keyOf(closest(type, 'TSPropertySignature')) === '_requestHandlers';
}
