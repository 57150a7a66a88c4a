import { isInTest, valuesAt } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  type Call,
  calleeName,
  hasSpread,
  isMember,
  isNamed,
  isUndefined,
  keyOf,
  keysOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, nodesNamed, perProject } from '../../kit/js/syntax/source-file.js';
import { compatName } from '../compat/module.js';
import { callsOn, handlerRegistrations, serversOf, usesOfClass } from '../compat/peers.js';
import { mayBeCaught } from '../errors/caught.js';
import { relays } from '../errors/reliance.js';
import { handledMethod } from '../handlers/methods.js';
import { v1 } from '../sdk.js';
import { constructorCalls } from '../transports/constructions.js';
import { hasOption } from '../transports/options.js';

/** Each list's method in the protocol, and the `McpServer` methods that make a server answer it. */
const LISTS = new Map([
  ['listTools', { method: 'tools/list', registers: ['tool', 'registerTool'] }],
  ['listPrompts', { method: 'prompts/list', registers: ['prompt', 'registerPrompt'] }],
  ['listResources', { method: 'resources/list', registers: ['resource', 'registerResource'] }],
  ['listResourceTemplates', { method: 'resources/templates/list', registers: ['resource', 'registerResource'] }],
]);

export const listBehaviour = defineRule({
  id: 'mcp-v2/list-behaviour',
  title: 'A list call still fetches one page',
  why: "With no cursor, v2's `listTools()` and its siblings gather all pages and fail past 64. For a server that lacks the capability they give an empty list, not an error, and write a line to stdout. A client that may meet such a server becomes a small subclass that lists as before. Where the client is made elsewhere, the call becomes a `request()`.",
  before: 'const client = new Client(info);',
  after: 'const client = new PagedClient(info);',
  runOnProject(project, context) {
    const calls = project.moving.flatMap((file) => v1.callsTo(file, ['Client'], ...LISTS.keys()));
    if (calls.length === 0) return;
    const pages = project.parsed.some((file) => nodesNamed(file, 'nextCursor').length > 0);
    const differing = calls.filter(
      (call) => pages || valuesAt(call.arguments[0], 'cursor').length > 0 || !staysAtHome(project, call),
    );
    const shipped = differing.filter((call) => !isInTest(call));
    const handedIn = usesOfClass(project, 'Client').every(isInTest);
    if (handedIn) for (const call of shipped) requestPage(context, call);
    if (differing.length > (handedIn ? shipped.length : 0)) usePagedClient(context, project, shipped.length > 0);
  },
});

/** Puts the subclass in the place of `Client`: everywhere, or only in tests if they make their own. */
function usePagedClient(context: RuleContext, project: Project, everywhere: boolean): void {
  const uses = usesOfClass(project, 'Client');
  for (const node of everywhere || !uses.some(isInTest) ? uses : uses.filter(isInTest))
    context.edit(node, compatName(fileOf(node), 'client', 'PagedClient'));
}

/** A client that is given a session skips the handshake, so it knows of no capability. */
const rejoinsSessions = perProject((project): boolean =>
  project.moving
    .flatMap((file) => constructorCalls(file, 'StreamableHTTPClientTransport'))
    .some((call) => hasOption(call.arguments[1], 'sessionId') || keysOf(call.arguments[1]).includes('sessionId')),
);

/** Whether a call can be taken to ask the repository's own server, which has that list and does not page it. */
function staysAtHome(project: Project, call: Call): boolean {
  const { method, registers = [] } = LISTS.get(calleeName(call) ?? '') ?? {};
  const servers = [
    ...callsOn(project, ['McpServer'], ...registers),
    ...handlerRegistrations(project).filter((registration) => handledMethod(registration, v1) === method),
  ];
  if (rejoinsSessions(project)) return false;
  if (isInTest(call)) return servers.length > 0 || !mayBeCaught(call);
  // Of several servers, the one that is asked may be the one without the list.
  const isAlone = serversOf(project).filter((server) => !isInTest(server)).length <= 1;
  return isAlone && !servers.every(isInTest) && relays(project).length === 0 && !mayBeCaught(call);
}

function requestPage(context: RuleContext, call: Call): void {
  const file = fileOf(call);
  const name = calleeName(call) ?? '';
  const callee = unwrap(call.callee);
  const method = `method: ${file.quote(LISTS.get(name)?.method ?? '')}`;
  const isFaked = file.project.moving.some(
    (other) =>
      isInTest(other.program) && other.find('ObjectProperty', 'ObjectMethod').some((node) => keyOf(node) === name),
  );
  // `callTool()` checks a result against the output schema only of a tool that `listTools()` has seen.
  const feedsValidation = name === 'listTools' && callsOn(file.project, ['Client'], 'callTool').length > 0;
  if (!isMember(callee) || callee.computed || hasSpread(call) || isFaked || feedsValidation) {
    const message = `With no cursor this now gathers every page and fails past 64, and a server without the capability gives an empty list. If that matters, write \`request({ ${method}, params })\`.`;
    context.report(call, 'check', message);
    return;
  }
  const [params] = call.arguments;
  context.edit(callee.property, 'request');
  if (!params) context.edit(file.at((call.end ?? 0) - 1), objectCode(file, [method]));
  else if (isUndefined(params)) context.edit(params, objectCode(file, [method]));
  else context.edit(params, objectCode(file, [method, isNamed(params, 'params') ? params : ['params: ', params]]));
}
