import { type Code, code, endOf, join } from '../../kit/edits.js';
import { appendItems, lineEndAfter, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { callNamed } from '../../kit/js/syntax/chains.js';
import {
  type Call,
  hasSpread,
  is,
  isRepeatable,
  keyOf,
  type Node,
  parentOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { helper, helperCall } from '../helpers/modules.js';
import { mayBeUndefined } from '../model/narrowed-types.js';
import { callsOfExport, constructorCallsOf, exportNameOf, literalsOf } from '../model/shapes.js';
import { isGiven } from '../model/syntax.js';
import { asOperand, inFileStyle, sdkName } from '../rewrite/edits.js';
import { COMPAT } from '../targets.js';

const TAKE_THE_FLAG = [
  'agentCardHandler',
  'jsonRpcHandler',
  'restHandler',
  'DefaultAgentCardResolver',
  'JsonRpcTransportFactory',
  'RestTransportFactory',
  'GrpcTransportFactory',
];

function setFlag(context: RuleContext, file: SourceFile, call: Call): void {
  const flag = inFileStyle(file, 'legacyCompat: { enabled: true }');
  const [options] = call.arguments;
  if (is(options, 'ObjectExpression')) appendItems(context, options, flag);
  else if (options) context.edit(options, objectCode(file, [['...', asOperand(options)], flag]));
  else context.edit(file.at({ start: endOf(call.callee), end: call.end }), ['(', objectCode(file, [flag]), ')']);
}

function rewriteClients(context: RuleContext, file: SourceFile): void {
  for (const member of file.members) {
    const name = keyOf(member) === 'default' ? exportNameOf(member) : undefined;
    if (name === 'ClientFactoryOptions.default') context.edit(member, `${helper(file, 'clientOptions')}()`);
    if (name === 'AgentCardResolver.default') context.edit(member, `${helper(file, 'createCardResolver')}()`);
  }
  for (const call of callsOfExport(file, 'ClientFactory').filter(({ arguments: given }) => given.length === 0))
    context.edit(file.at({ start: endOf(call.callee), end: call.end }), `(${helper(file, 'clientOptions')}())`);
  for (const literal of literalsOf(file, 'ClientFactoryOptions')) {
    const overrides = callNamed(parentOf(literal), /^createFrom$/) || hasSpread(literal);
    if (valueAt(literal, 'transports') && !valueAt(literal, 'cardResolver') && !overrides)
      appendItems(context, literal, `cardResolver: ${helper(file, 'createCardResolver')}()`);
  }
}

/** Whether a card may offer push notifications: only one whose literals all leave them off is sure not to. */
function mayPush(card: Node): boolean {
  const { flow } = fileOf(card).project;
  const cards = flow.sources(card).filter(({ kind }) => kind === 'written');
  const flags = flow.member(flow.member(cards, 'capabilities'), 'pushNotifications');
  return (
    cards.length === 0 ||
    flags.some((value) => value.kind !== 'written' || !is(value.node, 'BooleanLiteral') || value.node.value)
  );
}

const legacySender = (file: SourceFile): string =>
  sdkName(file, `${COMPAT}/server`, 'createLegacyAwarePushNotificationSender');

/** The default sender posts 1.0 bodies even to webhooks that were registered over 0.3. */
function rewritePushSender(context: RuleContext, file: SourceFile, call: Call): void {
  const [card, , , , store, sender] = call.arguments;
  if (!card || isGiven(sender) || !mayPush(card)) return;
  const { length } = call.arguments;
  if (hasSpread(call) || length < 3) {
    const message =
      'The default push sender posts 1.0 bodies to 0.3 webhooks. Pass a push store and `createLegacyAwarePushNotificationSender(store)` as the fifth and sixth arguments.';
    return context.report(call, 'check', message);
  }
  const hasStore = isGiven(store);
  if (hasStore && isRepeatable(store)) {
    const made = [legacySender(file), '(', store, ')'];
    const optional: Code = mayBeUndefined(store) ? [store, ' && ', made] : made;
    return sender ? context.edit(sender, optional) : appendItems(context, call, optional);
  }
  const pair = ['...', helperCall(file, 'pushStoreAndSender', hasStore ? store : '')];
  if (store) context.edit(file.at({ start: store.start, end: (sender ?? store).end }), [pair]);
  else appendItems(context, call, ...(length === 3 ? ['undefined'] : []), pair);
}

function rewriteGrpc(context: RuleContext, file: SourceFile, service: Call): void {
  const registration = callNamed(parentOf(service), /^addService$/);
  const statement = registration && parentOf(registration);
  if (!registration || !is(statement, 'ExpressionStatement') || !is(parentOf(statement), 'BlockStatement', 'Program'))
    return context.report(
      service,
      'check',
      'This serves only 1.x callers. For 0.3 callers, also register `LegacyA2AService` with `legacyGrpcService`.',
    );
  const definition = sdkName(file, `${COMPAT}/server/grpc`, 'LegacyA2AService');
  const create = sdkName(file, `${COMPAT}/server/grpc`, 'legacyGrpcService');
  const twin = code`${registration.callee}(${definition}, ${create}(${join(service.arguments, ', ')}))`;
  context.edit(file.at(lineEndAfter(file, statement)), ['\n', file.indentAt(statement), twin, file.style.semicolon]);
}

export const legacyCompat = defineRule({
  id: 'a2a-v1/legacy-compat',
  title: 'Peers on protocol 0.3 keep working',
  why: '1.x speaks only protocol 1.0 unless told otherwise, and agents upgrade one at a time. Handlers, card resolvers, transports, gRPC services and push senders each have their own switch. Set `a2aLegacyCompat: false` to leave them off.',
  before: 'app.use(jsonRpcHandler({ requestHandler, userBuilder }));\nconst factory = new ClientFactory();',
  after:
    'app.use(jsonRpcHandler({ requestHandler, userBuilder, legacyCompat: { enabled: true } }));\nconst factory = new ClientFactory(clientOptions());',
  run(file, context) {
    if (!file.project.settings.a2aLegacyCompat) return;
    for (const call of callsOfExport(file, ...TAKE_THE_FLAG)) setFlag(context, file, call);
    rewriteClients(context, file);
    for (const call of constructorCallsOf(file, 'DefaultRequestHandler')) rewritePushSender(context, file, call);
    for (const call of callsOfExport(file, 'DefaultPushNotificationSender'))
      context.edit(file.at({ start: call.start, end: call.callee.end }), legacySender(file));
    for (const call of callsOfExport(file, 'grpcService')) rewriteGrpc(context, file, call);
  },
});
