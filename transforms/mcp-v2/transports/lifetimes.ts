import { isPrimitive } from '../../kit/js/analysis/flow/gather.js';
import { callsOf, functionsOf, isInTest, sourcesOf } from '../../kit/js/analysis/origins.js';
import { conditionsOn } from '../../kit/js/syntax/conditions.js';
import {
  ancestorsOf,
  append,
  type Call,
  CLASSES,
  calleeName,
  closest,
  is,
  isCall,
  isFunction,
  isMember,
  MEMBERS,
  type Node,
  parentOf,
  userOf,
  within,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { namesIn } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { bindingOf } from '../../kit/js/syntax/variables.js';
import { repeatedFunctions } from './repeated.js';

const LOOPS = ['ForStatement', 'ForOfStatement', 'ForInStatement', 'WhileStatement', 'DoWhileStatement'] as const;
const FIELDS = ['ClassProperty', 'ClassPrivateProperty'] as const;

/** How a piece of code comes to run. */
export interface Trail {
  /** The nearest handlers and loops that run it again and again. None for code that runs once. */
  readonly roots: readonly Node[];
  /** The code itself, and the calls between it and those. */
  readonly sites: readonly Node[];
}

/** Tests are left out, unless they are what is asked about. */
export function trailOf(start: Node, withTests: boolean = isInTest(start)): Trail {
  const repeated = repeatedFunctions(fileOf(start).project);
  const [roots, sites] = [new Set<Node>(), new Set([start])];
  for (const site of sites) {
    const holder = ancestorsOf(site).find((node) => isFunction(node) || is(node, ...LOOPS, ...FIELDS));
    if (!holder) continue;
    if (is(holder, ...LOOPS) || repeated.has(holder)) {
      roots.add(holder);
      continue;
    }
    const calls = callsRunning(holder).filter((call) => withTests || !isInTest(call));
    // Any other callback runs once for each time that it is handed over.
    for (const next of calls.length > 0 ? calls : [holder]) sites.add(next);
  }
  return { roots: [...roots], sites: [...sites] };
}

/** What the flow leaves out: the calls that pass nothing worth following, and the `new` of each class. */
const otherCalls = perProject((project): Map<Node, Call[]> => {
  const found = new Map<Node, Call[]>();
  for (const call of project.moving.flatMap((file) => file.calls)) {
    if (is(call, 'NewExpression'))
      for (const made of project.flow.written(call.callee, ...CLASSES)) append(found, made, call);
    else if (call.arguments.every(isPrimitive)) for (const fn of functionsOf(call.callee)) append(found, fn, call);
  }
  return found;
});

/** The calls that run a function, a constructor or the initialiser of a field. */
function callsRunning(holder: Node): Call[] {
  const isConstructor = is(holder, 'ClassMethod') && holder.kind === 'constructor';
  const runsWithClass = isConstructor || (is(holder, ...FIELDS) && !holder.static);
  const key = (runsWithClass && closest(holder, ...CLASSES)) || holder;
  return [...(isFunction(holder) ? callsOf(holder) : []), ...(otherCalls(fileOf(holder).project).get(key) ?? [])];
}

/** Whether a node may hold what a `new` made. */
export function mayHold(node: Node | undefined, made: Call): boolean {
  const instances = sourcesOf(made);
  return node !== undefined && sourcesOf(node).some((value) => instances.includes(value));
}

/** Whether one object that a `new` makes may meet a piece of code more than once. */
export function outlives(made: Call, use: Node): boolean {
  const [making, using] = [trailOf(made, isInTest(use)), trailOf(use)];
  if (using.roots.length === 0) return false;
  if (!making.roots.some((root) => using.roots.includes(root))) return true;
  const common = new Set(using.sites.flatMap(testsAround));
  return making.sites.some((site) => !using.sites.includes(site) && isMadeOnDemand(site, made, common));
}

/** The conditions under which a node runs, within its function. */
export function testsAround(node: Node): Node[] {
  const ancestors = ancestorsOf(node);
  const end = ancestors.findIndex(isFunction);
  return [node, ...(end < 0 ? ancestors : ancestors.slice(0, end))].flatMap(conditionsOn).map(({ test }) => test);
}

/** `server ??= create()` and its longer forms. `common` are the conditions that hold for the use as well. */
function isMadeOnDemand(site: Node, made: Call, common: ReadonlySet<Node>): boolean {
  const awaited = userOf(site);
  const value = wrapped(is(awaited, 'AwaitExpression') ? awaited : site);
  const user = parentOf(value);
  if (is(user, 'AssignmentExpression') && /^(\?\?|\|\|)=$/.test(user.operator)) return true;
  const own = testsAround(site).filter((test) => !common.has(test));
  const isKept =
    (isCall(user) && calleeName(user) === 'set') ||
    (is(user, 'AssignmentExpression') &&
      (isMember(user.left) || functionOf(bindingOf(user.left) ?? user) !== functionOf(user)));
  if (is(user, 'LogicalExpression') && user.operator !== '&&') own.push(user.left);
  const looksFor = (test: Node): boolean =>
    [test, ...namesIn(test), ...within(test, ...MEMBERS)].some((node) => mayHold(node, made));
  return own.some((test) => isKept || looksFor(test));
}
