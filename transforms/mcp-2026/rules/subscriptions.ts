import { defineRule } from '../../kit/rule.js';
import { callOf, keyOf, type Node, stringOf, valueAt } from '../../kit/syntax.js';
import { mayServeHttp } from '../entries.js';
import { readsOf } from '../sdk.js';

const CHANGE = /^notifications\/(\w+\/list_changed|resources\/updated)$/;

const firstArgument = (member: Node): Node | undefined => callOf(member)?.arguments[0];

export const subscriptions = defineRule({
  id: 'mcp-2026/subscriptions',
  title: 'Change notifications are published through the handler',
  why: "2026 clients hear of changes only on a `subscriptions/listen` stream, which on HTTP belongs to the handler and not to any one server. Across processes, give the handlers a shared `ServerEventBus`. On stdio the SDK passes the server's notifications on by itself.",
  before: 'server.sendToolListChanged();',
  after: 'const handler = createMcpHandler(createServer);\nhandler.notify.toolsChanged();',
  run(file) {
    const sent = [
      ...readsOf(file, /^(Mcp)?Server#$/, /^send(\w+ListChanged|ResourceUpdated)$/),
      ...readsOf(file, /^Server#$|\.mcpReq$/, /^(notification|notify)$/).filter((node) =>
        CHANGE.test(stringOf(valueAt(firstArgument(node), 'method')) ?? ''),
      ),
    ];
    for (const node of sent.filter(mayServeHttp)) {
      const [, list] = /^send(Tool|Prompt|Resource)ListChanged$/.exec(keyOf(node) ?? '') ?? [];
      const method = list
        ? `${list.toLowerCase()}sChanged()`
        : keyOf(node) === 'sendResourceUpdated'
          ? 'resourceUpdated(uri)'
          : '*';
      file.followUp(
        node,
        'check',
        `Over HTTP this does not reach 2026 clients. Also call \`notify.${method}\` on the handler that \`createMcpHandler()\` returns.`,
      );
    }
    const handlers = readsOf(file, /^Server#$/, /^setRequestHandler$/).filter(
      (node) => stringOf(firstArgument(node)) === 'resources/subscribe',
    );
    for (const node of handlers) {
      const cure = mayServeHttp(node)
        ? 'Publish every change with `notify.resourceUpdated(uri)` on the handler'
        : 'Call `sendResourceUpdated()` for every change';
      file.followUp(
        node,
        'check',
        `2026 clients subscribe with \`subscriptions/listen\`, so this handler does not run for them and a list of subscribers stays empty. ${cure}: the SDK filters.`,
      );
    }
  },
});
