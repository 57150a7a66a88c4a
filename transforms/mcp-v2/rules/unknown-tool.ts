import { readsOf } from '../../kit/js/analysis/bindings.js';
import { functionsOf, isInTest, sourcesOf, valuesAt, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, calleeName, isWritten, type Node, stringOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { adapt, callsOn, handlerRegistrations, instancesOf, isCalledOn, isHosted } from '../compat/peers.js';
import { mayBeCaught, requestsIn } from '../errors/caught.js';
import { hasRawCaller } from '../errors/raw-callers.js';
import { handledMethod } from '../handlers/methods.js';
import { hasBehaviour } from '../releases.js';
import { v1 } from '../sdk.js';

const MADE_UP =
  /['"`][\w-]*(unknown|non.?exist|no.?such|not.?(found|exist|a.?(real|tool))|does.?not|bogus|missing)[\w-]*['"`]/i;

export const unknownTool = defineRule({
  id: 'mcp-v2/unknown-tool',
  title: 'How a server refuses a call of a tool',
  why: "From 1.21 an `McpServer` answered an unknown or disabled tool with a result whose `isError` was set, and v2 answers with error -32602. Before 1.21 it answered invalid arguments with that error, and v2 answers with such a result. A server keeps its old answer if it disables tools, or if the repository's own client or tests can meet the difference.",
  before: 'const server = new McpServer(info);',
  after: 'const server = keepToolRefusals(new McpServer(info));',
  once: true,
  runOnProject(project, context) {
    const registrations = callsOn(project, ['McpServer'], 'tool', 'registerTool');
    if (registrations.length === 0) return;
    const ownHandlers = handlerRegistrations(project).filter((call) => handledMethod(call, v1) === 'tools/call');
    const made = toolCallsIn(project);
    // What a tool calls is another server's tool.
    const handlers =
      made.length > 0 ? registrations.flatMap((call) => call.arguments.slice(-1).flatMap(functionsOf)) : [];
    const upstream = new Set([...new Set(handlers)].flatMap(requestsIn));
    const calls = made.filter(({ call }) => !upstream.has(call));
    const meetsUnknown =
      switchesToolsOff(project) || callsUnregistered(calls, registrations) || hasRawCaller(project, MADE_UP);
    const meetsInvalid = calls.some(({ call }) => mayBeCaught(call)) || hasRawCaller(project, /32602/);
    const isServed = !callsOn(project, ['McpServer'], 'connect').every(isInTest);

    for (const server of instancesOf(project, 'McpServer')) {
      if (ownHandlers.some((call) => isCalledOn(call, server))) continue;
      const asResults = hasBehaviour(server, 'refusalsAsResults');
      if (asResults ? meetsUnknown : meetsInvalid)
        adapt(context, server, asResults ? 'keepToolRefusals' : 'keepValidationErrors');
      else if ((isServed || isHosted(server)) && !isInTest(server))
        context.report(
          server,
          'info',
          asResults
            ? 'A call of a tool that this server does not list is now refused with error -32602, as the protocol asks, where it got a result with `isError`.'
            : 'A call with invalid arguments is now refused with a result that has `isError`, as the protocol asks, where it got error -32602.',
        );
    }
  },
});

interface ToolCall {
  readonly call: Call;
  readonly params?: Node;
}

function toolCallsIn(project: Project): ToolCall[] {
  return callsOn(project, ['Client'], 'callTool', 'request').flatMap((call): ToolCall[] => {
    const [first] = call.arguments;
    if (calleeName(call) === 'callTool') return [{ call, params: first }];
    return stringOf(valueAt(first, 'method')) === 'tools/call' ? [{ call, params: valueAt(first, 'params') }] : [];
  });
}

function callsUnregistered(calls: readonly ToolCall[], registrations: readonly Call[]): boolean {
  const names = registrations.flatMap((call) => call.arguments.slice(0, 1).flatMap(sourcesOf)).map(writtenNodeOf);
  const registered = new Set(names.flatMap((name) => stringOf(name) ?? []));
  return calls.some(({ params }) => {
    // A parameter's type says nothing of what is passed for it, where that is seen too.
    const given = valuesAt(params, 'name').filter(({ kind }) => kind !== 'described');
    return given.length === 0 || given.some((name) => !registered.has(stringOf(writtenNodeOf(name)) ?? ''));
  });
}

/** A client that has listed the tools can then call one that has gone, through no fault of its own. */
function switchesToolsOff(project: Project): boolean {
  const updates = callsOn(project, ['RegisteredTool'], 'update').filter(({ arguments: [changes] }) =>
    ['enabled', 'name'].some((key) => valuesAt(changes, key).length > 0),
  );
  const writes = project.moving
    .flatMap((file) => readsOf(file, 'enabled'))
    .filter(({ node, owner }) => isWritten(node) && v1.isTracedTo(owner, 'RegisteredTool'));
  return callsOn(project, ['RegisteredTool'], 'disable', 'remove').length + updates.length + writes.length > 0;
}
