import { contains, startOf } from '../../kit/edits.js';
import { resolved } from '../../kit/js/analysis/bindings.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import { unwrapAwait } from '../../kit/js/syntax/chains.js';
import { conditionsOn, exits } from '../../kit/js/syntax/conditions.js';
import {
  ancestorsOf,
  type Call,
  CLASSES,
  calleeName,
  is,
  isCall,
  isMember,
  keyOf,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { predates } from '../releases.js';
import { v1, v1PathOf } from '../sdk.js';
import { mayHold, outlives, trailOf } from './lifetimes.js';

const SERVERS = ['McpServer', 'Server'];

/** A `connect()` of a server, and the `new` expressions that the server may come from. */
interface Connection {
  readonly call: Call;
  readonly server: Node;
  readonly made: readonly Call[];
}

/** The `connect()` calls that may find their server connected, or leave it so for another. */
export const sharedConnects = perProject((project): Call[] => {
  const files = project.moving.filter((file) => predates(file, 'oneConnection'));
  const calls = files
    .flatMap((file) => v1.callsTo(file, SERVERS, 'connect'))
    .filter((call) => call.arguments.length === 1 && !is(receiverOf(call), 'Super'));
  // The usual server, with its one stdio transport, is spared the rest.
  if (calls.length <= 1 && calls.every(takesStdio)) return [];
  const servers = project.moving.flatMap((file) => file.find('NewExpression')).filter(makesServer);
  const connections = calls.flatMap((call): Connection[] => {
    const server = receiverOf(call);
    if (!server || isGuarded(call) || (isInTest(call) && disconnects(call))) return [];
    const owner = isMember(server) && keyOf(server) === 'server' ? server.object : undefined;
    const made = servers
      .filter((node) => isInTest(call) || !isInTest(node))
      .filter((node) => mayHold(server, node) || mayHold(owner, node));
    return [{ call, server, made }];
  });
  const rivalsOf = (one: Connection): Connection[] =>
    connections.filter((other) => other !== one && mayMeet(one, other));
  const shared = connections.filter(
    (one) => isRepeated(one, rivalsOf(one)) || rivalsOf(one).some((other) => follows(one, other)),
  );
  const joins = (one: Connection): boolean =>
    rivalsOf(one).some((other) => shared.includes(other) && !areBuiltApart(one, other)) &&
    trailOf(one.call).roots.length === 0;
  return connections.filter((one) => shared.includes(one) || joins(one)).map(({ call }) => call);
});

function takesStdio({ arguments: [transport] }: Call): boolean {
  const made = transport && resolved(transport);
  return is(made, 'NewExpression') && v1.mayBe(made.callee, 'StdioServerTransport') && made.arguments.length === 0;
}

function makesServer({ callee }: Call): boolean {
  const { flow } = fileOf(callee).project;
  const bases = flow.written(callee, ...CLASSES).flatMap((heir) => basesOf(flow, heir));
  return [...v1.pathsOf(callee), ...bases.map(v1PathOf)].some((path) => SERVERS.includes(path.replace(/#$/, '')));
}

/** `if (!server.isConnected())`. */
const isGuarded = (call: Call): boolean =>
  ancestorsOf(call)
    .flatMap(conditionsOn)
    .some(({ test, holds }) => holds && /^![\w.#]+\.isConnected\(\)$/.test(fileOf(test).textOf(test)));

/** Tests that close what they open run one after the other. */
const disconnects = (call: Call): boolean => fileOf(call).calls.some((other) => calleeName(other) === 'close');

/** Each test file has its own copy of a module's server. */
const mayMeet = (a: Connection, b: Connection): boolean =>
  (fileOf(a.call) === fileOf(b.call) || !(isInTest(a.call) || isInTest(b.call))) &&
  a.made.some((made) => b.made.includes(made));

function isRepeated({ call, server, made }: Connection, rivals: readonly Connection[]): boolean {
  const { roots, sites } = trailOf(call);
  if (roots.length === 0 || (roots.length === 1 && rivals.length === 0 && roots.every(isOneTest))) return false;
  if (made.length > 0) return made.some((node) => outlives(node, call));
  // The server comes from outside the repository, to code that is not run for each connection.
  let holder = unwrap(server);
  while (isMember(holder)) holder = unwrap(holder.object);
  const binding = bindingOf(holder);
  if (!binding) return is(holder, 'ThisExpression');
  return !sites.some((site) => functionOf(site) === functionOf(binding));
}

/** Whether two servers come from separate calls of one factory. */
function areBuiltApart(one: Connection, shared: Connection): boolean {
  const [own, other] = [one, shared].map(({ server }) => unwrapAwait(resolved(server)));
  return isCall(own) && isCall(other) && own !== other && trailOf(other).roots.length === 0;
}

function isOneTest(root: Node): boolean {
  const call = parentOf(root);
  return isCall(call) && /^(it|test)$/.test(runnerPathOf(call.callee));
}

/** Whether one variable is connected twice in a row. */
function follows(second: Connection, first: Connection): boolean {
  const binding = bindingOf(second.server);
  if (!binding || binding !== bindingOf(first.server) || functionOf(first.call) !== functionOf(second.call))
    return false;
  const [start, end] = [startOf(first.call), startOf(second.call)];
  const isClosed = fileOf(first.call).calls.some(
    (call) => calleeName(call) === 'close' && start < startOf(call) && startOf(call) < end,
  );
  return start < end && !isClosed && !areAlternatives(first.call, second.call);
}

/** Whether a branch that holds the first is one that the second does not come after. */
function areAlternatives(first: Node, second: Node): boolean {
  const ancestors = ancestorsOf(first);
  const common = ancestors.findIndex((node) => contains(node, second));
  return (
    is(ancestors[common], 'IfStatement', 'ConditionalExpression', 'SwitchStatement') ||
    ancestors.slice(0, common).some(exits)
  );
}
