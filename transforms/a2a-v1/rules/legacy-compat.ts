import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { is } from '../../kit/js/syntax/nodes.js';
import { helperCall } from '../helpers/modules.js';
import { callsOfExport } from '../model/shapes.js';
import { asOperand, inFileStyle } from '../rewrite/edits.js';

export const legacyCompat = defineRule({
  id: 'a2a-v1/legacy-compat',
  title: 'Peers on protocol 0.3 keep working',
  why: '1.x speaks only protocol 1.0 unless each handler and each part of a client is told otherwise.',
  before: 'app.use(jsonRpcHandler({ requestHandler, userBuilder }));',
  after: 'app.use(jsonRpcHandler({ requestHandler, userBuilder, legacyCompat: { enabled: true } }));',
  run(file, context) {
    if (!file.project.settings.a2aLegacyCompat) return;
    const flag = inFileStyle(file, 'legacyCompat: { enabled: true }');
    for (const [options] of callsOfExport(file, 'agentCardHandler', 'jsonRpcHandler').map((call) => call.arguments)) {
      if (is(options, 'ObjectExpression')) appendItems(context, options, flag);
      else if (options) context.edit(options, objectCode(file, [['...', asOperand(options)], flag]));
    }
    for (const { callee, end, arguments: given } of callsOfExport(file, 'ClientFactory'))
      if (given.length === 0)
        context.edit(file.at({ start: callee.end, end }), ['(', helperCall(file, 'clientOptions'), ')']);
  },
});
