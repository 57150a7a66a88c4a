import { contains } from '../../kit/edits.js';
import { callsOf, functionsOf, isInTest } from '../../kit/js/analysis/origins.js';
import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import {
  type Call,
  calleeName,
  closest,
  FUNCTIONS,
  type FunctionNode,
  type Node,
  parametersOf,
  stringOf,
} from '../../kit/js/syntax/nodes.js';
import { namesIn } from '../../kit/js/syntax/scope.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { bindingOf, declaratorOf } from '../../kit/js/syntax/variables.js';
import { constructorCalls } from './constructions.js';

/** Calls that run a callback for each request, connection or item. */
const REPEATS = /^(get|post|delete|all|use|ws|create(Secure)?Server|serve|forEach|map|setInterval|handleUpgrade)$/;
const LISTENS = /^(on|addListener|addEventListener)$/;
const REPEATED_EVENTS = /^(connect(ion)?|secureConnection|request|upgrade|stream|message|fetch)$/;

/** The functions that run again and again: for each request, connection, item or test. */
export const repeatedFunctions = perProject((project): ReadonlySet<Node> => {
  const calls = project.moving.flatMap((file) => file.calls);
  const requests = calls.flatMap((call) => (calleeName(call) === 'handleRequest' && call.arguments[0]) || []);
  const responses = project.moving
    .flatMap((file) => constructorCalls(file, 'SSEServerTransport'))
    .flatMap((call) => call.arguments[1] ?? []);
  return new Set([
    ...[...requests, ...responses].flatMap((value) => handlersGiven(value, new Set())),
    ...calls.filter(repeatsCallbacks).flatMap((call) => call.arguments.flatMap(functionsOf)),
  ]);
});

function repeatsCallbacks(call: Call): boolean {
  const name = calleeName(call) ?? '';
  if (LISTENS.test(name)) return REPEATED_EVENTS.test(stringOf(call.arguments[0]) ?? '');
  return REPEATS.test(name) || (isInTest(call) && /^(it|test|beforeEach)$/.test(runnerPathOf(call.callee)));
}

/** The functions that code outside the repository hands a request or a response to. */
function handlersGiven(value: Node, seen: Set<Node>): FunctionNode[] {
  for (const id of namesIn(value).flatMap((name) => bindingOf(name) ?? [])) {
    const fn = closest(id, ...FUNCTIONS);
    if (!fn || seen.has(id)) continue;
    seen.add(id);
    const index = parametersOf(fn).findIndex((parameter) => contains(parameter, id));
    const calls = index < 0 ? [] : callsOf(fn).filter((call) => isInTest(call) === isInTest(fn));
    if (index >= 0 && calls.length === 0) return [fn];
    const passed = index < 0 ? [declaratorOf(id)?.init] : calls.map((call) => call.arguments[index]);
    const found = passed.flatMap((source) => (source ? handlersGiven(source, seen) : []));
    if (found.length > 0) return found;
  }
  return [];
}
