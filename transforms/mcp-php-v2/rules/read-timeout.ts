import { definePhpRule } from '../../kit/php/rule.js';
import { field, isNull, nameOf, valueFor } from '../../kit/php/syntax/nodes.js';
import { CLIENT } from '../sdk.js';

const CHANGE =
  '`readTimeout` now also fires when the server sends nothing at all, where v1 went on waiting. Make sure that it allows for your slowest tool.';

export const readTimeout = definePhpRule({
  id: 'mcp-php-v2/read-timeout',
  title: '`readTimeout` also covers a silent server',
  why: CHANGE,
  before: '$client->connect($url, readTimeout: 2.0);',
  after: '$client->connect($url, readTimeout: 60.0);',
  runOnProject(project, context) {
    for (const call of project.calls(CLIENT, 'connect')) {
      const timeout = valueFor(call, 'readTimeout', 3);
      // An override that hands its parameter on sets no timeout: its callers do.
      const handedOn =
        field(call, 'scope') && project.origins(timeout).every((origin) => nameOf(origin) === timeout?.text);
      if (timeout && !isNull(timeout) && !handedOn) context.report(timeout, 'info', CHANGE);
    }
  },
});
