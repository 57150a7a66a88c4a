import { contains, startOf } from '../../kit/edits.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, is, type Node, parentOf, unwrap, userOf } from '../../kit/syntax.js';
import {
  bindingOf,
  blockOf,
  declaratorOf,
  freeIn,
  functionOf,
  isAvailableAt,
  isInside,
  rootOf,
  soleStatement,
  statementOf,
  statementsAround,
  statementsIn,
} from '../code/blocks.js';
import { reachedBy } from '../code/reach.js';
import { type Entry, mayHold } from '../entries.js';
import { planFactory } from '../factory/factory.js';
import { isFresh } from '../factory/fresh.js';
import { type Factory, keysOf, type Need } from '../factory/need.js';
import { connectedBy } from '../factory/wrapper.js';
import { attempt, noFactory, noRoute, placeOf, Refusal } from '../refusal.js';
import { type BodySource, bodySourceOf, returnOf } from './exchange.js';
import { forkPointOf, hoistOver } from './fork-point.js';
import { checkNothingIsSkipped, closingStatements } from './guards.js';
import type { Host } from './hosts.js';
import { type Options, optionsOf, protectionNeeds } from './options.js';

interface Route {
  readonly entry: Entry;
  readonly host: Host;
  readonly handle: Call;
  readonly factory: Factory;
  readonly lifetime: Need['lifetime'];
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
  readonly options: Options;
  readonly body: BodySource;
  /** What a web route returns for the transport's response. Without it, the fork is made in place of the call. */
  readonly returned?: Node;
}

export function planRoute(entry: Entry, host: Host): Replacement | Fork {
  const options = optionsOf(entry);
  const [connect, second] = entry.connects;
  if (!connect || second) throw noFactory('It cannot be shown which one server this transport is connected to');
  const connected = connectedBy(connect);
  const lifetime = lifetimeOf(connected, host, options);
  const response = entry.kind === 'node' ? host.handles[0]?.arguments[1] : undefined;
  const need = { ...connected, lifetime, response: response && is(response, 'Identifier') ? response : undefined };
  const replacement = options.plain ? attempt(() => planReplacement(entry, host, connect, need)) : undefined;
  return replacement && !(replacement instanceof Refusal) ? replacement : planFork(entry, host, options, need);
}

function lifetimeOf(
  { server, via }: Pick<Need, 'server' | 'via'>,
  { fn, handles }: Host,
  { sessions }: Options,
): Need['lifetime'] {
  const built = isFresh(server, [server], keysOf({ via })) ? server : bindingOf(rootOf(server));
  const request = handles[0]?.arguments[0];
  const route = functionOf((request && bindingOf(rootOf(request))) ?? fn.body) ?? fn;
  const isParameter = built !== undefined && functionOf(built)?.params.some((parameter) => contains(parameter, built));
  if (!built || isParameter || !reachedBy([route.body]).includes(built)) return 'process';
  // Made in the route, but only for the first request.
  if (
    !sessions &&
    statementsAround(built).some(
      (at) =>
        is(at, 'IfStatement') && contains(route, at) && !handles.some((call) => contains(blockOf(built) ?? at, call)),
    )
  )
    return 'process';
  return sessions ? 'session' : 'request';
}

/** The statement above the function that is given the request, if all that the factory needs is in scope there. */
function onceAbove(handle: Call, factory: Factory): Node | undefined {
  const [request = handle] = handle.arguments;
  const route = functionOf(bindingOf(rootOf(request)) ?? handle);
  const around = route ? statementsAround(route) : [];
  // A hoisted function may stand below a `return`, where a `const` would never be given its value.
  const runs = (statement: Node): boolean =>
    !statementsIn(parentOf(statement)).some(
      (other) => is(other, 'ReturnStatement') && startOf(other) < startOf(statement),
    );
  return (factory.sharedWith ? around.toReversed() : around).find(
    (statement) => runs(statement) && factory.needs.every((use) => isAvailableAt(use, statement)),
  );
}

