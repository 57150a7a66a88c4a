import { contains } from '../../kit/edits.js';
import { fileOf } from '../../kit/source-file.js';
import {
  ancestorsOf,
  type Call,
  calleeName,
  type FunctionNode,
  is,
  isCall,
  isFunction,
  type Node,
  stringOf,
  within,
} from '../../kit/syntax.js';
import { functionOf } from '../code/blocks.js';
import { reachedBy } from '../code/reach.js';
import { callsIn, type Entry } from '../entries.js';

/** A function that takes MCP requests from the web framework, and the calls in it that hand POSTs to the transport. */
export interface Host {
  readonly fn: FunctionNode;
  readonly handles: readonly Call[];
}

const ROUTES = /^(get|post|put|patch|delete|all|use|on|route)$/;

/** The route registrations, such as `app.post(path, fn)`, that a function is given to. */
export function routesTo(fn: FunctionNode): Call[] {
  const { project } = fileOf(fn);
  const around = [fn, ...ancestorsOf(fn).filter(isFunction)];
  const takes = (argument: Node): boolean =>
    contains(argument, fn) && fileOf(argument) === fileOf(fn)
      ? true
      : project.flow.functions(argument).some((given) => around.includes(given));
  return callsIn(project).filter((call) => ROUTES.test(calleeName(call) ?? '') && call.arguments.some(takes));
}

/** Whether a call is reached by methods other than POST alone. 2026 clients send nothing else. */
export function isNeverPost(call: Node, seen: readonly Node[] = []): boolean {
  const methodsIn = (test: Node | null | undefined): string[] =>
    test
      ? within(test, 'StringLiteral').flatMap(
          (literal) => /^(GET|POST|DELETE|OPTIONS|HEAD)$/.exec(stringOf(literal) ?? '')?.[0] ?? [],
        )
      : [];
  const excludes = (test: Node | null | undefined): boolean =>
    methodsIn(test).length > 0 && !methodsIn(test).includes('POST') && !/!/.test(test ? fileOf(test).textOf(test) : '');
  const branched = ancestorsOf(call).some(
    (at) =>
      (is(at, 'IfStatement') && contains(at.consequent, call) && excludes(at.test)) ||
      (is(at, 'SwitchCase') && excludes(at.test) && !fallsInto(at)),
  );
  const fn = functionOf(call);
  if (branched || !fn || seen.includes(fn)) return branched;
  const routes = routesTo(fn);
  if (routes.length > 0) return routes.every((route) => /^(get|delete)$/.test(calleeName(route) ?? ''));
  const callers = fileOf(fn).project.flow.facts.callersOf(fn);
  return callers.length > 0 && callers.every(({ site }) => isNeverPost(site, [...seen, fn]));
}

function fallsInto(branch: Node): boolean {
  const cases = ancestorsOf(branch).find((at) => is(at, 'SwitchStatement'))?.cases ?? [];
  return cases.some((other, index) => cases[index + 1] === branch && other.consequent.length === 0);
}

/** The outermost functions that lead a POST to the transport. */
export function hostsOf({ handles }: Entry): Host[] {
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
  const sites = fileOf(fn)
    .project.flow.facts.callersOf(fn)
    .map(({ site }) => site)
    .filter(isCall);
  return [fn, ...sites].flatMap((site) => {
    const outer = functionOf(site);
    return [site, ...(outer ? callsLeadingTo(outer, seen) : [])];
  });
}
