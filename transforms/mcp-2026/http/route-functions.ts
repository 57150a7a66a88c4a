import { contains } from '../../kit/edits.js';
import { callsOf, functionsOf } from '../../kit/js/analysis/origins.js';
import { callNamed } from '../../kit/js/syntax/chains.js';
import {
  ancestorsOf,
  type Call,
  closest,
  type FunctionNode,
  is,
  isFunction,
  type Node,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf, isInside } from '../../kit/js/syntax/statements.js';
import { type Entry, shippedCalls } from '../entries/find.js';
import { reachedBy } from '../syntax/reach.js';

/** A function that takes MCP requests from the web framework, and the calls in it that hand POSTs to the transport. */
export interface RouteFunction {
  readonly fn: FunctionNode;
  readonly handles: readonly Call[];
}

const ROUTES = /^(get|post|put|patch|delete|all|use|on|route)$/;

/** The route registrations, such as `app.post(path, fn)`, that a function is given to. */
export function routesTo(fn: FunctionNode): Call[] {
  const around = [fn, ...ancestorsOf(fn).filter(isFunction)];
  const takes = (argument: Node): boolean =>
    isInside(fn, [argument]) || functionsOf(argument).some((given) => around.includes(given));
  return shippedCalls(fileOf(fn).project).filter((call) => callNamed(call, ROUTES) && call.arguments.some(takes));
}

/** Whether a call is reached by methods other than POST alone. 2026 clients send nothing else. */
export function isNeverPost(call: Node, seen: readonly Node[] = []): boolean {
  const branched = ancestorsOf(call).some(
    (at) =>
      (is(at, 'IfStatement') && contains(at.consequent, call) && namesOnlyOtherMethods(at.test)) ||
      (is(at, 'SwitchCase') && namesOnlyOtherMethods(at.test) && !fallsInto(at)),
  );
  const fn = functionOf(call);
  if (branched || !fn || seen.includes(fn)) return branched;
  const routes = routesTo(fn);
  if (routes.length > 0) return routes.every((route) => callNamed(route, /^(get|delete)$/));
  const callers = fileOf(fn).project.flow.facts.callersOf(fn);
  return callers.length > 0 && callers.every(({ site }) => isNeverPost(site, [...seen, fn]));
}

function namesOnlyOtherMethods(test: Node | null | undefined): boolean {
  if (!test || fileOf(test).textOf(test).includes('!')) return false;
  const strings = within(test, 'StringLiteral').map(({ value }) => value);
  return !strings.includes('POST') && strings.some((text) => /^(GET|DELETE|OPTIONS|HEAD)$/.test(text));
}

function fallsInto(branch: Node): boolean {
  const cases = closest(branch, 'SwitchStatement')?.cases ?? [];
  return cases.some((other, index) => cases[index + 1] === branch && other.consequent.length === 0);
}

/** The outermost functions that lead a POST to the transport. */
export function routeFunctionsOf({ handles }: Entry): RouteFunction[] {
  const posts = handles.filter((call) => !isNeverPost(call));
  const functions = [...new Set(posts.flatMap((call) => functionOf(call) ?? []))];
  return functions
    .filter((fn) => !functions.some((other) => other !== fn && reachedBy([other.body]).includes(fn.body)))
    .map((fn) => ({ fn, handles: posts.filter((call) => functionOf(call) === fn) }));
}

/** The calls that run a function, and those that run their functions in turn, as far as the repository shows. */
export function callsLeadingTo(fn: FunctionNode, seen = new Set<Node>()): Node[] {
  if (seen.has(fn)) return [];
  seen.add(fn);
  return [fn, ...callsOf(fn)].flatMap((site) => {
    const outer = functionOf(site);
    return [site, ...(outer ? callsLeadingTo(outer, seen) : [])];
  });
}
