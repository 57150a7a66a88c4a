import { code, endOf, startOf } from '../../kit/edits.js';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf, valuesAt, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { addModule } from '../../kit/js/project/add-module.js';
import { shippedFiles } from '../../kit/js/project/packages.js';
import { readTemplate } from '../../kit/js/rewrite/templates.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { type Call, hasSpread, is, isFunction, isMember, isUndefined, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { predates } from '../releases.js';
import { liftsBodyLimit, NODE_HTTP, requestsTo, WEB_HTTP } from '../transports/bodies.js';
import { constructorCalls } from '../transports/constructions.js';
import { outlives } from '../transports/lifetimes.js';
import { sharedConnects } from '../transports/shared-servers.js';

const CONNECT = 'connectShared';
const REUSE = 'reusable';

export const sharedConnection = defineRule({
  id: 'mcp-v2/shared-connection',
  title: 'One server or transport still serves every client',
  why: 'Before 1.26, a server could be connected again while connected, and a transport without sessions took any number of requests. v2 throws at both. An added module keeps the one server, with all its state, and sends each answer to the client that asked.',
  before: "app.post('/mcp', async (req, res) => {\n  await server.connect(transport);",
  after: "app.post('/mcp', async (req, res) => {\n  await connectShared(server, transport);",
  once: 'per message',
  runOnProject(project, context) {
    const transports = shippedFiles(project)
      .filter((file) => predates(file, 'oneConnection'))
      .flatMap((file) => constructorCalls(file, NODE_HTTP, WEB_HTTP))
      .filter((made) => is(made, 'NewExpression') && endOf(made) > endOf(made.callee) && mayBeStateless(made))
      .filter((made) => requestsTo(made).some((request) => outlives(made, request)));
    const connects = sharedConnects(project);
    const uses = [
      ...connects.map((call) => ({ file: fileOf(call), name: CONNECT })),
      ...transports.map((call) => ({ file: fileOf(call), name: REUSE })),
    ];
    if (uses.length === 0) return;
    const nameIn = addModule('shared-connections', readTemplate('mcp-v2', 'shared-connections'), uses);
    for (const call of connects) connectThrough(context, call, nameIn(fileOf(call), CONNECT));
    for (const call of transports) makeThrough(context, call, nameIn(fileOf(call), REUSE));
  },
});

function mayBeStateless(transport: Call): boolean {
  const [options] = transport.arguments;
  const written = valueAt(options, 'sessionIdGenerator');
  if (!written) return !hasSpread(transport) && !valuesAt(options, 'sessionIdGenerator').some(isGenerator);
  return (
    isUndefined(written) ||
    is(written, 'ConditionalExpression', 'LogicalExpression') ||
    !sourcesOf(written).some(isGenerator)
  );
}

const isGenerator = (value: Value): boolean =>
  isFunction(writtenNodeOf(value)) || (value.kind === 'external' && value.path !== 'undefined');

function connectThrough(context: RuleContext, call: Call, helper: string): void {
  const { callee, arguments: given } = call;
  const [transport] = given;
  if (!isMember(callee) || !transport) return;
  const connect = code`${helper}(${callee.object}, ${transport})`;
  context.edit(call, is(call, 'OptionalCallExpression') ? code`(${callee.object} && ${connect})` : connect);
  context.report(
    call,
    'info',
    `One server takes many connections, which v2 allows only through \`${CONNECT}()\`. As before, what the server sends outside a request's context goes to the newest client. To keep clients apart, build a server for each connection.`,
  );
}

function makeThrough(context: RuleContext, call: Call, helper: string): void {
  const file = fileOf(call);
  const open = file.text.indexOf('(', endOf(call.callee));
  context.edit(file.at({ start: call.start, end: startOf(call.callee) }), `${helper}(`);
  const filled = call.arguments.length > 0 || liftsBodyLimit(call);
  const gap = /\s/.test(file.text.charAt(open + 1)) ? '' : ' ';
  context.edit(file.at({ start: open, end: open + 1 }), filled ? `,${gap}` : '');
  context.report(
    call,
    'info',
    `One transport without sessions takes many requests, which v2 allows only through \`${REUSE}()\`. To do without it, build a server and a transport for each request.`,
  );
}
