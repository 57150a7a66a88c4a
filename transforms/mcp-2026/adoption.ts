import type { Project } from '../kit/project.js';
import { fileOf, perProject } from '../kit/source-file.js';
import type { Node } from '../kit/syntax.js';
import { functionOf } from './code/blocks.js';
import { type Entry, entriesOf, modernCalls } from './entries.js';
import { callsLeadingTo, type Host, hostsOf } from './http/hosts.js';
import { type Fork, planRoute, type Replacement } from './http/plan.js';
import { attempt, noRoute, Refusal } from './refusal.js';
import { planStdio, type StdioPlan } from './stdio.js';

/** What becomes of each entry that speaks only the 2025 protocol. */
export interface Adoption {
  readonly stdio: readonly StdioPlan[];
  readonly replacements: readonly Replacement[];
  readonly forks: readonly Fork[];
  readonly refusals: readonly { readonly at: Node; readonly refusal: Refusal }[];
}

/** Entries that share a server share its factory, so all are planned before any is written. */
export const adoptionOf = perProject((project): Adoption => {
  const outcomes = entriesOf(project).flatMap<{ at: Node; plan: StdioPlan | Replacement | Fork | Refusal }>((entry) => {
    if (entry.kind === 'stdio') return entry.connects.map((at) => ({ at, plan: attempt(() => planStdio(entry, at)) }));
    const at = entry.connects[0] ?? entry.transport;
    const hosts = hostsOf(entry);
    if (entry.handles.length === 0)
      return { at, plan: noRoute('No call that hands a request to this transport can be found') };
    return hosts
      .filter((host) => !hasFork(project, host))
      .map((host) => ({ at, plan: attempt(() => planAlone(entry, host)) }));
  });
  const plans = outcomes.flatMap(({ plan }) => (plan instanceof Refusal ? [] : plan));
  for (const { factory } of plans) factory.commit();
  return {
    stdio: plans.filter((plan) => 'connect' in plan),
    replacements: plans.filter((plan) => 'removed' in plan),
    forks: plans.filter((plan) => 'point' in plan),
    refusals: outcomes.flatMap(({ at, plan }) => (plan instanceof Refusal ? { at, refusal: plan } : [])),
  };
});

function planAlone(entry: Entry, host: Host): Replacement | Fork {
  const { project } = fileOf(host.fn);
  const rival = entriesOf(project).find(
    (other) => other !== entry && other.handles.some((call) => host.handles.includes(call)),
  );
  if (rival) throw noRoute('This route chooses between several transports');
  return planRoute(entry, host);
}

/** Whether `isLegacyRequest()` already stands in front of a route: in it, in a caller, or in middleware of its own. */
function hasFork(project: Project, { fn }: Host): boolean {
  const onTheWay = new Set<Node | undefined>([fn, ...callsLeadingTo(fn).map(functionOf)]);
  const routes = new Set(entriesOf(project).flatMap(({ handles }) => handles.map(functionOf)));
  return modernCalls(project, /^isLegacyRequest$/)
    .map(functionOf)
    .some((holder) => onTheWay.has(holder) || !routes.has(holder));
}

/** Whether any entry is still to be moved. */
export const isPending = (project: Project): boolean =>
  Object.values(adoptionOf(project)).some(({ length }) => length > 0);

/** Writes plans under the running rule. Each counts as one rewrite, however many statements it moves. */
export function writeAll<Plan>(
  project: Project,
  plans: readonly Plan[],
  write: (plan: Plan) => void,
  at: (plan: Plan) => Node,
): void {
  for (const plan of plans) write(plan);
  for (const file of project.parsed) file.rewritten.delete(project.rule);
  for (const node of plans.map(at)) fileOf(node).credit(node);
}
