import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { ancestorsOf } from '../../kit/js/syntax/nodes.js';
import { adapt, erringHandlers, ownMethodsOf, serversOf } from '../compat/peers.js';
import { isAssertion, numbersIn, relays } from '../errors/reliance.js';
import { v1 } from '../sdk.js';

export const notFoundCode = defineRule({
  id: 'mcp-v2/not-found-code',
  title: 'The error code -32002 still reaches clients',
  why: 'v2 sends -32602 for any error whose code is -32002, so a client can no longer tell a missing resource from bad parameters. A server that raises the code, or passes on what an upstream server raises, is made to send it as it is.',
  before: 'const server = new Server(info, options);',
  after: 'const server = keepNotFoundCode(new Server(info, options));',
  runOnProject(project, context) {
    const numbers = numbersIn(project, -32002).filter(
      (number) => comparedWith(number).length === 0 && !ancestorsOf(number).some(isAssertion),
    );
    const relayed = relays(project).some(({ callee }) => v1.mayBe(callee, /^Client#/));
    if (!relayed && (numbers.length === 0 || erringHandlers(project).length === 0)) return;

    const shipped = numbers.filter((number) => !isInTest(number));
    const servers = serversOf(project).filter((server) => relayed || shipped.length > 0 || isInTest(server));
    for (const server of servers) adapt(context, server, 'keepNotFoundCode', ownMethodsOf(project));
    for (const number of servers.every(isInTest) ? shipped : [])
      context.report(
        number,
        'blocker',
        'A v2 server sends -32602 for an error with this code, and the server is made elsewhere. Have clients look for -32602 with a `uri` in `data`.',
      );
  },
});
