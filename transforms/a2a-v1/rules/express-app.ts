import { type Code, contains } from '../../kit/edits.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { statementsOf } from '../../kit/js/rewrite/imports/statements.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule } from '../../kit/js/rule.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import { is, type Node, parentOf, receiverOf } from '../../kit/js/syntax/nodes.js';
import { helper } from '../helpers/modules.js';
import { callsOfExport, exportNameOf, extensionsOf, methodCalls } from '../model/shapes.js';
import { callCode, propertyCode } from '../rewrite/edits.js';
import { SDK_SPECIFIER } from '../targets.js';

const property = (key: string, value: Node | undefined): Code[] => (value ? [propertyCode(key, value)] : []);

export const expressApp = defineRule({
  id: 'a2a-v1/express-app',
  title: '`A2AExpressApp` gives way to handlers',
  why: '`A2AExpressApp` is gone. A helper mounts the same things in the same order: the JSON parser, your middlewares, the JSON-RPC endpoint and the card.',
  before: "new A2AExpressApp(handler).setupRoutes(app, '/agent', [auth]);",
  after: "mountAgent(app, { requestHandler: handler }, '/agent', [auth]);",
  run(file, context) {
    for (const creation of callsOfExport(file, 'A2AExpressApp')) {
      const [handler, userBuilder] = creation.arguments;
      const comments = file
        .commentsIn(creation)
        .filter((comment) => !creation.arguments.some((argument) => contains(argument, comment)));
      const properties = [...property('requestHandler', handler), ...property('userBuilder', userBuilder)];
      const above = comments.map((comment) => [comment, '\n', file.indentAt(creation), file.style.indent]);
      const routes = objectCode(file, [[above, properties[0] ?? ''], ...properties.slice(1)]);
      context.edit(creation, is(parentOf(creation), 'ArrowFunctionExpression') ? ['(', routes, ')'] : routes);
    }
    for (const call of methodCalls(file, ['A2AExpressApp'], 'setupRoutes')) {
      const [receiver, [app, ...rest]] = [receiverOf(call), call.arguments];
      if (!receiver || !app) continue;
      const args = [app, loose(receiver), ...rest];
      context.edit(call, callCode(helper(file, 'mountAgent'), args, call, args));
    }
    const reexports = statementsOf(file)
      .filter(({ form, specifier }) => form === 'export' && SDK_SPECIFIER.test(specifier))
      .flatMap(({ entries }) => entries);
    for (const entry of reexports.filter(({ imported }) => imported === 'A2AExpressApp')) {
      importsOf(file).drop(context, entry);
      context.report(
        entry.node,
        'check',
        '`A2AExpressApp` is gone, so this file no longer exports it. Users outside this repository need `jsonRpcHandler` and `agentCardHandler`.',
      );
    }
    for (const type of file.find('TSTypeReference'))
      if (exportNameOf(type.typeName) === 'A2AExpressApp') context.edit(type, helper(file, 'AgentRoutes', 'type'));
    for (const superClass of extensionsOf(file, 'A2AExpressApp'))
      context.report(
        superClass,
        'blocker',
        '`A2AExpressApp` is gone. Mount `jsonRpcHandler` and `agentCardHandler` in this class instead of extending it.',
      );
  },
});