function planReplacement(
  entry: Entry,
  host: Host,
  connect: Call,
  need: Omit<Need, 'released'>,
): Replacement | undefined {
  const [handle, second] = entry.handles;
  const declarator = userOf(entry.transport);
  const id = is(declarator, 'VariableDeclarator') ? bindingOf(declarator.id) : undefined;
  const declaration = declarator && parentOf(declarator);
  const connecting = soleStatement(connect);
  if (
    !handle ||
    second ||
    !id ||
    !connecting ||
    !is(declaration, 'VariableDeclaration') ||
    declaration.declarations.length > 1
  )
    return undefined;
  if (
    ![declaration, connecting].every(
      (statement) => functionOf(statement) === host.fn && statementOf(statement) === statement,
    )
  )
    return undefined;

  const serverId = bindingOf(unwrap(need.server));
  const closing = closingStatements(
    host.fn.body,
    (receiver) => [id, serverId].includes(bindingOf(receiver) ?? id) && is(receiver, 'Identifier'),
  );
  const removed = [declaration, connecting, ...closing];
  if (!referencesTo(id).every((use) => isInside(use, [...removed, handle.callee]))) return undefined;
  const factory = planFactory({ ...need, released: removed });
  const stillUsed =
    need.lifetime === 'request' &&
    serverId &&
    referencesTo(serverId).some((use) => !isInside(use, [...removed, ...factory.code]));
  if (stillUsed || !factory.needs.every((use) => isAvailableAt(use, statementOf(handle)))) return undefined;
  return { entry, host, handle, factory, lifetime: need.lifetime, once: onceAbove(handle, factory), removed };
}

function planFork(entry: Entry, host: Host, options: Options, need: Omit<Need, 'released'>): Fork {
  const factory = planFactory({ ...need, released: [] });
  const latest = forkPointOf(entry, host);
  const transportId = bindingOf(unwrap(entry.connects[0]?.arguments[0] ?? entry.transport));
  const serverId = bindingOf(rootOf(need.server));
  const closing = closingStatements(
    host.fn.body,
    (receiver) => mayHold(receiver, entry.transport) || (serverId !== undefined && bindingOf(receiver) === serverId),
  );
  const ownDeclaration = transportId && declaratorOf(transportId) ? [statementOf(transportId)] : [];
  const [only, another] = host.handles;
  const inPlace =
    entry.kind === 'web' && only && !another && !returnOf(only) && !options.sessions && !options.protection;
  const point = inPlace ? statementOf(only) : hoistOver(latest, [...factory.code, ...closing, ...ownDeclaration]);

  const hidden = factory.needs.find((use) => !isAvailableAt(use, point));
  if (hidden)
    throw noFactory(`Building the server needs ${placeOf(hidden)}, which a request without a session does not get to`);
  const unseen = protectionNeeds(options).find((use) => !isAvailableAt(use, point));
  if (unseen || (options.protection && fileOf(options.protection.enabled) !== fileOf(point)))
    throw noRoute(
      `The transport checks Host or Origin against ${placeOf(unseen ?? entry.transport)}, which is out of reach where the route begins, and the 2026 handler checks neither`,
    );

  const usable = host.handles.filter((call) => freeIn(call.arguments).every((use) => isAvailableAt(use, point)));
  const handle = usable.toSorted((a, b) => b.arguments.length - a.arguments.length || startOf(a) - startOf(b))[0];
  if (!handle) throw noRoute('The body is read only after the session has been looked up');
  if (!inPlace) checkNothingIsSkipped(point, host.handles, [...factory.code, entry.transport]);
  const returned = entry.kind === 'web' ? returnOf(handle) : undefined;
  const around = returned && freeIn([returned]).find((use) => !isInside(use, [handle]) && !isAvailableAt(use, point));
  if (entry.kind === 'web' && !inPlace && (!returned || around))
    throw noRoute(
      `The route works on the response of ${placeOf(handle)} before it returns it, which 2026 requests would pass by`,
    );
  if (!host.fn.async && (host.fn.returnType || is(host.fn, 'ClassMethod', 'ClassPrivateMethod', 'ObjectMethod')))
    throw noRoute(`${placeOf(host.fn)} is not \`async\``);
  const once = onceAbove(handle, factory);
  if (factory.sharedWith && !isInside(factory.sharedWith, [parentOf(once ?? point) ?? point]))
    throw noFactory(`The code that builds the server (${placeOf(factory.sharedWith)}) is out of the route's reach`);
  const body = bodySourceOf(entry, host, handle, options);
  return {
    entry,
    host,
    handle,
    factory,
    lifetime: need.lifetime,
    once,
    point,
    options,
    body,
    returned,
  };
}
