import { contains, startOf } from '../../kit/edits.js';
import { rootOf } from '../../kit/js/syntax/chains.js';
import { type Call, is, type Node, parentOf, unwrap, userOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import {
  blockOf,
  functionOf,
  isInside,
  siblingsOf,
  soleDeclaration,
  soleStatement,
  statementOf,
  statementsAround,
} from '../../kit/js/syntax/statements.js';
import { bindingOf, declaratorOf, variableOf } from '../../kit/js/syntax/variables.js';
import { type Entry, mayHold } from '../entries/find.js';
import { fileAndLineOf, noFactory, noRoute, planOrRefusal, Refusal } from '../entries/refusal.js';
import { type Factory, type FactoryNeed, wrapperKeysOf } from '../factory/contract.js';
import { givesNewServer } from '../factory/fresh.js';
import { planFactory } from '../factory/plan.js';
import { connectedBy } from '../factory/wrapper.js';
import { firstOutOfReach, isAvailableAt, outerNamesIn } from '../syntax/bindings.js';
import { reachedBy } from '../syntax/reach.js';
import { type BodySource, bodySourceOf, returnedResponseOf } from './body-and-response.js';
import { closingStatements } from './closing.js';
import { forkPointOf, hoistOver } from './fork-point.js';
import type { RouteFunction } from './route-functions.js';
import { checkNothingIsSkipped } from './skipped-checks.js';
import { protectionNeeds, type TransportOptions, transportOptionsOf } from './transport-options.js';

/** What is released depends on the plan. */
type Need = Omit<FactoryNeed, 'released'>;

interface Route {
  readonly entry: Entry;
  readonly routeFn: RouteFunction;
  readonly handle: Call;
  readonly factory: Factory;
  readonly lifetime: FactoryNeed['lifetime'];
  /** The statement above which the handler is made once; absent when the factory needs the request. */
  readonly once?: Node;
}

/** The handler takes the transport's place, and serves both protocols. */
export interface Replacement extends Route {
  readonly removed: readonly Node[];
}

/** The old route stays for 2025 clients, and other requests leave it at `point`. */
export interface Fork extends Route {
  readonly point: Node;
  readonly options: TransportOptions;
  readonly body: BodySource;
  /** What a web route returns for the transport's response. Without it, the fork is made in place of the call. */
  readonly returned?: Node;
}

export function planRoute(entry: Entry, routeFn: RouteFunction): Replacement | Fork {
  const options = transportOptionsOf(entry);
  const [connect, second] = entry.connects;
  if (!connect || second) throw noFactory('It cannot be shown which one server this transport is connected to');
  const connected = connectedBy(connect);
  const lifetime = lifetimeOf(connected, routeFn, options);
  const response = entry.kind === 'node' ? routeFn.handles[0]?.arguments[1] : undefined;
  const need = { ...connected, lifetime, response: is(response, 'Identifier') ? response : undefined };
  const replacement = options.plain ? planOrRefusal(() => planReplacement(entry, routeFn, connect, need)) : undefined;
  return replacement && !(replacement instanceof Refusal) ? replacement : planFork(entry, routeFn, options, need);
}

function lifetimeOf(
  { server, via }: Pick<FactoryNeed, 'server' | 'via'>,
  { fn, handles }: RouteFunction,
  { sessions }: TransportOptions,
): FactoryNeed['lifetime'] {
  const built = givesNewServer(server, [server], wrapperKeysOf({ via })) ? server : bindingOf(rootOf(server));
  const request = handles[0]?.arguments[0];
  const route = functionOf((request && bindingOf(rootOf(request))) ?? fn.body) ?? fn;
  const isParameter = built !== undefined && functionOf(built)?.params.some((parameter) => contains(parameter, built));
  if (!built || isParameter || !reachedBy([route.body]).includes(built)) return 'process';
  if (sessions) return 'session';
  // Made in the route, but only for the first request.
  const isLazyGuard = (at: Node): boolean =>
    is(at, 'IfStatement') && contains(route, at) && !handles.some((call) => contains(blockOf(built) ?? at, call));
  return statementsAround(built).some(isLazyGuard) ? 'process' : 'request';
}

/** The statement above the function that is given the request, if all that the factory needs is in scope there. */
function placeForSharedHandler(handle: Call, factory: Factory): Node | undefined {
  const [request = handle] = handle.arguments;
  const route = functionOf(bindingOf(rootOf(request)) ?? handle);
  const around = route ? statementsAround(route) : [];
  // A hoisted function may stand below a `return`, where a `const` would never be given its value.
  const runs = (statement: Node): boolean =>
    !siblingsOf(statement).some((other) => is(other, 'ReturnStatement') && startOf(other) < startOf(statement));
  return (factory.sharedWith ? around.toReversed() : around).find(
    (statement) => runs(statement) && !firstOutOfReach(factory.outerNames, statement),
  );
}

function planReplacement(entry: Entry, routeFn: RouteFunction, connect: Call, need: Need): Replacement | undefined {
  const [handle, second] = entry.handles;
  const declarator = userOf(entry.transport);
  const [id, declaration] = [bindingOf(variableOf(declarator)), soleDeclaration(declarator)];
  const connecting = soleStatement(connect);
  if (!handle || second || !id || !declaration || !connecting) return undefined;
  const standsInRoute = (node: Node): boolean => functionOf(node) === routeFn.fn && statementOf(node) === node;
  if (!standsInRoute(declaration) || !standsInRoute(connecting)) return undefined;

  const serverId = bindingOf(unwrap(need.server));
  const closing = closingStatements(
    routeFn.fn.body,
    (receiver) => [id, serverId].includes(bindingOf(receiver) ?? id) && is(receiver, 'Identifier'),
  );
  const removed = [declaration, connecting, ...closing];
  if (!referencesTo(id).every((use) => isInside(use, [...removed, handle.callee]))) return undefined;
  const factory = planFactory({ ...need, released: removed });
  const stillUsed =
    need.lifetime === 'request' &&
    serverId &&
    referencesTo(serverId).some((use) => !isInside(use, [...removed, ...factory.code]));
  if (stillUsed || firstOutOfReach(factory.outerNames, statementOf(handle))) return undefined;
  const once = placeForSharedHandler(handle, factory);
  return { entry, routeFn, handle, factory, lifetime: need.lifetime, once, removed };
}

function planFork(entry: Entry, routeFn: RouteFunction, options: TransportOptions, need: Need): Fork {
  const factory = planFactory({ ...need, released: [] });
  const latest = forkPointOf(entry, routeFn);
  const transportId = bindingOf(unwrap(entry.connects[0]?.arguments[0] ?? entry.transport));
  const serverId = bindingOf(rootOf(need.server));
  const closing = closingStatements(
    routeFn.fn.body,
    (receiver) => mayHold(receiver, entry.transport) || (serverId !== undefined && bindingOf(receiver) === serverId),
  );
  const ownDeclaration = transportId && declaratorOf(transportId) ? [statementOf(transportId)] : [];
  const [only, another] = routeFn.handles;
  const inPlace =
    entry.kind === 'web' && only && !another && !returnedResponseOf(only) && !options.sessions && !options.protection;
  const point = inPlace ? statementOf(only) : hoistOver(latest, [...factory.code, ...closing, ...ownDeclaration]);

  const hidden = firstOutOfReach(factory.outerNames, point);
  if (hidden)
    throw noFactory(
      `Building the server needs ${fileAndLineOf(hidden)}, which a request without a session does not get to`,
    );
  const unseen = firstOutOfReach(protectionNeeds(options), point);
  if (unseen || (options.protection && fileOf(options.protection.enabled) !== fileOf(point)))
    throw noRoute(
      `The transport checks Host or Origin against ${fileAndLineOf(unseen ?? entry.transport)}, which is out of reach where the route begins, and the 2026 handler checks neither`,
    );

  const usable = routeFn.handles.filter((call) => !firstOutOfReach(outerNamesIn(call.arguments), point));
  const handle = usable.toSorted((a, b) => b.arguments.length - a.arguments.length || startOf(a) - startOf(b))[0];
  if (!handle) throw noRoute('The body is read only after the session has been looked up');
  if (!inPlace) checkNothingIsSkipped(point, routeFn.handles, [...factory.code, entry.transport]);
  const returned = entry.kind === 'web' ? returnedResponseOf(handle) : undefined;
  const around =
    returned && outerNamesIn([returned]).find((use) => !isInside(use, [handle]) && !isAvailableAt(use, point));
  if (entry.kind === 'web' && !inPlace && (!returned || around))
    throw noRoute(
      `The route works on the response of ${fileAndLineOf(handle)} before it returns it, which 2026 requests would pass by`,
    );
  const { fn } = routeFn;
  if (!fn.async && (fn.returnType || is(fn, 'ClassMethod', 'ClassPrivateMethod', 'ObjectMethod')))
    throw noRoute(`${fileAndLineOf(fn)} is not \`async\``);
  const once = placeForSharedHandler(handle, factory);
  if (factory.sharedWith && !isInside(factory.sharedWith, [parentOf(once ?? point) ?? point]))
    throw noFactory(
      `The code that builds the server (${fileAndLineOf(factory.sharedWith)}) is out of the route's reach`,
    );
  const body = bodySourceOf(entry, routeFn, handle, options);
  return { entry, routeFn, handle, factory, lifetime: need.lifetime, once, point, options, body, returned };
}
