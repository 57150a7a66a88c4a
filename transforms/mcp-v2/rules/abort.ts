import { defineRule } from '../../kit/js/rule.js';
import { adapt, clientsOf } from '../compat/peers.js';
import { keepErrors } from '../errors/kept.js';
import { abortTests } from '../errors/reliance.js';
import { hasBehaviour } from '../releases.js';

export const abort = defineRule({
  id: 'mcp-v2/abort',
  title: "An aborted request still rejects with the signal's reason",
  why: "A request whose signal was already aborted rejected with the signal's reason, and before 1.24 so did one that was aborted later. v2 rejects with an `SdkError`. Where code looks for the reason, the client is made to give it.",
  before: "const client = new Client(info);\nif (error.name === 'AbortError') return;",
  after: "const client = keepErrors(new Client(info));\nif (error.name === 'AbortError') return;",
  runOnProject(project, context) {
    const tests = abortTests(project);
    if (tests.length === 0) return;
    if (keepErrors(context, project)) {
      for (const client of clientsOf(project))
        if (!hasBehaviour(client, 'abortAsTimeout')) adapt(context, client, 'keepAbortReasons');
      return;
    }
    for (const node of tests)
      context.report(
        node,
        'blocker',
        'An aborted request now always rejects with an `SdkError`, never with the reason of the signal. Test `signal.aborted`.',
      );
  },
});
