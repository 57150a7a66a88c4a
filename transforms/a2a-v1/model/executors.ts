import { functionsOf } from '../../kit/js/analysis/origins.js';
import { receiverIfCalled } from '../../kit/js/syntax/chains.js';
import {
  CALLS,
  type Call,
  FUNCTIONS,
  type FunctionNode,
  is,
  isFunction,
  type Node,
  parametersOf,
  receiverOf,
  stringOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { isInside } from '../../kit/js/syntax/statements.js';
import { methodsOf } from './implementers.js';
import { executorMethodName } from './library.js';
import { BUS, type Shape, unique } from './schema.js';
import { holds, literalsBehind, methodCalls, shapesOf } from './shapes.js';
import { calleesOf } from './types.js';

const publishCallsIn = perProject((project): Call[] =>
  project.moving.flatMap((file) => methodCalls(file, [BUS], 'publish')),
);

/** The object literals that are published to in place of a bus. */
export const busDoublesIn = perProject(
  (project) => new Set(publishCallsIn(project).flatMap((call) => literalsBehind(receiverOf(call)))),
);

/** The parameters at which the repository's code receives events from a bus, or stands in for one. */
export const listenerParameters = perProject((project): Node[] => {
  const listeners = project.moving
    .flatMap((file) => methodCalls(file, [BUS], 'on', 'once'))
    .flatMap(({ arguments: [name, listener] }) =>
      stringOf(name) === 'event' && listener ? functionsOf(listener) : [],
    );
  const publishers = methodsOf(project, BUS, 'publish');
  const doubles = publishCallsIn(project).flatMap(({ callee }) => functionsOf(callee));
  return unique([...listeners, ...publishers, ...doubles])
    .flatMap((fn) => parametersOf(fn)[0] ?? [])
    .filter((node) => is(node, 'Identifier', 'ObjectPattern'));
});

/** The `execute` of every executor in the repository. */
export const executeMethodsIn = perProject((project): FunctionNode[] =>
  unique([
    ...methodsOf(project, 'AgentExecutor', 'execute'),
    ...project.moving.flatMap((file) => file.find(...FUNCTIONS)).filter((fn) => executorMethodName(fn) === 'execute'),
  ]),
);

export interface Publication {
  /** The call that leads to it from the code that was asked about. */
  readonly site: Call;
  /** The `publish` call itself. */
  readonly call: Call;
  readonly shapes: readonly Shape[];
}

const MAX_DEPTH = 4;

/** What a piece of code publishes, itself or through the repository's functions, in the order in which it is written. */
export function publicationsIn(root: Node, depth = 0): Publication[] {
  return within(root, ...CALLS).flatMap((site): Publication[] => {
    if (holds(receiverIfCalled(site, /^publish$/), BUS))
      return [{ site, call: site, shapes: site.arguments[0] ? shapesOf(site.arguments[0]) : [] }];
    const callees = depth < MAX_DEPTH ? calleesOf(site.callee).filter(isFunction) : [];
    return callees
      .filter((fn) => fileOf(fn).project.files.includes(fileOf(fn)) && !isInside(site, [fn]))
      .flatMap((fn) => publishedBy(fn, depth + 1))
      .map((found) => ({ ...found, site }));
  });
}

const published = new WeakMap<Node, Publication[]>();

function publishedBy(fn: FunctionNode, depth: number): Publication[] {
  if (!published.has(fn)) {
    published.set(fn, []);
    const byCall = new Map(publicationsIn(fn.body, depth).map((found) => [found.call, found]));
    published.set(fn, [...byCall.values()]);
  }
  return published.get(fn) ?? [];
}

export const publishes =
  (...shapes: Shape[]) =>
  (found: Publication): boolean =>
    shapes.includes(found.shapes.join());
