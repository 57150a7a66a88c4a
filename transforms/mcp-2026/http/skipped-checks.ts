import type * as t from '@babel/types';
import { contains, endOf, startOf } from '../../kit/edits.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import { callNamed, chainFrom, rootOf } from '../../kit/js/syntax/chains.js';
import { isLogged } from '../../kit/js/syntax/expressions.js';
import {
  ancestorsOf,
  type Call,
  is,
  isCall,
  type Node,
  parametersOf,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { namesIn, referencesTo } from '../../kit/js/syntax/scope.js';
import { functionOf, isInside, siblingsOf } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { fileAndLineOf, noRoute } from '../entries/refusal.js';
import { valuesOf } from '../syntax/bindings.js';
import { runBy } from '../syntax/reach.js';
import { guardsIn } from './guards.js';
import { isNeverPost } from './route-functions.js';
import { asksIfHandshake, concernsSession } from './sessions.js';

/** What can be done with a request, or with Hono's context, without judging the caller. */
const HARMLESS =
  /^(req\.)?(raw\.)?(method|signal(\..*)?|on|once|json|text|clone\.json|status|newResponse|notFound)(\.catch)?$|(^|\.)id$/;
const SETS_HEADER = /^(setHeader|set|header|append|cookie|locals)\b/;

/**
 * 2026 requests skip what follows the fork. So nothing there may look at the caller, other than to find its session:
 * it could be a check of credentials, Host or Origin, however it is written. Nor may anything there refuse for another reason.
 */
export function checkNothingIsSkipped(point: Node, handles: readonly Call[], repeated: readonly Node[]): void {
  const end = Math.max(...handles.map(endOf));
  const following = siblingsOf(point).filter((statement) => startOf(statement) >= startOf(point));
  const onTheWay = (node: Node): boolean =>
    startOf(node) < end &&
    !isInside(node, repeated) &&
    !isNeverPost(node) &&
    !ancestorsOf(node).some((at) => is(at, 'CatchClause') && contains(parentOf(point) ?? point, at));
  const skipped = following.length > 0 ? following : [point];
  const [request, response] = (handles[0]?.arguments ?? []).map((argument) => bindingOf(rootOf(argument)));

  // A server may be built from the request. Connecting or closing it checks nothing, and 2026 requests build it too.
  const onlyConnectsOrCloses = (name: Node): boolean => {
    const id = bindingOf(name);
    const built =
      id && valuesOf(id).every((value) => repeated.some((part) => contains(part, value) || contains(value, part)));
    return built === true && /^(server\.)?(connect|close)(\.catch)?$/.test(chainFrom(name).keys.join('.'));
  };
  const names = skipped.flatMap(namesIn).filter((name) => onTheWay(name) && !onlyConnectsOrCloses(name));
  const isRefusalStatus = (node: Node): boolean => is(node, 'NumericLiteral') && [401, 403, 429].includes(node.value);
  const setsHeader = (name: Node): boolean =>
    SETS_HEADER.test(chainFrom(name).keys.join('.')) && !concernsSession(chainFrom(name).end);
  const found =
    runBy(skipped).find((node) => isRefusalStatus(node) && (!isInside(node, skipped) || onTheWay(node))) ??
    names.find((name) => request && comesFrom(name, request) && mayCheckCaller(name, new Set())) ??
    names.find((name) => response !== request && bindingOf(name) === response && setsHeader(name));
  if (found)
    throw noRoute(
      `${fileAndLineOf(found)} may check the caller or set headers, and stands inside the session handling, where 2026 requests would pass it by`,
    );

  const isJudged = (node: Node): boolean =>
    !onTheWay(node) ||
    isLogged(node) ||
    repeated.some((part) => contains(node, part)) ||
    namesIn(node).some(
      (name) => onlyConnectsOrCloses(name) || [request, response].some((id) => id && comesFrom(name, id)),
    );
  const [guard] = guardsIn(skipped, handles, isJudged);
  if (guard)
    throw noRoute(
      `${fileAndLineOf(guard)} may turn a request away, and stands inside the session handling, where 2026 requests would pass it by`,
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

function mayCheckCaller(name: Node, seen: Set<Node>): boolean {
  const { end, keys } = chainFrom(name);
  const user = userOf(end);
  if (is(user, 'VariableDeclarator') && (user.id === name || !isCall(end))) return false;
  if (isLogged(name) || HARMLESS.test(keys.join('.')) || concernsSession(end)) return false;
  if (is(user, 'BinaryExpression')) return !concernsSession(user);
  if (ancestorsOf(name).some((at) => asksIfHandshake(at) || callNamed(at, /^handleRequest$/))) return false;
  if (!isCall(user) || isCall(end)) return true;
  if (callNamed(user, /^isArray$/)) return false;

  // A helper is as harmless as what it does with the parameter.
  const position = (user.arguments as Node[]).indexOf(wrapped(end));
  const parameters = functionsOf(user.callee).map((fn) => parametersOf(fn)[position]);
  return (
    parameters.length === 0 ||
    parameters.some((parameter) => {
      if (!is(parameter, 'Identifier')) return parameter !== undefined;
      return !seen.has(parameter) && referencesTo(parameter).some((use) => mayCheckCaller(use, seen.add(parameter)));
    })
  );
}
