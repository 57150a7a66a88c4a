import { argumentsFor, resolved } from '../../kit/js/analysis/bindings.js';
import { callsOf, functionsOf } from '../../kit/js/analysis/origins.js';
import {
  ancestorsOf,
  append,
  CALLS,
  type Call,
  calleeName,
  is,
  isCall,
  isFunction,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  receiverOf,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { v1 } from '../sdk.js';

const REQUESTS = [
  /^Client#\.(connect|request|ping|complete|callTool|getPrompt|readResource|list\w+|(un)?subscribeResource|setLoggingLevel)$/,
  /^(Server|Protocol)#\.(request|ping|createMessage|elicitInput|listRoots)$/,
  /^RequestHandlerExtra#\.sendRequest$/,
  /^\w+ClientTransport#\.(start|send|finishAuth|terminateSession)$/,
  /^(auth|(exchange|refresh)Authorization|fetchToken|registerClient|parseErrorResponse)$/,
];
const MAX_DEPTH = 4;

/** Whether a call has the SDK wait for a peer, so that it can time out or be refused. */
export const isRequest = (call: Call): boolean =>
  v1.pathsOf(call.callee).some((path) => REQUESTS.some((pattern) => pattern.test(path)));

/** The requests that running some code can make, through the repository's own functions too. */
export function requestsIn(root: Node): Call[] {
  const depths = new Map<Node, number>([[root, 0]]);
  const requests: Call[] = [];
  for (const [node, depth] of depths) {
    for (const call of within(node, ...CALLS).filter((found) => !isInHandler(found, node))) {
      const run = (calleeName(call) === 'then' && call.arguments[0]) || call.callee;
      if (isRequest(call)) requests.push(call);
      else if (depth < MAX_DEPTH) for (const fn of functionsOf(run)) if (!depths.has(fn)) depths.set(fn, depth + 1);
    }
  }
  return requests;
}

/** Whether a node is in a function, below `root`, that the SDK calls. Its errors go to the peer. */
export function isInHandler(node: Node, root?: Node): boolean {
  const { facts } = fileOf(node).project.flow;
  const above = ancestorsOf(node);
  return (root ? above.slice(0, Math.max(0, above.indexOf(root))) : above).some(
    (fn) => isFunction(fn) && facts.callersOf(fn).some(({ handoff }) => handoff),
  );
}

/** For each function given to `.catch()`, the promises whose failures it gets. */
const rejectionsByHandler = perProject((project) => {
  const promises = new Map<Node, Node[]>();
  for (const call of project.files.flatMap((file) => file.calls)) {
    const handler = call.arguments[['catch', 'then'].indexOf(calleeName(call) ?? '')];
    const promise = receiverOf(call);
    if (handler && promise) for (const fn of functionsOf(handler)) append(promises, fn, promise);
  }
  return promises;
});

/** The code whose failures end up in a value: `try` blocks, and promises with a `.catch()`. */
export function codeCaughtAs(subject: Node, depth = 0): Node[] {
  const source = resolved(subject);
  const parent = parentOf(source);
  const attempt = attemptCaughtAs(subject);
  if (attempt) return [attempt];
  if (is(source, 'AwaitExpression'))
    return isCall(source.argument) && calleeName(source.argument) === 'catch' ? [source] : [];
  if (!isFunction(parent) || depth > MAX_DEPTH) return [];
  const promises = parametersOf(parent)[0] === source ? rejectionsByHandler(fileOf(source).project).get(parent) : [];
  return [
    ...(promises ?? []).map((promise) => resolved(promise)),
    ...argumentsFor(source).flatMap((node) => codeCaughtAs(node, depth + 1)),
  ];
}

export function isCaughtFromSdk(subject: Node): boolean {
  const fn = parentOf(resolved(subject));
  const callers = isFunction(fn) ? fileOf(fn).project.flow.facts.callersOf(fn) : [];
  if (callers.some(({ handoff }) => /^(Client|\w+ClientTransport)#\.onerror$/.test(handoff?.target.path ?? '')))
    return true;
  return codeCaughtAs(subject).some((code) => requestsIn(code).length > 0);
}

/** Whether the function around a call deals with its failure. */
export function isHandled(call: Node): boolean {
  const next = memberOn(call);
  const chained = next && userOf(next);
  if (isCall(chained)) return keyOf(next) === 'catch' || chained.arguments.length > 1 || isHandled(chained);
  for (let at = call, parent = parentOf(at); parent && !isFunction(parent); at = parent, parent = parentOf(at)) {
    if (is(parent, 'TryStatement') && parent.block === at && parent.handler) return true;
    if (isCall(parent) && calleeName(parent) === 'allSettled') return true;
  }
  return false;
}

/** Whether something may deal with a call's failure: its function, a caller of that, a test, or what gets the promise. */
export function mayBeCaught(call: Node, depth = 0): boolean {
  const expectsFailure = (node: Node): boolean =>
    isCall(node) && (calleeName(node) === 'rejects' || keyOf(memberOn(node)) === 'rejects');
  const user = userOf(call);
  const isPassedOn = isCall(user) && keyOf(memberOn(user)) !== 'resolves';
  if (isHandled(call) || isPassedOn || ancestorsOf(call).some(expectsFailure)) return true;
  const fn = depth === 0 ? functionOf(call) : undefined;
  return fn !== undefined && callsOf(fn).some((site) => mayBeCaught(site, depth + 1));
}

/** The `try` block whose failure a value is. */
export function attemptCaughtAs(subject: Node): Node | undefined {
  const [clause, statement] = ancestorsOf(resolved(subject));
  return is(clause, 'CatchClause') && is(statement, 'TryStatement') ? statement.block : undefined;
}
