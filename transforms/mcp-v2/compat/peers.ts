import type { Code } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { type Call, CLASSES, callOf, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, membersNamed, perProject } from '../../kit/js/syntax/source-file.js';
import { handlerCallsIn } from '../frameworks/mcp-handler.js';
import { beforeSetUp } from '../frameworks/set-up.js';
import { handledMethod } from '../handlers/methods.js';
import { v1 } from '../sdk.js';
import { METHOD_OF_SCHEMA } from '../tables/methods.js';
import { compatName } from './module.js';

// The servers and clients that a repository makes, which is where a behaviour of v1 is put back.

const constructions = perProject((project) => project.moving.flatMap((file) => file.find('NewExpression')));

const hostings = perProject((project) => project.moving.flatMap(handlerCallsIn));

/** Each `new` of these SDK classes, or of a subclass, and each call that has mcp-handler make one. */
export const instancesOf = (project: Project, ...classes: string[]): Call[] => [
  ...constructions(project).filter((call) => v1.isTracedTo(call, ...classes) && namesClass(call.callee, classes)),
  ...(classes.includes('McpServer') ? hostings(project) : []),
];

export const isHosted = (made: Call): boolean => hostings(fileOf(made).project).includes(made);

const namesClass = (callee: Node, classes: readonly string[]): boolean =>
  v1.pathsOf(callee).some((path) => classes.includes(path)) ||
  fileOf(callee).project.flow.written(callee, ...CLASSES).length > 0;

export const clientsOf = (project: Project): Call[] => instancesOf(project, 'Client');
export const serversOf = (project: Project): Call[] => instancesOf(project, 'McpServer', 'Server');

/** Where an SDK class is named to be made or extended. */
export const usesOfClass = (project: Project, name: string): Node[] =>
  project.moving
    .flatMap((file) => [
      ...file.find('NewExpression').map(({ callee }) => callee),
      ...file.find(...CLASSES).flatMap(({ superClass }) => superClass ?? []),
    ])
    .filter((node) => v1.exportNameOf(node) === name);

/** The calls of these methods on an instance of one of these SDK types, by the flow alone. */
export const callsOn = (project: Project, types: readonly string[], ...methods: string[]): Call[] =>
  project.moving
    .flatMap((file) => membersNamed(file, ...methods))
    .filter(({ object }) => v1.isTracedTo(object, ...types))
    .flatMap((member) => callOf(member) ?? []);

export const handlerRegistrations = perProject((project) => callsOn(project, ['Server'], 'setRequestHandler'));

/** Where a server's `fallbackRequestHandler` is named. */
export const fallbacksOf = (project: Project): Node[] =>
  project.moving
    .flatMap((file) => membersNamed(file, 'fallbackRequestHandler'))
    .filter(({ object }) => v1.isTracedTo(object, 'Server'));

/** The handlers whose failure reaches the client as an error. A tool's becomes a result. */
export const erringHandlers = perProject((project): Node[] => [
  ...[
    ...handlerRegistrations(project),
    ...callsOn(project, ['McpServer'], 'resource', 'registerResource', 'prompt', 'registerPrompt'),
  ].flatMap((call) => call.arguments.slice(-1).flatMap(functionsOf)),
  ...fallbacksOf(project).flatMap(functionsOf),
]);

/** Whether a method is called on what a `new` made, or on its `server`. */
export function isCalledOn(call: Call, made: Call): boolean {
  const origins = [made, ...v1.valuesOf(made).map(({ origin }) => origin)];
  return v1.valuesOf(receiverOf(call) ?? call).some(({ origin }) => origins.includes(origin));
}

/** Passes a new server or client through a function of the compatibility module. */
export function adapt(context: RuleContext, made: Call, helper: string, extra: readonly string[] = []): void {
  const file = fileOf(made);
  const name = compatName(file, v1.isTracedTo(made, 'Client') ? 'client' : 'server', helper);
  const applied = (server: Code): Code => [
    `${name}(`,
    server,
    `${extra.map((item) => `, ${file.quote(item)}`).join('')})`,
  ];
  if (isHosted(made)) beforeSetUp(context, made, applied);
  else context.edit(made, applied(made));
}

const SPEC = new Set(METHOD_OF_SCHEMA.values());

/** The methods outside the protocol that the repository's servers handle. Middleware has to be told of them. */
export function ownMethodsOf(project: Project): string[] {
  const methods = handlerRegistrations(project).flatMap((call) => handledMethod(call, v1) ?? []);
  return [...new Set(methods)].filter((method) => !SPEC.has(method));
}
