import type { Project } from '../../kit/js/project/project.js';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { type Fork, planRoute, type Replacement } from '../http/plan.js';
import { callsLeadingTo, type RouteFunction, routeFunctionsOf } from '../http/route-functions.js';
import { planStdio, type StdioPlan } from '../stdio/plan.js';
import { callsToSdk, type Entry, entriesOf } from './find.js';
import { noRoute, planOrRefusal, Refusal } from './refusal.js';

/** What becomes of each entry that speaks only the 2025 protocol. */
export interface EntryPlans {
  readonly stdio: readonly StdioPlan[];
  readonly replacements: readonly Replacement[];
  readonly forks: readonly Fork[];
  readonly refusals: readonly { readonly at: Node; readonly refusal: Refusal }[];
}

/** Entries that share a server share its factory, so all are planned before any is written. */
export const entryPlansOf = perProject((project): EntryPlans => {
  const outcomes = entriesOf(project).flatMap<{ at: Node; plan: StdioPlan | Replacement | Fork | Refusal }>((entry) => {
    if (entry.kind === 'stdio')
      return entry.connects.map((at) => ({ at, plan: planOrRefusal(() => planStdio(entry, at)) }));
    const at = entry.connects[0] ?? entry.transport;
    const routeFns = routeFunctionsOf(entry);
    if (entry.handles.length === 0)
      return { at, plan: noRoute('No call that hands a request to this transport can be found') };
    return routeFns
      .filter((routeFn) => !hasFork(project, routeFn))
      .map((routeFn) => ({ at, plan: planOrRefusal(() => planUnsharedRoute(entry, routeFn)) }));
  });
  const plans = outcomes.flatMap(({ plan }) => (plan instanceof Refusal ? [] : plan));
  const stdio = plans.filter((plan) => 'connect' in plan);
  const replacements = plans.filter((plan) => 'removed' in plan);
  const forks = plans.filter((plan) => 'point' in plan);
  // Where entries share a server, the first to commit writes its factory.
  for (const { factory } of [...stdio, ...replacements, ...forks]) factory.commit?.();
  const refusals = outcomes.flatMap(({ at, plan }) => (plan instanceof Refusal ? { at, refusal: plan } : []));
  return { stdio, replacements, forks, refusals };
});

function planUnsharedRoute(entry: Entry, routeFn: RouteFunction): Replacement | Fork {
  const { project } = fileOf(routeFn.fn);
  const rival = entriesOf(project).find(
    (other) => other !== entry && other.handles.some((call) => routeFn.handles.includes(call)),
  );
  if (rival) throw noRoute('This route chooses between several transports');
  return planRoute(entry, routeFn);
}

/** Whether `isLegacyRequest()` already stands in front of a route: in it, in a caller, or in middleware of its own. */
function hasFork(project: Project, { fn }: RouteFunction): boolean {
  const onTheWay = new Set<Node | undefined>([fn, ...callsLeadingTo(fn).map(functionOf)]);
  const routes = new Set(entriesOf(project).flatMap(({ handles }) => handles.map(functionOf)));
  return callsToSdk(project, /^isLegacyRequest$/)
    .map(functionOf)
    .some((holder) => onTheWay.has(holder) || !routes.has(holder));
}

/** Whether any entry is still to be moved. */
export const hasEntriesToMove = (project: Project): boolean =>
  Object.values(entryPlansOf(project)).some(({ length }) => length > 0);
