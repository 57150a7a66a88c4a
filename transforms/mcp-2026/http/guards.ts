import type * as t from '@babel/types';
import { contains, endOf, startOf } from '../../kit/edits.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  ancestorsOf,
  type Call,
  calleeName,
  is,
  isCall,
  type Node,
  parametersOf,
  parentOf,
  userOf,
  within,
  wrapped,
} from '../../kit/syntax.js';
import { bindingOf, chainFrom, functionOf, isInside, isLogged, namesIn, rootOf, statementsIn } from '../code/blocks.js';
import { runBy } from '../code/reach.js';
import { noRoute, placeOf } from '../refusal.js';
import { isNeverPost } from './hosts.js';
import { asksIfHandshake, concernsSession, valuesOf } from './sessions.js';

/** What can be done with a request, or with Hono's context, without judging the caller. */
const HARMLESS =
  /^(req\.)?(raw\.)?(method|signal(\..*)?|on|once|json|text|clone\.json|status|newResponse|notFound)(\.catch)?$|(^|\.)id$/;
const SETS_HEADER = /^(setHeader|set|header|append|cookie|locals)\b/;

/**
 * 2026 requests skip what follows the fork. So nothing there may look at the caller, other than to find its session:
 * it could be a check of credentials, Host or Origin, however it is written.
 */
export function checkNothingIsSkipped(point: Node, handles: readonly Call[], repeated: readonly Node[]): void {
  const end = Math.max(...handles.map(endOf));
  const following = statementsIn(parentOf(point)).filter((statement) => startOf(statement) >= startOf(point));
  const onTheWay = (node: Node): boolean =>
    startOf(node) < end &&
    !isInside(node, repeated) &&
    !isNeverPost(node) &&
    !ancestorsOf(node).some((at) => is(at, 'CatchClause') && contains(parentOf(point) ?? point, at));
  const skipped = following.length > 0 ? following : [point];
  const [request, response] = (handles[0]?.arguments ?? []).map((argument) => bindingOf(rootOf(argument)));

  // A server may be built from the request. Connecting or closing it checks nothing, and 2026 requests build it too.
  const isUpkeep = (name: Node): boolean => {
    const id = bindingOf(name);
    const built =
      id && valuesOf(id).every((value) => repeated.some((part) => contains(part, value) || contains(value, part)));
    return built === true && /^(server\.)?(connect|close)(\.catch)?$/.test(chainFrom(name).keys.join('.'));
  };
  const names = skipped.flatMap(namesIn).filter((name) => onTheWay(name) && !isUpkeep(name));
  const found =
    runBy(skipped).find(
      (node) =>
        is(node, 'NumericLiteral') &&
        [401, 403, 429].includes(node.value) &&
        (!isInside(node, skipped) || onTheWay(node)),
    ) ??
    names.find((name) => request && comesFrom(name, request) && judges(name, new Set())) ??
    names.find(
      (name) =>
        response !== request &&
        bindingOf(name) === response &&
        SETS_HEADER.test(chainFrom(name).keys.join('.')) &&
        !concernsSession(chainFrom(name).end),
    );
  if (found)
    throw noRoute(
      `${placeOf(found)} may check the caller or set headers, and stands inside the session handling, where 2026 requests would pass it by`,
    );
}

/** Whether a name is the request, or a variable of the route that was worked out from it. */
function comesFrom(name: Node, request: t.Identifier, seen = new Set<Node>()): boolean {
  const id = bindingOf(name);
  if (id === request) return true;
  if (!id || seen.has(id) || !isInside(id, [functionOf(request) ?? request])) return false;
  seen.add(id);
  const values = valuesOf(id);
  return (
    !values.some((value) => concernsSession(value)) &&
    values.flatMap(namesIn).some((inner) => comesFrom(inner, request, seen))
  );
}

function judges(name: Node, seen: Set<Node>): boolean {
  const { end, keys } = chainFrom(name);
  const user = userOf(end);
  if (is(user, 'VariableDeclarator') && (user.id === name || !isCall(end))) return false;
  if (isLogged(name) || HARMLESS.test(keys.join('.')) || concernsSession(end)) return false;
  if (is(user, 'BinaryExpression')) return !concernsSession(user);
  if (ancestorsOf(name).some((at) => asksIfHandshake(at) || (isCall(at) && calleeName(at) === 'handleRequest')))
    return false;
  if (!isCall(user) || isCall(end)) return true;
  if (calleeName(user) === 'isArray') return false;

  // A helper is as harmless as what it does with the parameter.
  const position = (user.arguments as Node[]).indexOf(wrapped(end));
  const parameters = fileOf(user)
    .project.flow.functions(user.callee)
    .map((fn) => parametersOf(fn)[position]);
  return (
    parameters.length === 0 ||
    parameters.some((parameter) => {
      if (!is(parameter, 'Identifier')) return parameter !== undefined;
      return !seen.has(parameter) && referencesTo(parameter).some((use) => judges(use, seen.add(parameter)));
    })
  );
}

/** The statements that do nothing but close these values, now or when the response ends. */
export function closingStatements(root: Node, closes: (receiver: Node) => boolean): Node[] {
  const isClose = (node: Node): boolean => {
    const { end, keys } = chainFrom(rootOf(is(node, 'UnaryExpression') ? node.argument : node));
    const call = rootOf(end);
    return closes(call) && /^close(\.catch)?$/.test(keys.join('.')) && isCall(end);
  };
  const onlyCloses = (node: Node): boolean => {
    if (is(node, 'BlockStatement')) return node.body.length > 0 && node.body.every(onlyCloses);
    return isClose(is(node, 'ExpressionStatement') ? node.expression : node);
  };
  const hooks = within(root, 'ExpressionStatement').filter(({ expression }) => {
    const listener =
      isCall(expression) && /^(on|once)$/.test(calleeName(expression) ?? '') ? expression.arguments[1] : undefined;
    return is(listener, 'ArrowFunctionExpression', 'FunctionExpression') && onlyCloses(listener.body);
  });
  const single = within(root, 'ExpressionStatement').filter(
    (statement) => onlyCloses(statement) && !isInside(statement, hooks),
  );
  // A block that would be left empty stays, and so does what it closes.
  return [...hooks, ...single].filter((statement) =>
    statementsIn(parentOf(statement)).some((other) => !isInside(other, single)),
  );
}
