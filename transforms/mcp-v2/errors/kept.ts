import { isInTest } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { type Call, is, userOf } from '../../kit/js/syntax/nodes.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { adapt, clientsOf, ownMethodsOf, serversOf } from '../compat/peers.js';
import { v1 } from '../sdk.js';
import { type CodeUse, localCodeUses } from './local-codes.js';
import { abortTests, escapingCodes, numberedCodes, relays, requestsOf } from './reliance.js';
import { wordingTests } from './wording.js';

const sends = (project: Project, senders: RegExp): Call[] =>
  requestsOf(project).filter(({ callee }) => v1.mayBe(callee, senders));

/** Each side's requests, with the objects that may send them. */
const sidesOf = perProject((project) =>
  [
    { requests: sends(project, /^Client#/), senders: clientsOf(project) },
    { requests: sends(project, /^(Server|Protocol|RequestHandlerExtra)#/), senders: serversOf(project) },
  ].filter(({ requests }) => requests.length > 0),
);

/** A library that is handed its client or server has nowhere to put v1's errors back. */
export const canKeepErrors = (project: Project): boolean =>
  sidesOf(project).every(({ requests, senders }) =>
    requests.every(isInTest) ? senders.length > 0 : !senders.every(isInTest),
  );

/** Whether a code is matched by way of a name or a table, where the number that a peer sends cannot stand beside it. */
const isMatchedElsewhere = ({ role, node }: CodeUse): boolean =>
  role === 'compared' && !isInTest(node) && !is(userOf(node), 'BinaryExpression', 'SwitchCase', 'ArrayExpression');

/** Local codes that go where they cannot be followed or doubled, or that the repository also raises itself. */
export function hasTangledCodes(project: Project): boolean {
  const uses = localCodeUses(project);
  const roles = new Set(uses.map(({ role }) => role));
  return roles.has('unclear') || (roles.has('raised') && roles.has('compared')) || uses.some(isMatchedElsewhere);
}

/** Whether requests go on failing as they did on v1, so that no test of an error has to change. */
export const keepsErrors = perProject(
  (project): boolean =>
    sidesOf(project).length > 0 &&
    canKeepErrors(project) &&
    (hasTangledCodes(project) ||
      [numberedCodes, escapingCodes, relays, abortTests, wordingTests].some((find) => find(project).length > 0)),
);

/** Makes every client and server that sends requests fail as it did. False where that cannot be done. */
export function keepErrors(context: RuleContext, project: Project): boolean {
  if (!canKeepErrors(project)) return false;
  for (const sender of sidesOf(project).flatMap(({ senders }) => senders)) {
    if (v1.isTracedTo(sender, 'Client')) adapt(context, sender, 'keepErrors');
    else adapt(context, sender, 'keepRequestErrors', ownMethodsOf(project));
  }
  return true;
}
