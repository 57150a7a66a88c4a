import { defineRule } from '../../kit/js/rule.js';
import { callOf, keyOf, stringOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { mayServeHttp } from '../entries/find.js';
import { readsOf, requestHandlersIn } from '../sdk.js';

const CHANGE = /^notifications\/(\w+\/list_changed|resources\/updated)$/;
const NOTIFY_METHODS: Readonly<Record<string, string>> = {
  sendToolListChanged: 'toolsChanged()',
  sendPromptListChanged: 'promptsChanged()',
  sendResourceListChanged: 'resourcesChanged()',
  sendResourceUpdated: 'resourceUpdated(uri)',
};

export const subscriptions = defineRule({
  id: 'mcp-2026/subscriptions',
  title: 'Change notifications are published through the handler',
  why: "2026 clients hear of changes only on a `subscriptions/listen` stream, which on HTTP belongs to the handler and not to any one server. Across processes, give the handlers a shared `ServerEventBus`. On stdio the SDK passes the server's notifications on by itself.",
  before: 'server.sendToolListChanged();',
  after: 'const handler = createMcpHandler(createServer);\nhandler.notify.toolsChanged();',
  run(file, context) {
    const sent = [
      ...readsOf(file, /^(Mcp)?Server#$/, /^send(\w+ListChanged|ResourceUpdated)$/),
      ...readsOf(file, /^Server#$|\.mcpReq$/, /^(notification|notify)$/).filter((node) =>
        CHANGE.test(stringOf(valueAt(callOf(node)?.arguments[0], 'method')) ?? ''),
      ),
    ];
    for (const node of sent.filter(mayServeHttp)) {
      const method = NOTIFY_METHODS[keyOf(node) ?? ''] ?? '*';
      context.report(
        node,
        'check',
        `Over HTTP this does not reach 2026 clients. Also call \`notify.${method}\` on the handler that \`createMcpHandler()\` returns.`,
      );
    }
    for (const node of requestHandlersIn(file, /^resources\/subscribe$/)) {
      const cure = mayServeHttp(node)
        ? 'Publish every change with `notify.resourceUpdated(uri)` on the handler'
        : 'Call `sendResourceUpdated()` for every change';
      context.report(
        node,
        'check',
        `2026 clients subscribe with \`subscriptions/listen\`, so this handler does not run for them and a list of subscribers stays empty. ${cure}: the SDK filters.`,
      );
    }
  },
});
