import type { Code } from '../../kit/edits.js';
import { contains } from '../../kit/edits.js';
import { loose } from '../../kit/expressions.js';
import { importsOf } from '../../kit/imports/editor.js';
import { statementsOf } from '../../kit/imports/statements.js';
import { objectCode } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { CLASSES, is, isNamed, type Node, parentOf, receiverOf } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { callsOfExport, exportNameOf, methodCalls } from '../model/shapes.js';
import { callCode } from '../rewrite.js';
import { SDK_SPECIFIER } from '../targets.js';

const property = (key: string, value: Node | undefined): Code[] =>
  value ? [isNamed(value, key) ? key : [key, ': ', value]] : [];

export const expressApp = defineRule({
  id: 'a2a-v1/express-app',
  title: '`A2AExpressApp` gives way to handlers',
  why: '`A2AExpressApp` is gone. A helper mounts the same things in the same order: the JSON parser, your middlewares, the JSON-RPC endpoint and the card.',
  before: "new A2AExpressApp(handler).setupRoutes(app, '/agent', [auth]);",
  after: "mountAgent(app, { requestHandler: handler }, '/agent', [auth]);",
  run(file) {
    for (const creation of callsOfExport(file, 'A2AExpressApp')) {
      const [handler, userBuilder] = creation.arguments;
      const comments = file
        .commentsIn(creation)
        .filter((comment) => !creation.arguments.some((argument) => contains(argument, comment)));
      const properties = [...property('requestHandler', handler), ...property('userBuilder', userBuilder)];
      const above = comments.map((comment) => [comment, '\n', file.indentAt(creation), file.style.indent]);
      const routes = objectCode(file, [[above, properties[0] ?? ''], ...properties.slice(1)]);
      file.replace(creation, is(parentOf(creation), 'ArrowFunctionExpression') ? ['(', routes, ')'] : routes);
    }
    for (const call of methodCalls(file, ['A2AExpressApp'], 'setupRoutes')) {
      const [receiver, [app, ...rest]] = [receiverOf(call), call.arguments];
      if (!receiver || !app) continue;
      const args = [app, loose(receiver), ...rest];
      file.replace(call, callCode(file, helper(file, 'mountAgent'), args, call, args));
    }
    const reexports = statementsOf(file).filter(
      ({ form, specifier }) => form === 'export' && SDK_SPECIFIER.test(specifier),
    );
    for (const entry of reexports
      .flatMap(({ entries }) => entries)
      .filter(({ imported }) => imported === 'A2AExpressApp')) {
      importsOf(file).drop(entry);
      file.followUp(
        entry.node,
        'check',
        '`A2AExpressApp` is gone, so this file no longer exports it. Users outside this repository need `jsonRpcHandler` and `agentCardHandler`.',
      );
    }
    for (const type of file.find('TSTypeReference'))
      if (exportNameOf(type.typeName) === 'A2AExpressApp') file.replace(type, helper(file, 'AgentRoutes', 'type'));
    for (const { superClass } of file.find(...CLASSES))
      if (superClass && exportNameOf(superClass) === 'A2AExpressApp')
        file.followUp(
          superClass,
          'blocker',
          '`A2AExpressApp` is gone. Mount `jsonRpcHandler` and `agentCardHandler` in this class instead of extending it.',
        );
  },
});
