import { contains, endOf, startOf } from '../../kit/edits.js';
import { childrenOf, closest, is, type Node, within } from '../../kit/js/syntax/nodes.js';
import { functionOf, isInside, siblingsOf, statementsIn } from '../../kit/js/syntax/statements.js';
import type { Entry } from '../entries/find.js';
import { fileAndLineOf, noRoute } from '../entries/refusal.js';
import { runBy } from '../syntax/reach.js';
import { callsLeadingTo, isNeverPost, type RouteFunction } from './route-functions.js';
import { sessionTests } from './sessions.js';

/**
 * Where 2026 requests leave the old route: as late as can be, so that the route's own checks stand in front, but
 * before anything is decided by the session or connected.
 */
export function forkPointOf(entry: Entry, { fn, handles }: RouteFunction): Node {
  const last = Math.max(...handles.map(endOf));
  const connects = within(fn.body, 'CallExpression').filter((call) =>
    runBy([call]).some((node) => entry.connects.some((connect) => connect === node)),
  );
  const commitments = [...handles, ...connects, ...sessionTests(fn.body)].filter(
    (node) =>
      functionOf(node) === fn &&
      startOf(node) < last &&
      !isNeverPost(node) &&
      !closest(node, 'CatchClause')?.body.body.some((part) => contains(part, node) && contains(fn, part)),
  );
  refuseEarlierSessionTests(fn);
  return firstStatementThatCommits(fn.body, commitments) ?? fn.body;
}

function firstStatementThatCommits(node: Node, commitments: readonly Node[]): Node | undefined {
  const holdsAll = (child: Node): boolean => commitments.every((commitment) => contains(child, commitment));
  const inner = childrenOf(node).find(
    (child) =>
      holdsAll(child) && is(child, 'BlockStatement', 'TryStatement', 'IfStatement', 'SwitchStatement', 'SwitchCase'),
  );
  const first = statementsIn(node).find((statement) =>
    commitments.some((commitment) => contains(statement, commitment)),
  );
  return (inner && firstStatementThatCommits(inner, commitments)) ?? first;
}

/** A caller that turns away requests without a session would do so before the fork is reached. */
function refuseEarlierSessionTests(fn: RouteFunction['fn']): void {
  for (const site of callsLeadingTo(fn)) {
    const caller = functionOf(site);
    const test =
      caller && sessionTests(caller.body).find((node) => functionOf(node) === caller && startOf(node) < startOf(site));
    if (test && !isNeverPost(test))
      throw noRoute(`${fileAndLineOf(test)} decides by the session before the request gets here`);
  }
}

/** Moves the fork above statements that only prepare the old path, so that 2026 requests do not pay for them. */
export function hoistOver(point: Node, preparing: readonly Node[]): Node {
  const siblings = siblingsOf(point);
  const previous = siblings[siblings.indexOf(point) - 1];
  return previous && isInside(previous, preparing) ? hoistOver(previous, preparing) : point;
}
