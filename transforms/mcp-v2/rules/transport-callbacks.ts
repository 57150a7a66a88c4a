import { startOf } from '../../kit/edits.js';
import { isSameValue } from '../../kit/js/analysis/bindings.js';
import { functionsOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { calleeName, is, keyOf, type Node, parentOf, within } from '../../kit/js/syntax/nodes.js';
import { membersNamed } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { isTestFile } from '../../kit/migration.js';
import { predates } from '../releases.js';
import { v1 } from '../sdk.js';

export const transportCallbacks = defineRule({
  id: 'mcp-v2/transport-callbacks',
  title: "A transport's own callbacks now run",
  why: 'Before 1.13.2, `connect()` overwrote the `onclose`, `onerror` and `onmessage` of a transport, so those that were set earlier never ran. v2 calls them before its own.',
  before: 'transport.onclose = () => process.exit(1); // never ran\nawait server.connect(transport);',
  after: 'await server.connect(transport);',
  run(file, context) {
    if (isTestFile(file.path) || !predates(file, 'chainedCallbacks')) return;
    const slots = membersNamed(file, 'onclose', 'onerror', 'onmessage');
    const connects = slots.length > 0 ? v1.callsTo(file, ['McpServer', 'Server', 'Client'], 'connect') : [];
    for (const slot of slots) {
      const assignment = parentOf(slot);
      if (!is(assignment, 'AssignmentExpression') || assignment.left !== slot) continue;
      const wasOverwritten = connects.some(
        (call) =>
          functionOf(call) === functionOf(slot) &&
          startOf(call) > startOf(slot) &&
          call.arguments.some((transport) => isSameValue(transport, slot.object)),
      );
      if (!wasOverwritten) continue;
      const fact = `\`connect()\` used to overwrite this \`${keyOf(slot)}\`, so it never ran. Now it does.`;
      if (keyOf(slot) !== 'onmessage' && !endsSomething(assignment.right)) context.report(slot, 'info', fact);
      else context.report(slot, 'check', `${fact} Remove it unless you want what it does.`);
    }
  },
});

const endsSomething = (callback: Node): boolean =>
  functionsOf(callback).some(
    (fn) =>
      within(fn, 'ThrowStatement').length > 0 ||
      within(fn, 'CallExpression').some((call) => /exit|close|connect|kill|shutdown/i.test(calleeName(call) ?? '')),
  );
